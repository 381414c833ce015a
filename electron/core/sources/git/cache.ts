import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { errorCode, errorMessage, SatchelError } from '../../errors.ts'
import { withLock } from '../../store/lock.ts'
import { sha256 } from '../../store/tree.ts'
import type { Task } from '../../task.ts'
import { hideCredentials, repositoryName, sameRepositoryKey } from '../reference.ts'
import type { SourceTree } from '../source-tree.ts'
import { BlobReader } from './blob-reader.ts'
import { checkOut, INERT_ATTRIBUTES } from './checkout.ts'
import { commitTree } from './commit-tree.ts'
import { explainGitError } from './explain.ts'
import { RemoteRefs } from './remote.ts'
import { networkOptions, runGit, type GitOptions } from './run.ts'

export interface Revision {
  readonly branch?: string
  readonly commit?: string
}

export interface FetchedCommit {
  readonly tree: SourceTree
  readonly commit: string
  readonly branch: string | null
}

const FETCH = [
  'fetch',
  '--progress',
  '--keep',
  '--force',
  '--no-tags',
  '--no-recurse-submodules',
  '--no-auto-gc',
]

const MAX_VERSIONS = 100
const MAX_RECENT_TREES = 24

export function cacheFolder(cacheRoot: string, url: string): string {
  const readable = repositoryName(url)
    .replace(/[^\w.-]/g, '')
    .slice(0, 32)
  return path.join(cacheRoot, `${readable}-${sha256(sameRepositoryKey(url)).slice(0, 12)}`)
}

/** One bare, shallow repository per URL, shared by every entry and branch. */
export class GitCache implements Disposable {
  readonly #url: string
  readonly #folder: string
  readonly #repository: string
  readonly #blobs: BlobReader
  readonly #recentTrees = new Map<string, SourceTree>()
  #remote?: RemoteRefs
  #history?: Promise<void>

  constructor(cacheRoot: string, url: string) {
    this.#url = url
    this.#folder = cacheFolder(cacheRoot, url)
    this.#repository = path.join(this.#folder, 'repository.git')
    this.#blobs = new BlobReader(this.#repository)
  }

  /** Asks the remote once. Later calls, and fetches, go by that answer. */
  async remoteRefs(task: Task): Promise<RemoteRefs> {
    return this.#remote ?? this.#use(task, (options) => this.#listRemote(options))
  }

  fetch(revision: Revision, task: Task): Promise<FetchedCommit> {
    return this.#use(task, async (options, isNew) => {
      const { commit, branch } = revision.commit
        ? { commit: await this.#pinned(revision.commit, options), branch: revision.branch ?? null }
        : await this.#tip(revision.branch, isNew, options)
      return { tree: await commitTree(this.#repository, commit, this.#blobs), commit, branch }
    })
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
    return [...listing.matchAll(/^(\d+) (\w+)$/gm)].map(([, seconds, id = '']) => ({
      commit: id,
      committedAt: 1000 * Number(seconds),
    }))
  }

  /** Whether a branch or tag holds the commit. GitHub also serves the commits of every fork. */
  async isPublished(commit: string, task: Task): Promise<boolean> {
    await this.#withHistory(task)
    const args = ['for-each-ref', '--count=1', `--contains=${commit}`, 'refs/heads', 'refs/tags']
    return (await runGit(this.#repository, args)).trim() !== ''
  }

  #withHistory(task: Task): Promise<void> {
    return (this.#history ??= this.#use(task, (options) => this.#downloadHistory(options)))
  }

  /** The items of one plugin share their commits, so the last few are kept. */
  async treeAt(commit: string): Promise<SourceTree> {
    const tree =
      this.#recentTrees.get(commit) ?? (await commitTree(this.#repository, commit, this.#blobs))
    this.#recentTrees.delete(commit)
    const [oldest = ''] = this.#recentTrees.set(commit, tree).keys()
    if (this.#recentTrees.size > MAX_RECENT_TREES) this.#recentTrees.delete(oldest)
    return tree
  }

  checkoutFolder({ branch, commit }: Revision): string {
    const label = commit?.slice(0, 12) ?? (branch ? `ref-${sha256(branch).slice(0, 8)}` : 'default')
    return path.join(this.#folder, label)
  }

  checkOut(revision: Revision, commit: string): Promise<void> {
    return withLock(`${this.#folder}.lock`, () =>
      checkOut(this.#repository, commit, this.checkoutFolder(revision)),
    )
  }

  [Symbol.dispose](): void {
    this.#blobs[Symbol.dispose]()
  }

  /** Runs `work` alone on an existing repository. One that a killed git left broken is made anew. */
  async #use<T>(task: Task, work: (options: GitOptions, isNew: boolean) => Promise<T>): Promise<T> {
    const options = await networkOptions(this.#url, task)
    const attempt = async (): Promise<T> => {
      const isNew = !existsSync(this.#repository)
      try {
        if (isNew) await this.#create()
        return await work(options, isNew)
      } catch (error) {
        const isBroken = !isNew && !(await this.#isSound())
        if (isNew || isBroken) rmSync(this.#folder, { recursive: true, force: true, maxRetries: 3 })
        if (isBroken) return attempt()
        throw errorCode(error) ? error : explainGitError(error, this.#url)
      }
    }
    return withLock(`${this.#folder}.lock`, attempt, task)
  }

  async #create(): Promise<void> {
    mkdirSync(path.join(this.#repository, 'info'), { recursive: true })
    writeFileSync(path.join(this.#repository, 'info', 'attributes'), INERT_ATTRIBUTES)
    await runGit(this.#repository, ['init', '--bare', '--template='])
  }

  async #listRemote(options: GitOptions): Promise<RemoteRefs> {
    return (this.#remote ??= await RemoteRefs.list(this.#repository, this.#url, options))
  }

  async #tip(
    name: string | undefined,
    isNew: boolean,
    options: GitOptions,
  ): Promise<Omit<FetchedCommit, 'tree'>> {
    // An empty cache needs a download whatever the answer is, so both can run at once.
    const early =
      isNew && !name ? this.#download('HEAD', options).catch(() => undefined) : undefined
    const remote = await this.#listRemote(options).finally(() => early)
    const { ref, commit, branch } = remote.tip(name)
    const cached = isNew ? await early : await this.#find(commit)
    return { commit: cached ?? (await this.#download(ref, options)), branch }
  }

  /** A pin that is cached needs no network. Not every server hands out a commit by its id. */
  async #pinned(pin: string, options: GitOptions): Promise<string> {
    const quick =
      (await this.#find(pin)) ??
      (pin.length >= 40 ? await this.#download(pin, options).catch(() => undefined) : undefined)
    if (quick) return quick
    await this.#downloadHistory(options)
    const found = await this.#find(pin)
    if (found) return found
    throw new SatchelError(
      'not-found',
      `${hideCredentials(this.#url)} has no commit ${pin}.`,
      'Check the commit, or remove the pin to follow the branch.',
    )
  }

  async #download(ref: string, options: GitOptions): Promise<string> {
    const local = `refs/satchel/${sha256(ref).slice(0, 16)}`
    const refspec = ['--', this.#url, `${ref}:${local}`]
    await runGit(this.#repository, [...FETCH, '--depth=1', ...refspec], options).catch(
      (error: unknown) => {
        if (!errorMessage(error).includes('dumb http')) throw error
        return runGit(this.#repository, [...FETCH, ...refspec], options)
      },
    )
    return (await runGit(this.#repository, ['rev-parse', `${local}^{commit}`])).trim()
  }

  async #downloadHistory(options: GitOptions): Promise<void> {
    const deepen = existsSync(path.join(this.#repository, 'shallow')) ? ['--unshallow'] : []
    const refspecs = ['refs/heads/*:refs/heads/*', 'refs/tags/*:refs/tags/*']
    await runGit(this.#repository, [...FETCH, ...deepen, '--', this.#url, ...refspecs], options)
  }

  /** The commit's full id, if it is in the cache. */
  async #find(commit: string): Promise<string | undefined> {
    const args = ['rev-parse', '--verify', `${commit}^{commit}`]
    return (await runGit(this.#repository, args).catch(() => undefined))?.trim()
  }

  async #isSound(): Promise<boolean> {
    const files = readdirSync(this.#repository, { recursive: true, encoding: 'utf8' })
    if (files.some((file) => file.endsWith('.lock'))) return false
    return runGit(this.#repository, ['fsck', '--connectivity-only', '--no-dangling']).then(
      () => true,
      (error: unknown) => errorMessage(error).includes('spawn git ENOENT'),
    )
  }
}
