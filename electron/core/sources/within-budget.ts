// Looks that can do without some files. A server tells no sizes, so a download is tried and given up.
import type { LeftOut } from '../../../shared/sources.ts'
import { count, someOf } from '../../../shared/words.ts'
import { SatchelError } from '../base/errors.ts'
import { below, isWithin, joinPath, parentOf, stemOf } from '../base/paths.ts'
import type { SourceFileSystem } from './file-system.ts'
import type { SourceItem } from './items.ts'
import { CHEAP_BYTES, fetchAhead, filesBelow } from './left-behind.ts'

const MOST_TRIES = 3
const TEXT_FILE = /\.(?:md|txt|json|ya?ml|toml|py|sh|[cm]?[jt]s)$/i
/** How many text files one of another kind is guessed to outweigh. */
const OTHER_FILE_WEIGHT = 100

/** Those of the items whose files are at hand, or take little to fetch. */
export async function cheapToRead(items: readonly SourceItem[]): Promise<Set<SourceItem>> {
  const cheap = new Set(items)
  for (const [fileSystem, own] of Map.groupBy(items, ({ plugin }) => plugin.snapshot.fileSystem)) {
    if (!fileSystem.isPartial) continue
    await fetchLightest(
      fileSystem,
      own.map(({ path }) => [path]),
    )
    for (const item of own) if (absent(fileSystem, [item.path]).length > 0) cheap.delete(item)
  }
  return cheap
}

/**
 * Fetches Markdown that is probably no item, as far as that is cheap, and gives what stays on its
 * server. `wanted` has paths, names and globs: what they may mean is fetched whatever it takes.
 */
export async function fetchDocuments(
  fileSystem: SourceFileSystem,
  root: string,
  paths: readonly string[],
  wanted: readonly string[],
): Promise<string[]> {
  const isWanted = mayBeMeantBy(wanted, root)
  await fetchAhead(fileSystem, paths.filter(isWanted))
  const byFolder = Map.groupBy(paths, (path) => topFolder(root, path))
  await fetchLightest(fileSystem, [...byFolder.values()]).catch((error: unknown) => {
    // What is installed can be planned with offline, also after a prune.
    if (!(error instanceof SatchelError)) throw error
  })
  return paths.filter((path) => absent(fileSystem, [path]).length > 0)
}

export function describeUnread(root: string, paths: readonly string[]): LeftOut[] {
  if (paths.length === 0) return []
  const folders = new Set(paths.map((path) => topFolder(root, path) || 'the root'))
  return [
    {
      what: `${count(paths.length, 'Markdown file')} in ${someOf([...folders])}`,
      why: 'They were not downloaded to look for agents. To import one, give its folder as the source, or its path in "include".',
    },
  ]
}

/** The files beside an agent help to show it to be one, so they count too. */
function mayBeMeantBy(wanted: readonly string[], root: string): (path: string) => boolean {
  if (wanted.some((pattern) => pattern !== '*' && pattern.includes('*'))) return () => true
  // A file that has moved keeps its name.
  const words = new Set(wanted.map(stemOf))
  const places = wanted
    .map((one) => one.replace(/^\.\//, '').replace(/\/$/, ''))
    .flatMap((one) => [one, joinPath(root, one)])
    .filter((one) => one !== root && one !== '')
    .map((one) => (one.endsWith('.md') ? parentOf(one) : one))
  const folders = new Set(places)
  return (path) =>
    words.has(stemOf(path)) ||
    folders.has(parentOf(path)) ||
    places.some((place) => place !== root && place !== '' && isWithin(path, place))
}

function topFolder(root: string, path: string): string {
  return joinPath(root, below(parentOf(path), root).split('/')[0] ?? '')
}

/** Tries for all the groups, and then again without the heavier half by their looks. */
async function fetchLightest(
  fileSystem: SourceFileSystem,
  groups: readonly (readonly string[])[],
): Promise<void> {
  const weigh = (paths: readonly string[]): number =>
    absent(fileSystem, paths).reduce(
      (sum, path) => sum + (TEXT_FILE.test(path) ? 1 : OTHER_FILE_WEIGHT),
      0,
    )
  let rest = groups
    .map((paths) => ({ paths, weight: weigh(paths) }))
    .filter(({ weight }) => weight > 0)
    .toSorted((a, b) => a.weight - b.weight)
  for (let tries = 0; tries < MOST_TRIES && rest.length > 0; tries += 1) {
    const all = rest.flatMap(({ paths }) => paths)
    await fetchAhead(fileSystem, all, CHEAP_BYTES)
    if (absent(fileSystem, all).length === 0) return
    let room = rest.reduce((sum, { weight }) => sum + weight, 0) / 2
    rest = rest.filter(({ weight }) => (room -= weight) >= 0)
  }
}

function absent(fileSystem: SourceFileSystem, paths: readonly string[]): string[] {
  return paths
    .flatMap((path) => filesBelow(fileSystem, path))
    .flatMap(({ path, fetch }) => (fetch ? path : []))
}
