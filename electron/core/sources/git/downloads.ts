// Gets commits and files into a cache: no more of them than the server lets it choose.
import { mkdirSync } from 'node:fs'
import path from 'node:path'
import type { ProblemCode } from '../../../../shared/problem.ts'
import { errorMessage, SatchelError } from '../../base/errors.ts'
import { sha256 } from '../../base/hash.ts'
import { LIMITS } from '../../base/limits.ts'
import { MAX_STUB_BYTES } from '../link-stub.ts'
import { hideCredentials } from '../reference.ts'
import { explainGitError } from './explain.ts'
import { removeAll, removeLeftovers } from './leftovers.ts'
import { addNote, hasNote, IS_LARGE, IS_SERVED_WHOLE, IS_SHALLOW } from './notes.ts'
import { moveObjects, sizesOf } from './objects.ts'
import { downloadWithin } from './pack-watch.ts'
import { runGit } from './run.ts'
import { runTransfer, type Extras, type TransferOptions } from './transfer.ts'

/** Blobs, each with a commit that has it. */
export type WantedFiles = ReadonlyMap<string, string>
export type Sizes = ReadonlyMap<string, number>

const MB = 1024 ** 2

const FETCH = [
  'fetch',
  '--progress',
  '--keep',
  '--force',
  '--no-tags',
  '--no-recurse-submodules',
  '--no-auto-gc',
]
const HISTORY = ['refs/heads/*:refs/heads/*', 'refs/tags/*:refs/tags/*']

/** An ordinary repository fits in this, and so arrives in one download. */
const FIRST_TRY = { filter: `--filter=blob:limit=${MB}`, bytes: 8 * MB }
/** Names, and the files that may be links. */
const LEAN = `--filter=blob:limit=${MAX_STUB_BYTES + 1}`

/** How a server, or a git before 2.29, turns down a filter. */
const NO_FILTER = /\bfilter\b|unknown option|dumb http/i
/** How a fetch fails that counted on files which the cache lacks. */
const LACKS_FILES = /necessary objects|unresolved delta|missing blob|from promisor remote/i
/** Failures that asking for something else would not mend. */
const HOPELESS = new Set<ProblemCode>(['network', 'no-access', 'disk', 'git-missing'])
const NOT_BY_ID = /unadvertised|not our ref/

export function localRef(ref: string): string {
  return `refs/satchel/${sha256(ref).slice(0, 16)}`
}

/** The caller holds the cache's lock. */
export class Downloads {
  readonly #repository: string
  readonly #url: string

  constructor(repository: string, url: string) {
    this.#repository = repository
    this.#url = url
  }

  /** Gives the id of the commit that a ref or an id names. */
  async commit(ref: string, options: TransferOptions): Promise<string> {
    await this.#refs(['--depth=1'], [`${ref}:${localRef(ref)}`], options)
    return (await runGit(this.#repository, ['rev-parse', `${localRef(ref)}^{commit}`])).trim()
  }

  /** The commits that lead to this one, if they are as cheap as an ordinary repository. */
  async deepen(commit: string, depth: number, options: TransferOptions): Promise<void> {
    const fetch = (transfer: TransferOptions): Promise<string> =>
      this.#partial([], [LEAN, `--depth=${depth}`], [commit], transfer, {})
    await downloadWithin(this.#repository, () => FIRST_TRY.bytes, options, fetch)
  }

  async history(options: TransferOptions): Promise<void> {
    await this.#refs(hasNote(this.#repository, IS_SHALLOW) ? ['--unshallow'] : [], HISTORY, options)
  }

  /**
   * Gives their sizes, or none if they take more than `room`. A file that is past the limit for one
   * is not waited for, and is given a size just above it.
   */
  async files(wanted: WantedFiles, room: number, options: TransferOptions): Promise<Sizes> {
    const ids = [...wanted.keys()]
    let oversized: string[] = []
    try {
      if (room === Infinity) oversized = await this.#allButOversized(ids, options)
      else if (!(await this.#byId(ids, room, options))) return new Map()
    } catch (error) {
      if (!this.#isRefusal(error, options)) throw error
      addNote(this.#repository, IS_SERVED_WHOLE)
      for (const commit of new Set(wanted.values())) {
        await this.#wholeCommit(commit, options)
        if ((await sizesOf(this.#repository, ids)).size === ids.length) break
      }
    }
    const sizes = await sizesOf(this.#repository, ids)
    for (const id of oversized) sizes.set(id, LIMITS.fileBytes + 1)
    if (sizes.size === wanted.size) return sizes
    throw new SatchelError(
      'not-found',
      `${hideCredentials(this.#url)} no longer has the files of this commit.`,
      'Check for updates, or pin a commit that it has.',
    )
  }

  async #refs(depth: string[], refspecs: string[], options: TransferOptions): Promise<void> {
    try {
      await this.#filtered(depth, refspecs, options)
    } catch (refusal) {
      if (!this.#says(refusal, NO_FILTER) && !this.#says(refusal, LACKS_FILES)) throw refusal
      removeLeftovers(this.#repository)
      addNote(this.#repository, IS_SERVED_WHOLE)
      await this.#plain(this.#repository, depth, refspecs, options).catch(
        async (error: unknown) => {
          if (!this.#says(error, LACKS_FILES)) throw error
          await this.#aside(depth.includes('--depth=1') ? depth : [], refspecs, options)
          await this.#plain(this.#repository, depth, refspecs, options)
        },
      )
    }
  }

  async #filtered(depth: string[], refspecs: string[], options: TransferOptions): Promise<void> {
    const onRemark = (text: string): void => {
      if (text.includes('filtering not recognized')) addNote(this.#repository, IS_SERVED_WHOLE)
    }
    const fetch = (filter: string, transfer: TransferOptions): Promise<string> =>
      this.#partial([], [filter, ...depth], refspecs, transfer, { onRemark })
    if (!hasNote(this.#repository, IS_SERVED_WHOLE) && !hasNote(this.#repository, IS_LARGE)) {
      const room = (): number =>
        hasNote(this.#repository, IS_SERVED_WHOLE) ? Infinity : FIRST_TRY.bytes
      const firstTry = (transfer: TransferOptions) => fetch(FIRST_TRY.filter, transfer)
      if (await downloadWithin(this.#repository, room, options, firstTry)) return
      // A long history says nothing of the next commit's size.
      if (refspecs !== HISTORY) addNote(this.#repository, IS_LARGE)
    }
    await fetch(hasNote(this.#repository, IS_SERVED_WHOLE) ? '--no-filter' : LEAN, options)
  }

  /** Gives those that are too large. They are found by halving a download that is. */
  async #allButOversized(ids: readonly string[], options: TransferOptions): Promise<string[]> {
    const room = MB + (ids.length === 1 ? LIMITS.fileBytes : LIMITS.itemBytes)
    if (await this.#byId(ids, room, options)) return []
    if (ids.length === 1) return [...ids]
    const half = Math.ceil(ids.length / 2)
    return [
      ...(await this.#allButOversized(ids.slice(0, half), options)),
      ...(await this.#allButOversized(ids.slice(half), options)),
    ]
  }

  #byId(ids: readonly string[], room: number, options: TransferOptions): Promise<boolean> {
    // Told of a commit that is here, the server would take all its files to be here too.
    const fetch = (transfer: TransferOptions): Promise<string> =>
      this.#partial(['fetch.negotiationAlgorithm=noop'], ['--no-filter', '--stdin'], [], transfer, {
        input: [...ids, ''].join('\n'),
      })
    return downloadWithin(this.#repository, () => room, options, fetch)
  }

  /** The remote exists for this one command, so no other git can fetch from it on its own. */
  #partial(
    settings: readonly string[],
    flags: readonly string[],
    refspecs: readonly string[],
    options: TransferOptions,
    extras: Extras,
  ): Promise<string> {
    const remote = [`url=${this.#url}`, 'promisor=true', 'partialCloneFilter=blob:none']
    const config = [...remote.map((one) => `remote.satchel.${one}`), ...settings]
    // A git that does not know this flag, one before 2.29, lacks more that a partial cache needs.
    const fetch = [...FETCH, '--no-write-fetch-head', ...flags, '--', 'satchel', ...refspecs]
    const args = [...config.flatMap((setting) => ['-c', setting]), ...fetch]
    return runTransfer(this.#repository, args, options, extras)
  }

  async #plain(
    repository: string,
    depth: readonly string[],
    refspecs: readonly string[],
    options: TransferOptions,
  ): Promise<void> {
    const from = ['--', this.#url, ...refspecs]
    await runTransfer(repository, [...FETCH, ...depth, ...from], options).catch(
      (error: unknown) => {
        if (!errorMessage(error).includes('dumb http')) throw error
        return runTransfer(repository, [...FETCH, ...from], options)
      },
    )
  }

  async #wholeCommit(commit: string, options: TransferOptions): Promise<void> {
    await this.#aside(['--depth=1'], [`${commit}:${localRef(commit)}`], options).catch(
      (error: unknown) => {
        if (!this.#isRefusal(error, options)) throw error
        return this.#aside([], HISTORY, options)
      },
    )
  }

  /** Fetches into an empty repository, of which the server can assume nothing, and takes its objects. */
  async #aside(depth: string[], refspecs: string[], options: TransferOptions): Promise<void> {
    const empty = path.join(this.#repository, 'tmp_whole')
    mkdirSync(empty)
    try {
      await runGit(empty, ['init', '--bare', '--template='])
      await this.#plain(empty, depth, refspecs, options)
      moveObjects(path.join(empty, 'objects'), path.join(this.#repository, 'objects'))
    } finally {
      removeAll(empty)
    }
  }

  /** Servers have many ways to say that they hand out nothing by its id. */
  #isRefusal(error: unknown, { signal }: TransferOptions): boolean {
    if (signal?.aborted) return false
    const explained = explainGitError(error, this.#url)
    const isHopeless = !(explained instanceof SatchelError) || HOPELESS.has(explained.code)
    return !isHopeless || this.#says(error, NOT_BY_ID)
  }

  /** Without the address, whose name could pass for a symptom. */
  #says(error: unknown, sign: RegExp): boolean {
    return sign.test(errorMessage(error).replaceAll(this.#url, ''))
  }
}
