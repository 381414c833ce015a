// A large repository is fetched without most of its files. These get them in few downloads.
import { carriedKind } from '../base/carried.ts'
import { LIMITS } from '../base/limits.ts'
import type { Fetch, Resolved, SourceFileSystem } from './file-system.ts'

/** So that a look which is over a limit finds that out before all is downloaded. */
const FILES_PER_ROUND = 2000
/** More than a download adds to the size of its files. */
const PACKING_BYTES = { whole: 1024 ** 2, each: 64 }
/** The most that is downloaded for files that can be done without. */
export const CHEAP_BYTES = 6 * 1024 ** 2

/** Runs `look` until it has all the sizes that it asks for. */
export async function measure<T>(fileSystem: SourceFileSystem, look: () => T): Promise<T> {
  for (;;) {
    const { result, unmeasured } = fileSystem.watch(look)
    if (unmeasured.length === 0) return result
    await fetchSome(unmeasured)
  }
}

/** Thrown by code that cannot wait. Its caller awaits `fetch`, and starts again. */
export class Unmeasured extends Error {
  readonly fetch: () => Promise<unknown>

  constructor(fetch: () => Promise<unknown>) {
    super('The size of a file is not known yet.')
    this.fetch = fetch
  }
}

/** The sums whose files outgrew their limit while they were being fetched. */
const givenUp = new WeakMap<SourceFileSystem, Set<string>>()

/**
 * What `sum` makes of the files at a path, or else some number above `limit`. No more than that is
 * downloaded to find out. Throws `Unmeasured` where it would have to wait.
 */
export function sizeNow(
  fileSystem: SourceFileSystem,
  path: string,
  limit: number,
  sum: (path: string) => number,
): number {
  const { result, unmeasured } = fileSystem.watch(() => sum(path))
  if (unmeasured.length === 0 || result > limit) return result
  const key = `${limit} ${unmeasured.length} ${path}`
  const known = givenUp.get(fileSystem) ?? new Set()
  if (known.has(key)) return Infinity
  throw new Unmeasured(async () => {
    const room = limit + PACKING_BYTES.whole + unmeasured.length * PACKING_BYTES.each
    await Promise.all(unmeasured.map((fetch) => fetch(room)))
    givenUp.set(fileSystem, known.add(key))
  })
}

/** As `sizeNow`, for those who can wait. */
export async function sizeUpTo(...args: Parameters<typeof sizeNow>): Promise<number> {
  try {
    return sizeNow(...args)
  } catch (error) {
    if (!(error instanceof Unmeasured)) throw error
    await error.fetch()
    return sizeUpTo(...args)
  }
}

export async function fetchSome(files: readonly Fetch[]): Promise<void> {
  await Promise.all(files.slice(0, FILES_PER_ROUND).map((fetch) => fetch()))
}

/** Fetches files and folders that are about to be read one by one. */
export async function fetchAhead(
  fileSystem: SourceFileSystem,
  paths: readonly string[],
  room?: number,
): Promise<void> {
  if (!fileSystem.isPartial) return
  const files = paths
    .map((path) => filesBelow(fileSystem, path))
    .filter(({ length }) => length <= LIMITS.itemFiles)
  await Promise.all(files.flat().flatMap(({ fetch }) => fetch?.(room) ?? []))
}

/** The file at a path, or those in the folder, through links and without installed packages. */
export function filesBelow(
  fileSystem: SourceFileSystem,
  path: string,
): Extract<Resolved, { type: 'file' }>[] {
  const visited = new Set<string>()
  const visit = (node: Resolved): Extract<Resolved, { type: 'file' }>[] => {
    if (node.type === 'file') return [node]
    if (node.type !== 'folder' || visited.has(node.path)) return []
    visited.add(node.path)
    return fileSystem
      .children(node.path)
      .flatMap(([name, child]) => (carriedKind(name) ? [] : visit(child)))
  }
  return visit(fileSystem.resolve(path))
}
