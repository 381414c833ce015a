import { existsSync } from 'node:fs'
import path from 'node:path'
import { contains } from '../base/paths.ts'
import type { Task } from '../base/task.ts'
import type { Home } from '../hermes/home.ts'
import { cacheRoot } from '../sources/fetcher.ts'
import { cacheFolder, deleteCache, submoduleCaches } from '../sources/git/cache-folder.ts'
import { createdCaches } from '../sources/git/repository.ts'
import { heldItems } from '../store/marks.ts'
import type { EntryRecord, ItemRecord } from '../store/records.ts'
import { readState } from '../store/state.ts'
import type { EntryWork } from '../sync/entry-work.ts'
import { readTaps } from '../taps/file.ts'
import { cacheOf } from './cache-needs.ts'

/** Deletes the git caches that only the removed entries used. Undoing a removal needs none. */
export async function dropUnusedCaches(home: Home, removed: readonly EntryWork[]): Promise<void> {
  if (removed.length === 0) return
  const freed = cachesOf(
    home,
    removed.flatMap(({ record }) => record?.before ?? []),
    removed.flatMap(({ decisions }) =>
      decisions.flatMap(({ change }) => change?.before.record ?? []),
    ),
  )
  await dropIfUnused(home, freed)
}

/**
 * Deletes the caches of sources that this process fetched and that were then refused, or only looked
 * at. Call it once no plan is left to apply. It never fails: a cache that stays does no harm.
 */
export async function dropAbandonedCaches(home: Home): Promise<void> {
  const own = [...createdCaches()].filter((folder) => contains(cacheRoot(home), folder))
  // A cache that is locked is in use by another Satchel, so that is not waited for.
  await dropIfUnused(home, own, { signal: AbortSignal.abort() }).catch(() => undefined)
}

async function dropIfUnused(home: Home, folders: Iterable<string>, task?: Task): Promise<void> {
  for (const folder of unusedAmong(home, folders)) await deleteCache(folder, task)
}

export function unusedAmong(home: Home, folders: Iterable<string>): string[] {
  const existing = [...folders].filter((folder) => existsSync(folder))
  if (existing.length === 0) return []
  const state = readState(home)
  const offers = heldItems(state).map(({ offer }) => offer)
  const used = cachesOf(home, [...state.entries.values()], [...state.items.values(), ...offers])
  return existing.filter((folder) => !used.has(folder) && !isOfTap(home, folder))
}

function isOfTap(home: Home, folder: string): boolean {
  try {
    return readTaps(home).some(
      ({ source }) => source.git && cacheOf(cacheRoot(home), source.git) === folder,
    )
  } catch {
    return true
  }
}

/** An item of a remote plugin or a submodule comes from another cache than its entry's. */
function cachesOf(
  home: Home,
  entries: readonly EntryRecord[],
  items: readonly ItemRecord[],
): Set<string> {
  const root = cacheRoot(home)
  const direct = [
    ...entries.flatMap(({ entry }) => (entry.git ? cacheOf(root, entry.git) : [])),
    ...entries.flatMap(({ remote }) => (remote ? cacheFolder(root, remote.address) : [])),
    ...items
      .filter(({ sourcePath }) => contains(root, path.dirname(sourcePath)))
      .map(({ sourcePath }) =>
        path.join(root, path.relative(root, sourcePath).split(path.sep)[0] ?? ''),
      ),
  ]
  return new Set([...new Set(direct)].flatMap((folder) => [folder, ...submoduleCaches(folder)]))
}
