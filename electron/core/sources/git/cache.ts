import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { errorMessage, SatchelError } from '../../errors.ts'
import { withLock } from '../../store/lock.ts'
import { sha256 } from '../../store/tree.ts'
import type { Task } from '../../task.ts'
import { hideCredentials, repositoryName, sameRepositoryKey } from '../reference.ts'
import type { SourceTree } from '../source-tree.ts'
import { BlobReader } from './blob-reader.ts'
import { commitTree } from './commit-tree.ts'
import { explainGitError } from './explain.ts'
import { runGit, type GitOptions } from './run.ts'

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
  '--no-tags',
  '--no-recurse-submodules',
  '--no-auto-gc',
  '--force',
]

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

  constructor(cacheRoot: string, url: string) {
    this.#url = url
    this.#folder = cacheFolder(cacheRoot, url)
    this.#repository = path.join(this.#folder, 'repository.git')
    this.#blobs = new BlobReader(this.#repository)
  }

  async fetch(revision: Revision, task: Task): Promise<FetchedCommit> {
    const options = await this.#gitOptions(task)
    return this.#locked(async () => {
      const isNew = !existsSync(this.#repository)
      try {
        return await this.#fetch(revision, options)
      } catch (error) {
        // A cache that a killed git left broken is not worth repairing.
        const isBroken = !isNew && !(await this.#isSound())
        if (isNew || isBroken) rmSync(this.#folder, { recursive: true, force: true })
        if (!isBroken) throw error
        return this.#fetch(revision, options)
      }
    }, task)
  }

  /** Where {@link checkOut} puts the files of a revision. */
  checkoutFolder({ branch, commit }: Revision): string {
    const label = commit?.slice(0, 12) ?? (branch ? `ref-${sha256(branch).slice(0, 8)}` : 'default')
    return path.join(this.#folder, label)
  }

  /** Writes a plain copy for people and scripts that follow `source_path`. Satchel never reads it. */
  checkOut(revision: Revision, commit: string): Promise<void> {
    return this.#locked(async () => {
      const folder = this.checkoutFolder(revision)
      mkdirSync(folder, { recursive: true })
      rmSync(`${folder}.index.lock`, { force: true })
      const settings = ['core.symlinks=false', 'core.fsmonitor=false', 'core.hooksPath=/dev/null']
      const args = [...settings.flatMap((setting) => ['-c', setting]), 'read-tree', '-u', '--reset']
      const env = { GIT_WORK_TREE: folder, GIT_INDEX_FILE: `${folder}.index` }
      await runGit(this.#repository, [...args, commit], { env })
    })
  }

  [Symbol.dispose](): void {
    this.#blobs[Symbol.dispose]()
  }

  #locked<T>(work: () => Promise<T>, task?: Task): Promise<T> {
    return withLock(`${this.#folder}.lock`, work, task).catch((error: unknown) => {
      throw error instanceof Error && 'code' in error ? error : explainGitError(error, this.#url)
    })
  }

  async #fetch(revision: Revision, options: GitOptions): Promise<FetchedCommit> {
    if (!existsSync(this.#repository)) await this.#create()
    const { commit, branch, ref } = revision.commit
      ? { commit: await this.#pinned(revision.commit, options), branch: revision.branch ?? null }
      : await this.#askRemote(revision.branch, options)
    const fetched = ref && !(await this.#has(commit)) ? await this.#download(ref, options) : commit
    return {
      tree: await commitTree(this.#repository, fetched, this.#blobs),
      commit: fetched,
      branch,
    }
  }

  async #create(): Promise<void> {
    mkdirSync(path.join(this.#repository, 'info'), { recursive: true })
    await runGit(this.#repository, ['init', '--bare', '--quiet', '--template='])
    // Overrides the repository's own attributes, so that a checkout starts no filter program.
    const attributes = '* -filter -text -ident -working-tree-encoding\n'
    writeFileSync(path.join(this.#repository, 'info', 'attributes'), attributes)
  }

  async #askRemote(
    branch: string | undefined,
    options: GitOptions,
  ): Promise<{ commit: string; branch: string | null; ref?: string }> {
    const wanted = branch ? [`refs/heads/${branch}`, `refs/tags/${branch}`] : ['HEAD']
    const { refs, defaultBranch } = await this.#listRemote(options)
    const ref = wanted.find((candidate) => refs.has(candidate)) ?? (branch === 'HEAD' ? branch : '')
    const commit = refs.get(`${ref}^{}`) ?? refs.get(ref)
    if (commit) return { commit, ref, branch: branch ?? defaultBranch }

    const url = hideCredentials(this.#url)
    const branches = [...refs.keys()].flatMap((name) => /^refs\/heads\/(.+)/.exec(name)?.[1] ?? [])
    if (branches.length === 0) {
      throw new SatchelError('not-found', `${url} has no commits yet.`, 'Check the address.')
    }
    throw new SatchelError(
      'not-found',
      branch ? `${url} has no branch or tag "${branch}".` : `${url} has no default branch.`,
      `Set "branch" to one that exists (${branches.slice(0, 5).join(', ')}), or "commit" to pin a commit.`,
    )
  }

  /** The names of the remote's branches and tags. */
  async refNames(task: Task): Promise<string[]> {
    const options = await this.#gitOptions(task)
    return this.#locked(async () => {
      if (!existsSync(this.#repository)) await this.#create()
      const { refs } = await this.#listRemote(options)
      return [...refs.keys()].map((ref) => ref.replace(/^refs\/\w+\//, ''))
    }, task)
  }

  async #listRemote(
    options: GitOptions,
  ): Promise<{ refs: Map<string, string>; defaultBranch: string | null }> {
    const args = ['ls-remote', '--symref', '--', this.#url, 'HEAD', 'refs/heads/*', 'refs/tags/*']
    const output = await runGit(this.#repository, args, options)
    const lines = [...output.matchAll(/^([0-9a-f]+)\t(.+)$/gm)]
    return {
      refs: new Map(lines.map(([, commit = '', ref = '']) => [ref, commit])),
      defaultBranch: /^ref: refs\/heads\/(.+)\tHEAD$/m.exec(output)?.[1] ?? null,
    }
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

  /** A pin that is cached needs no network. Not every server hands out a commit by its id. */
  async #pinned(pin: string, options: GitOptions): Promise<string> {
    const cached = await this.#has(pin)
    if (cached) return cached
    const direct = pin.length >= 40 && (await this.#download(pin, options).catch(() => undefined))
    if (direct) return direct
    await this.#downloadHistory(options)
    const found = await this.#has(pin)
    if (found) return found
    throw new SatchelError(
      'not-found',
      `${hideCredentials(this.#url)} has no commit ${pin}.`,
      'Check the commit, or remove the pin to follow the branch.',
    )
  }

  async #downloadHistory(options: GitOptions): Promise<void> {
    const deepen = existsSync(path.join(this.#repository, 'shallow')) ? ['--unshallow'] : []
    const refspecs = ['refs/heads/*:refs/heads/*', 'refs/tags/*:refs/tags/*']
    await runGit(this.#repository, [...FETCH, ...deepen, '--', this.#url, ...refspecs], options)
  }

  /** The commit's full id, if it is in the cache. */
  async #has(commit: string): Promise<string | undefined> {
    const args = ['rev-parse', '--verify', `${commit}^{commit}`]
    return (await runGit(this.#repository, args).catch(() => undefined))?.trim()
  }

  async #isSound(): Promise<boolean> {
    const files = readdirSync(this.#repository, { recursive: true, encoding: 'utf8' })
    if (files.some((file) => file.endsWith('.lock'))) return false
    return runGit(this.#repository, ['fsck', '--connectivity-only', '--no-dangling']).then(
      () => true,
      (error: unknown) => /ENOENT/.test(errorMessage(error)),
    )
  }

  async #gitOptions({ signal, onProgress, proxyFor }: Task): Promise<GitOptions> {
    const hasOwnProxy = Object.keys(process.env).some((key) => /^(https?|all)_proxy$/i.test(key))
    const proxy =
      hasOwnProxy || !/^https?:/.test(this.#url) ? undefined : await proxyFor?.(this.#url)
    const message = `Fetching ${hideCredentials(this.#url)}`
    onProgress?.({ message })
    return {
      signal,
      env: proxy ? { all_proxy: proxy } : {},
      onProgress: ({ fraction }) => onProgress?.({ message, fraction }),
    }
  }
}
