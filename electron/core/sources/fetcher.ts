import path from 'node:path'
import { fileURLToPath } from 'node:url'
import {
  locationOf,
  type Download,
  type GitLocation,
  type LeftOut,
  type Source,
  type SourceLocation,
} from '../../../shared/sources.ts'
import { SatchelError } from '../base/errors.ts'
import { makeOwnFolder } from '../base/files.ts'
import { contains, expandTilde, isFolder, realLocation } from '../base/paths.ts'
import type { Task } from '../base/task.ts'
import { temporaryFolder, type TemporaryFolder } from '../base/temporary-folder.ts'
import type { Home } from '../hermes/home.ts'
import { readAddress, type Named } from './address.ts'
import { currentInstall } from './claude-code.ts'
import { openDownload } from './downloads/open.ts'
import { folderFileSystem } from './folder-file-system.ts'
import { GitCache } from './git/cache.ts'
import type { CommitFiles } from './git/commit-file-system.ts'
import type { RemoteRefs } from './git/remote.ts'
import { emptySubmodules } from './gitmodules.ts'
import type { LfsPointer } from './lfs.ts'
import { openLoneFile } from './lone-file.ts'
import { isPersonalSource, PersonalFolder } from './personal.ts'
import {
  gitUrlOf,
  hideCredentials,
  isCommitId,
  isLocalUrl,
  missingFolder,
  repositoryName,
  sameRepositoryKey,
} from './reference.ts'
import type { SourceFileSystem } from './file-system.ts'
import { Submodules } from './submodules.ts'

/** A source at one moment: a commit, a download, or a folder as it is now. */
export interface Snapshot {
  readonly fileSystem: SourceFileSystem
  /** The URL or folder, fit to be shown. */
  readonly label: string
  readonly name: string
  readonly isLocal: boolean
  readonly isLoneFile?: boolean
  readonly isPinned?: boolean
  readonly url: string | null
  readonly branch: string | null
  readonly commit: string | null
  /** Set for an archive, an npm package or a site's skills. */
  readonly download?: Download
  /** What a download holds besides its files, and what is to be said of its way here. */
  readonly leftOut?: readonly LeftOut[]
  readonly notes?: readonly string[]
  /** Where its files can be seen on disk. */
  readonly folder: string
  /** Only if it has any. */
  readonly submodules?: Submodules
  /** Only a repository has LFS files to fetch. */
  readonly fetchLfs?: (pointer: LfsPointer) => Promise<Buffer>
  /** The files of an earlier commit, if that can still be had. */
  readonly filesAt?: (commit: string) => Promise<SourceFileSystem | undefined>
  /** The commits that changed any of these paths, newest first. A folder has no past. */
  readonly versions: (
    paths: readonly string[],
    task: Task,
  ) => AsyncIterable<Version> | Iterable<Version>
  /** False for a pinned commit that no branch or tag of the repository holds. */
  readonly isPublished: (task: Task) => Promise<boolean>
}

export type Version = Snapshot & { readonly committedAt: number }

export interface FetcherOptions {
  /** What relative paths start from. */
  readonly baseFolder?: string
  /** Fetch into a temporary folder, so that nothing is written to the home. */
  readonly temporary?: boolean
  /** For a look that installs nothing, and so needs no plain copy. */
  readonly skipCheckout?: boolean
  /** The commit to take for the tip of a repository's branch, which needs no network if it is cached. */
  readonly tipAt?: (url: string) => string | undefined
  /** Likewise, the versions to take of these downloads. */
  readonly downloads?: readonly Download[]
}

export function cacheRoot(home: Home): string {
  return path.join(home.satchel, 'cache')
}

/** Sources that exist nowhere else, such as the skills that adk has learned. */
export function keptSources(home: Home): string {
  return path.join(home.satchel, 'sources')
}

/** In a home: what the app or the command line on another machine has sent, or is to fetch. */
export const TRANSFERS = 'satchel/transfers'

/** Opens each source once, however many entries share it, and holds it still until disposed. */
export class Fetcher implements AsyncDisposable {
  readonly #home: Home
  readonly #options: FetcherOptions
  readonly #caches = new Map<string, GitCache>()
  readonly #snapshots = new Map<string, Promise<Snapshot>>()
  readonly #remotes = new Map<GitCache, Promise<RemoteRefs>>()
  readonly #submodules = new WeakMap<SourceFileSystem, Submodules>()
  /** Submodules and files may be fetched after their source was opened, for whoever did so last. */
  #task: Task = {}
  #scratch?: TemporaryFolder
  #isDisposed = false

  constructor(home: Home, options: FetcherOptions = {}) {
    this.#home = home
    this.#options = options
  }

  /** What one address or path names. */
  read(address: string, task: Task = {}): Promise<Named> {
    return readAddress(
      address,
      {
        refsOf: async (git) => (await this.#remoteRefs(git, task)).names,
        open: (source) => this.open(source, task),
      },
      task,
    )
  }

  /** For those who take a whole source: what follows an `@` can then only be a branch. */
  async sourceFor(address: string, task: Task = {}): Promise<Source> {
    const { source, skill } = await this.read(address, task)
    if (skill === undefined) return source
    throw new SatchelError(
      'bad-source',
      `"${skill}" is no branch or tag of ${hideCredentials(source.git ?? address)}, and a single skill cannot be given here.`,
      'Check the name, or leave it out.',
    )
  }

  #remoteRefs(git: string, task: Task): Promise<RemoteRefs> {
    return this.#cache(this.#urlOf({ type: 'git', address: git })).remoteRefs(task)
  }

  /** The commit at the tip of a source's branch, without downloading it. */
  async tipOf(source: GitLocation, task: Task = {}): Promise<string> {
    const cache = this.#cache(this.#urlOf(source))
    const remote = this.#remotes.get(cache) ?? cache.remoteRefs(task)
    this.#remotes.set(cache, remote)
    return (await remote).tip(source.branch).commit
  }

  async open(source: Source, task: Task = {}): Promise<Snapshot> {
    const location = locationOf(source)
    if (!location)
      throw new SatchelError('bad-source', 'The source has no address.', 'Give it "git" or "path".')
    this.#task = task
    const isPersonal = isPersonalSource(source)
    const key = JSON.stringify([location, isPersonal])
    const address =
      task.standInFor?.(path.resolve(this.baseFolder, expandTilde(location.address))) ??
      location.address
    const snapshot =
      this.#snapshots.get(key) ??
      (isPersonal ? this.#openFolder(address, true) : this.#open({ ...location, address }, task))
    this.#snapshots.set(key, snapshot)
    return snapshot
  }

  /** Lets sources that failed be tried again. */
  async forgetFailures(): Promise<void> {
    for (const [key, snapshot] of this.#snapshots) {
      await snapshot.catch(() => this.#snapshots.delete(key))
    }
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#isDisposed = true
    await Promise.all(this.#caches.values().map((cache) => cache[Symbol.asyncDispose]()))
    this.#scratch?.[Symbol.dispose]()
  }

  get baseFolder(): string {
    return this.#options.baseFolder ?? process.cwd()
  }

  #open(location: SourceLocation, task: Task): Promise<Snapshot> {
    switch (location.type) {
      case 'git':
        return this.#openRepository(location, task)
      case 'folder':
        return this.#openFolder(location.address)
      case 'file':
        return openLoneFile(location.address, task)
      case 'archive':
      case 'index':
      case 'npm': {
        const { signal, onProgress, proxyFor } = task
        const options = { ...this.#options, baseFolder: this.baseFolder }
        return openDownload(this.#home, location, { ...options, signal, onProgress, proxyFor })
      }
    }
  }

  async #openFolder(address: string, isPersonal = false): Promise<Snapshot> {
    const given = currentInstall(path.resolve(this.baseFolder, expandTilde(address)))
    if (!isFolder(given)) throw missingFolder(given)
    const folder = realLocation(given)
    this.#refuseOverlap(folder, true)
    const empty = isPersonal ? new Set<string>() : await emptySubmodules(folder)
    const fileSystem = isPersonal
      ? new PersonalFolder(this.#home, folder).fileSystem
      : folderFileSystem(folder, empty)
    return {
      fileSystem,
      submodules: empty.size > 0 ? new Submodules(fileSystem) : undefined,
      label: given,
      name: path.basename(given),
      isLocal: true,
      url: null,
      branch: null,
      commit: null,
      folder,
      versions: () => [],
      isPublished: async () => true,
    }
  }

  #urlOf(source: GitLocation): string {
    const { address } = source
    const url = gitUrlOf(address, [this.baseFolder, process.cwd()])
    if (!url || (source.commit && !isCommitId(source.commit))) {
      throw new SatchelError(
        'bad-source',
        url
          ? `"${source.commit}" is not a commit id.`
          : `"${hideCredentials(address)}" is not a git URL.`,
        'Give an https, ssh, git or file address, and a commit as 7 or more hex digits.',
      )
    }
    if (isLocalUrl(url)) this.#refuseOverlap(realLocation(localPathOf(url)), false)
    return url
  }

  async #openRepository(source: GitLocation, task: Task): Promise<Snapshot> {
    const url = this.#urlOf(source)
    const cache = this.#cache(url)
    const commit = source.commit ?? this.#options.tipAt?.(url)
    const fetched = await cache.fetch({ branch: source.branch, commit }, task)
    if (!this.#options.temporary && !this.#options.skipCheckout)
      cache.startCheckout(source, fetched.commit, task)
    let isPublished: boolean | undefined
    const contentOf = (files: CommitFiles) => this.#contentOf(files, url)
    const earlier = new Map<string, Promise<SourceFileSystem | undefined>>()
    const snapshot: Snapshot = {
      ...contentOf(fetched),
      commit: fetched.commit,
      branch: fetched.branch,
      label: hideCredentials(url),
      name: repositoryName(url),
      isLocal: isLocalUrl(url),
      isPinned: source.commit ? true : undefined,
      url: hideCredentials(url),
      folder: cache.checkoutFolder(source),
      fetchLfs: (pointer) => cache.fetchLfs(pointer, this.#task),
      filesAt: (id) => {
        const files =
          earlier.get(id) ??
          cache.fetch({ commit: id }, this.#task).then(
            ({ fileSystem }) => fileSystem,
            () => undefined,
          )
        earlier.set(id, files)
        return files
      },
      async *versions(paths, options) {
        for (const version of await cache.log(fetched.commit, paths, options)) {
          const past = {
            ...snapshot,
            ...version,
            ...contentOf(await cache.filesAt(version.commit)),
          }
          await past.submodules?.lookInto(() => paths.map((one) => past.fileSystem.resolve(one)))
          yield past
        }
      },
      isPublished: async (options) =>
        !source.commit || (isPublished ??= await cache.isPublished(fetched.commit, options)),
    }
    return snapshot
  }

  #contentOf(
    { fileSystem, hasSubmodules }: CommitFiles,
    url: string,
  ): Pick<Snapshot, 'fileSystem' | 'submodules'> {
    if (!hasSubmodules) return { fileSystem, submodules: undefined }
    const open = async (git: string, commit: string): Promise<Snapshot> => {
      const snapshot = await this.open({ git, commit }, this.#task)
      this.#cache(url).noteSubmodule(git)
      return snapshot
    }
    const submodules = this.#submodules.get(fileSystem) ?? new Submodules(fileSystem, { url, open })
    this.#submodules.set(fileSystem, submodules)
    return { fileSystem, submodules }
  }

  #cache(url: string): GitCache {
    // Work that was given up may still be running, and nobody would clean up after it.
    if (this.#isDisposed) throw AbortSignal.abort().reason
    if (this.#options.temporary) this.#scratch ??= temporaryFolder()
    else makeOwnFolder(this.#home)
    const key = sameRepositoryKey(url)
    const cache =
      this.#caches.get(key) ??
      new GitCache(this.#scratch?.path ?? cacheRoot(this.#home), url, () => this.#task)
    this.#caches.set(key, cache)
    return cache
  }

  /** A repository may hold the home, as dotfiles do, because only its commits are read. */
  #refuseOverlap(folder: string, readsWorkingFiles: boolean): void {
    const overlaps = [this.#home.skills, this.#home.satchel]
      .map(realLocation)
      .some((own) => contains(own, folder) || (readsWorkingFiles && contains(folder, own)))
    const forSources = [keptSources(this.#home), path.join(this.#home.root, TRANSFERS)]
    if (!overlaps || forSources.some((place) => contains(realLocation(place), folder))) return
    throw new SatchelError(
      'bad-source',
      `The source ${folder} overlaps the Hermes home ${this.#home.root}.`,
      'Satchel would be writing to its own source. Keep the source in a separate folder.',
    )
  }
}

function localPathOf(url: string): string {
  try {
    return fileURLToPath(url)
  } catch {
    return url
  }
}
