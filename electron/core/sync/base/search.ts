// Looks for a lost base among the versions that a source has had.
import { diffLines } from '../../../../shared/line-diff.ts'
import type { ItemKind } from '../../../../shared/sources.ts'
import { statsAt } from '../../base/paths.ts'
import type { Task } from '../../base/task.ts'
import { fileIn, filesOf, isSameTree, sortTree, type Tree } from '../../base/tree.ts'
import { SKILL_FILE } from '../../hermes/rules.ts'
import { significantLines, mostAlike } from '../../merge/similarity.ts'
import { splitText } from '../../merge/text.ts'
import type { Snapshot } from '../../sources/fetcher.ts'
import { fileItem, readItem, skillAt, type Plugin, type SourceItem } from '../../sources/items.ts'
import type { ItemRecord } from '../../store/records.ts'
import { skillFolder } from '../../store/staging.ts'
import type { ContentCache } from '../content-cache.ts'
import { asInstalled, hasOrigin } from './known.ts'

export interface BaseSearch {
  readonly key: string
  readonly kind: ItemKind
  /** Missing if the manifest was lost too. */
  readonly record?: ItemRecord
  readonly plugin: Plugin
  /** Where the item is upstream now, if it still is. */
  readonly path?: string
  /** The caller judges whether the nearest version is near enough. */
  readonly takesNearest?: boolean
  /** Tells the version that was installed, where its installer has kept a hash. */
  readonly wasInstalled?: (tree: Tree) => boolean
  /** Its files before and after translation. */
  readonly treesOf: (item: SourceItem) => Promise<readonly [untranslated: Tree, translated: Tree]>
}

/** git counts whole seconds. */
const GIT_CLOCK_MS = 1000

export async function searchBase(
  cache: ContentCache,
  search: BaseSearch,
  task: Task,
): Promise<Tree | undefined> {
  const { record, plugin } = search
  const live = filesOf(cache.readLive(search.key, record) ?? [])
  const paths = [...new Set([record?.upstream.path, search.path])].filter(
    (path) => path !== undefined,
  )
  const versions: Tree[] = []
  // hermetic left other files as they were for as long as SKILL.md did not change.
  const installedAt = record?.fromHermetic
    ? 0
    : writtenAt(skillFolder(cache.home, search.key), live)
  try {
    for await (const snapshot of plugin.snapshot.versions(paths, task)) {
      const item = await itemIn(snapshot, paths, search)
      const trees = item && (await search.treesOf(item).catch(() => undefined))
      if (!trees) continue
      for (const tree of [
        trees[1],
        record ? asInstalled(cache, record, live, trees[0]) : trees[0],
      ]) {
        if (search.wasInstalled?.(tree) || cache.edits(tree, live).length === 0) return tree
        if (!versions.some((known) => isSameTree(known, tree))) versions.push(tree)
      }
      // This one was out when the skill was installed, so a likeness to an older one is an edit.
      const fits = !record?.originHash || versions.some((tree) => hasOrigin(cache, record, tree))
      if (fits && snapshot.committedAt + GIT_CLOCK_MS <= installedAt) break
    }
  } catch {
    // A history that cannot be fetched is no failure: the item is compared two ways instead.
    task.signal?.throwIfAborted()
    return undefined
  }
  if (search.takesNearest) return closest(cache, live, versions).at(-1)
  return record?.originHash
    ? vouchedBase(cache, record, live, versions)
    : likelyBase(cache, live, versions)
}

/** The earliest time that the folder shows. */
function writtenAt(folder: string, live: Tree): number {
  const times = live.map(({ path }) => statsAt(`${folder}/${path}`)?.mtimeMs ?? Infinity)
  return times.reduce((a, b) => Math.min(a, b), statsAt(folder)?.birthtimeMs || Infinity)
}

/** The manifest says which SKILL.md was installed. The other files narrow that down. */
function vouchedBase(
  cache: ContentCache,
  record: ItemRecord,
  live: Tree,
  versions: readonly Tree[],
): Tree | undefined {
  const matching = versions.filter((tree) => hasOrigin(cache, record, tree))
  // Of equals the oldest, which at worst shows a conflict where there is none.
  if (matching.length > 0) return closest(cache, live, matching).at(-1)
  const main = fileIn(live, SKILL_FILE)
  const nearest = closest(cache, live, versions).at(-1)
  if (!main || !nearest || !hasOrigin(cache, record, live)) return undefined
  return sortTree([main, ...nearest.filter(({ path }) => path !== SKILL_FILE)])
}

/** A wrong guess loses nothing that the user wrote: only text that upstream once had is replaced. */
function likelyBase(cache: ContentCache, live: Tree, versions: readonly Tree[]): Tree | undefined {
  const essence = (tree: Tree): ReadonlySet<string> =>
    significantLines(cache.content(fileIn(tree, SKILL_FILE)?.hash ?? ''))
  const nearest = closest(cache, live, versions)
  return nearest.length === 1 ? mostAlike(essence(live), nearest, essence) : undefined
}

/** The versions from which the fewest lines have to change to give the live one. */
function closest(cache: ContentCache, live: Tree, versions: readonly Tree[]): Tree[] {
  const linesOf = (tree: Tree, path: string): readonly string[] => {
    const file = fileIn(tree, path)
    return file ? (splitText(cache.content(file.hash))?.lines ?? [file.hash]) : []
  }
  const distances = versions.map((tree) =>
    cache
      .edits(tree, live)
      .flatMap(({ path }) => diffLines(linesOf(tree, path), linesOf(live, path)))
      .reduce((sum, hunk) => sum + hunk.aEnd - hunk.aStart + hunk.bEnd - hunk.bStart, 0),
  )
  return versions.filter((_, index) => distances[index] === Math.min(...distances))
}

async function itemIn(
  snapshot: Snapshot,
  paths: readonly string[],
  { kind, plugin, path: current }: BaseSearch,
): Promise<SourceItem | undefined> {
  const found = paths
    .map((path) => (snapshot.fileSystem.isFolder(path) ? skillAt(path) : fileItem(kind, path)))
    .find(({ file }) => snapshot.fileSystem.has(file))
  if (!found) return undefined
  // The plugin may have lain elsewhere then.
  const root =
    found.path === current
      ? plugin.root
      : (/^(.*?)\/?\b(?:skills|agents|commands)\//.exec(found.path)?.[1] ?? '')
  return readItem({ ...plugin, snapshot, root }, found)
}
