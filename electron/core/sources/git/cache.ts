import path from 'node:path'
import { SatchelError } from '../../base/errors.ts'
import { sha256 } from '../../base/hash.ts'
import { giveToFolderOwner } from '../../base/owner.ts'
import type { Task } from '../../base/task.ts'
import { hideCredentials } from '../reference.ts'
import { lanes } from '../lanes.ts'
import type { LfsPointer } from '../lfs.ts'
import { Blobs } from './blobs.ts'
import { cacheFolder, noteSubmodule, repositoryIn, withCacheLock } from './cache-folder.ts'
import { checkOut, isCopiedWhole } from './checkout.ts'
import { commitFileSystem, listCommit, type CommitFiles } from './commit-file-system.ts'
import { Downloads } from './downloads.ts'
import { removeAll } from './leftovers.ts'
import { LfsStore } from './lfs-store.ts'
import { missingVersions } from './objects.ts'
import { RemoteRefs } from './remote.ts'
import { withRepository, type Work } from './repository.ts'
import { runGit } from './run.ts'
import { transferOptions, type TransferOptions } from './transfer.ts'

export interface Revision {
  readonly branch?: string
  readonly commit?: string
}

export interface FetchedCommit extends CommitFiles {
  readonly commit: string
  readonly branch: string | null
}

const MAX_VERSIONS = 100
const MAX_RECENT_TREES = 24
const AHEAD_BYTES = 8 * 1024 ** 2

/** One bare, shallow repository per URL, shared by every entry and branch. It may lack files. */
export class GitCache implements AsyncDisposable {
  readonly #url: string
  readonly #folder: string
  readonly #repository: string
  readonly #downloads: Downloads
  readonly #blobs: Blobs
  readonly #lfs: LfsStore
  readonly #lfsDownloads = new Map<string, Promise<unknown>>()
  readonly #inLane = lanes()
  readonly #recentTrees = new Map<string, CommitFiles>()
  readonly #smallCommits = new Set<string>()
  readonly #disposal = new AbortController()
  readonly #underWay: Promise<unknown>[] = []
  #remote?: RemoteRefs
  #history?: Promise<void>

  /** Files are fetched after their commit was, as part of whatever `currentTask` is by then. */
  constructor(cacheRoot: string, url: string, currentTask: () => Task = () => ({})) {
    this.#url = url
    this.#folder = cacheFolder(cacheRoot, url)
    this.#repository = repositoryIn(this.#folder)
    this.#downloads = new Downloads(this.#repository, url)
    this.#blobs = new Blobs(this.#repository, currentTask, (wanted, room, task) =>
      this.#use(task, (options) => this.#downloads.files(wanted, room, options)),
    )
    this.#lfs = new LfsStore(path.join(this.#folder, 'lfs.git'), url)
  }

  /** Asks the remote once. Later calls, and fetches, go by that answer. */
  async remoteRefs(task: Task): Promise<RemoteRefs> {
    if (this.#remote) return this.#remote
    return this.#use(task, async (options, isNew) => {
      const remote = await this.#listRemote(options)
      // An empty repository would pass for a cache worth keeping if the download then fails.
      if (isNew) removeAll(this.#folder)
      return remote
    })
  }

  async fetch(revision: Revision, task: Task): Promise<FetchedCommit> {
    const { entries, ...found } = await this.#use(task, async (options, isNew) => {
      const { commit, branch } = revision.commit
        ? { commit: await this.#pinned(revision.commit, options), branch: revision.branch ?? null }
        : await this.#tip(revision.branch, isNew, options)
      return { entries: await listCommit(this.#repository, commit), commit, branch }
    })
    if (isCopiedWhole(entries)) this.#smallCommits.add(found.commit)
    return { ...found, ...(await commitFileSystem(found.commit, entries, this.#blobs)) }
  }

  /** The latest commits up to `commit` that changed any of these paths. Downloads the history. */
  async log(
    commit: string,
    paths: readonly string[],
    task: Task,
  ): Promise<{ commit: string; committedAt: number }[]> {
    await this.#withHistory(task)
    const pathspecs = paths.map((one) => `:(top,literal)${one}`)
    const args = [
      'rev-list',
      '--timestamp',
      `--max-count=${MAX_VERSIONS}`,
      commit,
      '--',
      ...pathspecs,
    ]
    const listing = await runGit(this.#repository, args, { signal: task.signal })
    const versions = [...listing.matchAll(/^(\d+) (\w+)$/gm)].map(([, seconds, id = '']) => ({
      commit: id,
      committedAt: 1000 * Number(seconds),
    }))
    // They are read one by one, which would take a download for each.
    const commits = versions.map((version) => version.commit)
    const missing =
      paths.length > 0 ? await missingVersions(this.#repository, commits, pathspecs) : []
    await Promise.all(
      [...missing].map(([id, holder]) => this.#blobs.fetch(id, holder, AHEAD_BYTES)),
    )
    return versions
  }

  /** Tries for the last `depth` commits up to this one, without their files. */
  deepen(commit: string, depth: number, task: Task): Promise<void> {
    return this.#use(task, (options) => this.#downloads.deepen(commit, depth, options))
  }

  /** Whether a branch or tag holds the commit. GitHub also serves the commits of every fork. */
  async isPublished(commit: string, task: Task): Promise<boolean> {
    await this.#withHistory(task)
    const args = ['for-each-ref', '--count=1', `--contains=${commit}`, 'refs/heads', 'refs/tags']
    return (await runGit(this.#repository, args)).trim() !== ''
  }

  #withHistory(task: Task): Promise<void> {
    return (this.#history ??= this.#use(task, (options) => this.#downloads.history(options)).catch(
      (error: unknown) => {
        // One task's cancellation is no answer for the next.
        if (task.signal?.aborted) this.#history = undefined
        throw error
      },
    ))
  }

  /** The items of one plugin share their commits, so the last few are kept. */
  async filesAt(commit: string): Promise<CommitFiles> {
    const files =
      this.#recentTrees.get(commit) ??
      (await commitFileSystem(commit, await listCommit(this.#repository, commit), this.#blobs))
    this.#recentTrees.delete(commit)
    const [oldest = ''] = this.#recentTrees.set(commit, files).keys()
    if (this.#recentTrees.size > MAX_RECENT_TREES) this.#recentTrees.delete(oldest)
    return files
  }

  /** Needs neither git-lfs nor the network for a file that was fetched before. */
  async fetchLfs(pointer: LfsPointer, task: Task): Promise<Buffer> {
    const signal = this.#signalFor(task)
    // Items that share a file wait for one download of it.
    const earlier = this.#lfsDownloads.get(pointer.oid)
    const result = this.#inLane(async () => {
      await earlier
      return (
        this.#lfs.read(pointer) ??
        this.#lfs.download(pointer, await transferOptions(this.#url, { ...task, signal }))
      )
    })
    const settled = result.then(() => undefined).catch(() => undefined)
    this.#lfsDownloads.set(pointer.oid, settled)
    this.#underWay.push(settled)
    return result
  }

  noteSubmodule(url: string): void {
    noteSubmodule(this.#folder, url)
  }

  checkoutFolder({ branch, commit }: Revision): string {
    const label = commit?.slice(0, 12) ?? (branch ? `ref-${sha256(branch).slice(0, 8)}` : 'default')
    return path.join(this.#folder, label)
  }

  /**
   * A courtesy that runs alongside: a repository that Windows cannot check out still imports. Of a
   * large commit only what is installed gets copied, once that is known.
   */
  startCheckout(revision: Revision, commit: string, { signal }: Task): void {
    if (!this.#smallCommits.has(commit)) return
    const write = (): Promise<void> =>
      checkOut(this.#repository, commit, this.checkoutFolder(revision))
    this.#underWay.push(withCacheLock(this.#folder, write, { signal }).catch(() => undefined))
  }

  /** Stops the downloads that nobody waits for any more, and returns once no git is left. */
  async [Symbol.asyncDispose](): Promise<void> {
    this.#disposal.abort()
    await Promise.allSettled(this.#underWay)
    await this.#blobs[Symbol.asyncDispose]()
    if (this.#lfsDownloads.size > 0) giveToFolderOwner(this.#folder)
  }

  #signalFor({ signal }: Task): AbortSignal {
    return AbortSignal.any([this.#disposal.signal, ...(signal ? [signal] : [])])
  }

  /** Runs `work` alone on an existing repository. */
  async #use<T>(task: Task, work: Work<T>): Promise<T> {
    const signal = this.#signalFor(task)
    const options = await transferOptions(this.#url, { ...task, signal })
    signal.throwIfAborted()
    const attempt = (): Promise<T> => withRepository(this.#folder, this.#url, work, options)
    const result = withCacheLock(this.#folder, attempt, { ...task, signal })
    this.#underWay.push(result.catch(() => undefined))
    return result
  }

  async #listRemote(options: TransferOptions): Promise<RemoteRefs> {
    return (this.#remote ??= await RemoteRefs.list(this.#repository, this.#url, options))
  }

  async #tip(
    name: string | undefined,
    isNew: boolean,
    options: TransferOptions,
  ): Promise<Omit<FetchedCommit, keyof CommitFiles>> {
    // An empty cache needs a download whatever the answer is, so both can run at once.
    const early =
      isNew && !name ? this.#downloads.commit('HEAD', options).catch(() => undefined) : undefined
    const remote = await this.#listRemote(options).finally(() => early)
    const { ref, commit, branch } = remote.tip(name)
    const cached = isNew ? await early : await this.#find(commit)
    return { commit: cached ?? (await this.#downloads.commit(ref, options)), branch }
  }

  /** A pin that is cached needs no network. Not every server hands out a commit by its id. */
  async #pinned(pin: string, options: TransferOptions): Promise<string> {
    const quick =
      (await this.#find(pin)) ??
      (pin.length >= 40
        ? await this.#downloads.commit(pin, options).catch(() => undefined)
        : undefined)
    if (quick) return quick
    await this.#downloads.history(options)
    const found = await this.#find(pin)
    if (found) return found
    throw new SatchelError(
      'not-found',
      `${hideCredentials(this.#url)} has no commit ${pin}.`,
      'Check the commit, or remove the pin to follow the branch.',
    )
  }

  /** The commit's full id, if it is in the cache. */
  async #find(commit: string): Promise<string | undefined> {
    const args = ['rev-parse', '--verify', `${commit}^{commit}`]
    return (await runGit(this.#repository, args).catch(() => undefined))?.trim()
  }
}
