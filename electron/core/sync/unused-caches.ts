import { existsSync, rmSync } from 'node:fs'
import path from 'node:path'
import type { Home } from '../hermes/home.ts'
import { contains } from '../paths.ts'
import { cacheRoot } from '../sources/fetcher.ts'
import { cacheFolder } from '../sources/git/cache.ts'
import { githubUrl, gitUrlOf } from '../sources/reference.ts'
import { withLock } from '../store/lock.ts'
import type { EntryRecord, ItemRecord } from '../store/records.ts'
import { readState } from '../store/state.ts'
import { readTaps } from '../trust/taps/file.ts'
import type { EntryWork } from './planner.ts'

/** Deletes the git caches that only the removed entries used. Undoing a removal needs none. */
export async function dropUnusedCaches(home: Home, removed: readonly EntryWork[]): Promise<void> {
  if (removed.length === 0) return
  const { entries, items } = readState(home)
  const freed = cachesOf(
    home,
    removed.flatMap(({ record }) => record?.before ?? []),
    removed.flatMap(({ decisions }) =>
      decisions.flatMap(({ change }) => change?.before.record ?? []),
    ),
  )
  for (const folder of freed.difference(
    cachesOf(home, [...entries.values()], [...items.values()]),
  )) {
    if (!existsSync(folder) || isOfTap(home, folder)) continue
    await withLock(`${folder}.lock`, () =>
      rmSync(folder, { recursive: true, force: true, maxRetries: 3 }),
    )
  }
}

function isOfTap(home: Home, folder: string): boolean {
  try {
    return readTaps(home).some(
      ({ repo }) => cacheFolder(cacheRoot(home), githubUrl(repo)) === folder,
    )
  } catch {
    return true
  }
}

/** An item of a remote plugin comes from another cache than its entry's. */
function cachesOf(
  home: Home,
  entries: readonly EntryRecord[],
  items: readonly ItemRecord[],
): Set<string> {
  const root = cacheRoot(home)
  return new Set([
    ...entries.flatMap(({ entry }) =>
      entry.git ? cacheFolder(root, gitUrlOf(entry.git, []) ?? entry.git) : [],
    ),
    ...items
      .filter(({ sourcePath }) => contains(root, path.dirname(sourcePath)))
      .map(({ sourcePath }) =>
        path.join(root, path.relative(root, sourcePath).split(path.sep)[0] ?? ''),
      ),
  ])
}
