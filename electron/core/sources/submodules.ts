// A submodule is fetched once something looks into it, and is then a folder like any other.
import path from 'node:path'
import type { LeftOut } from '../../../shared/sources.ts'
import { SatchelError } from '../base/errors.ts'
import { LIMITS } from '../base/limits.ts'
import { ancestorsOf, below, isWithin, joinPath } from '../base/paths.ts'
import type { Snapshot } from './fetcher.ts'
import type { Resolved, SourceFileSystem, Submodule } from './file-system.ts'
import { GITMODULES, parseGitmodules, submoduleUrl } from './gitmodules.ts'
import { lanes } from './lanes.ts'
import { fetchSome, measure } from './left-behind.ts'
import { hideCredentials, isLocalUrl, mayFollow } from './reference.ts'

/** Why each submodule that was needed is missing, by its path. */
export type Gaps = Map<string, SatchelError>

export interface SubmoduleRemote {
  /** Of the repository that has the submodules. */
  readonly url: string
  readonly open: (url: string, commit: string) => Promise<Snapshot>
}

interface Mount {
  readonly path: string
  readonly url: string
  readonly snapshot: Snapshot
}

/** Runs `look`, and again whenever it has missed a submodule or a size that could then be fetched. */
export function lookInto<T>(snapshot: Snapshot, look: () => T, gaps?: Gaps): Promise<T> {
  return snapshot.submodules?.lookInto(look, gaps) ?? measure(snapshot.fileSystem, look)
}

/** Resolves a path, and fetches the file and the submodules on its way. Throws if that fails. */
export async function reach(snapshot: Snapshot, source: string): Promise<Resolved> {
  const look = (): Resolved => snapshot.fileSystem.resolve(source)
  const gaps: Gaps = new Map()
  const node = snapshot.submodules ? await snapshot.submodules.lookInto(look, gaps) : look()
  const [gap] = gaps
  if (gap) throw missingSubmodule(...gap)
  if (node.type === 'file') await node.fetch?.()
  return node
}

/** The repository that a path really lies in: the source, or one of its submodules. */
export function originOf(snapshot: Snapshot, source: string): Snapshot {
  return mountOf(snapshot, source)?.mount.snapshot ?? snapshot
}

/** Where a path of the source can be seen on disk. */
export function placeOnDisk(snapshot: Snapshot, source: string): string {
  const { mount, real = '' } = mountOf(snapshot, source) ?? {}
  return mount
    ? path.join(mount.snapshot.folder, below(real, mount.path))
    : path.join(snapshot.folder, source)
}

function mountOf({ submodules, fileSystem }: Snapshot, source: string) {
  if (!submodules) return undefined
  const node = fileSystem.resolve(source)
  const real = 'path' in node ? node.path : source
  const [mount] = submodules.mountsAround(real)
  return mount && { mount, real }
}

export function describeGaps(gaps: Gaps): LeftOut[] {
  return [...gaps].map(([folder, { message, hint }]) => ({
    what: `The submodule ${folder}`,
    why: `${message} ${hint}`,
  }))
}

/** The failure of something that cannot do without the submodule. */
export function missingSubmodule(
  folder: string,
  { code, message, hint }: SatchelError,
): SatchelError {
  return new SatchelError(code, `The submodule ${folder} is missing. ${message}`, hint)
}

/** The submodules of one source, nested ones included. A local folder has no `remote`. */
export class Submodules {
  readonly #fileSystem: SourceFileSystem
  readonly #remote?: SubmoduleRemote
  readonly #mounts = new Map<string, Mount>()
  readonly #addresses = new Map<string, ReturnType<typeof parseGitmodules>>()
  readonly #admitted = new Set<string>()
  readonly #inLane = lanes()

  constructor(fileSystem: SourceFileSystem, remote?: SubmoduleRemote) {
    this.#fileSystem = fileSystem
    this.#remote = remote
  }

  async lookInto<T>(look: () => T, gaps: Gaps = new Map()): Promise<T> {
    for (;;) {
      const { result, met, unmeasured } = this.#fileSystem.watch(look)
      const wanted = met.filter((submodule) => !gaps.has(submodule.path))
      if (wanted.length + unmeasured.length === 0) return result
      await fetchSome(unmeasured)
      const failures = await Promise.all(wanted.map((submodule) => this.#attempt(submodule)))
      for (const [folder, error] of failures.flat()) gaps.set(folder, error)
    }
  }

  /** The commits of those that were fetched and lie in or around that folder, by their paths. */
  commitsAt(folder: string): [folder: string, commit: string][] {
    return [...this.#mounts].flatMap(([place, { snapshot }]) =>
      snapshot.commit && (isWithin(place, folder) || isWithin(folder, place))
        ? [[place, snapshot.commit]]
        : [],
    )
  }

  /** The innermost first. */
  mountsAround(real: string): Mount[] {
    return [real, ...ancestorsOf(real)].flatMap((folder) => this.#mounts.get(folder) ?? [])
  }

  async #attempt(submodule: Submodule): Promise<[folder: string, error: SatchelError][]> {
    try {
      await this.#inLane(() => this.#mount(submodule))
      return []
    } catch (error) {
      if (!(error instanceof SatchelError)) throw error
      this.#fileSystem.markUnfetched(submodule.path)
      return [[submodule.path, error]]
    }
  }

  async #mount({ path: folder, commit }: Submodule): Promise<void> {
    if (!this.#remote || !commit) {
      throw new SatchelError(
        'not-found',
        'Its folder is empty.',
        'Run "git submodule update --init --recursive" in the checkout, or import the repository by its address.',
      )
    }
    const around = this.mountsAround(folder).filter((mount) => mount.path !== folder)
    if (around.length >= LIMITS.submoduleDepth)
      throw refusal(`It is nested more than ${LIMITS.submoduleDepth} submodules deep.`)
    if (!this.#admitted.has(folder) && this.#admitted.size >= LIMITS.submodules)
      throw refusal(`The source needs more than ${LIMITS.submodules} submodules.`)
    this.#admitted.add(folder)

    const [holder = { path: '', url: this.#remote.url }] = around
    const given = (await this.#addressesIn(holder.path)).get(below(folder, holder.path))
    if (!given) throw refusal(`${GITMODULES} gives no address for it.`)
    const url = submoduleUrl(given, holder.url)
    if (!url || !mayFollow(url, isLocalUrl(holder.url)))
      throw refusal(`Its address "${hideCredentials(given)}" is not a remote git repository.`)
    const snapshot = await this.#remote.open(url, commit).catch((error: unknown) => {
      // The usual remedies are for an address and a pin that the user gave.
      const isUpstreams = error instanceof SatchelError && error.code === 'not-found'
      throw isUpstreams ? new SatchelError(error.code, error.message, TELL_AUTHOR) : error
    })
    this.#mounts.set(folder, { path: folder, url, snapshot })
    this.#fileSystem.mount(folder, snapshot.fileSystem)
  }

  #addressesIn(holder: string): ReturnType<typeof parseGitmodules> {
    const read = async (): ReturnType<typeof parseGitmodules> => {
      const file = this.#fileSystem.resolve(joinPath(holder, GITMODULES))
      if (file.type === 'file') await file.fetch?.()
      if (file.type !== 'file' || file.size > LIMITS.documentBytes) return new Map()
      return parseGitmodules((await file.read()).toString())
    }
    const addresses = this.#addresses.get(holder) ?? read()
    this.#addresses.set(holder, addresses)
    return addresses
  }
}

const TELL_AUTHOR = "Tell the source's author, or import that repository on its own."

function refusal(cause: string): SatchelError {
  return new SatchelError('bad-source', cause, TELL_AUTHOR)
}
