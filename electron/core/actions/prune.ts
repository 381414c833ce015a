// Deleting old contents. It is the one change that cannot be undone, and so is no transaction.
import { existsSync } from 'node:fs'
import path from 'node:path'
import type { Amount, FreedCache } from '../../../shared/history.ts'
import { replaceFile } from '../base/files.ts'
import { statsAt } from '../base/paths.ts'
import type { Task } from '../base/task.ts'
import type { Home } from '../hermes/home.ts'
import { amountOf, classify, DAY_MS } from '../history/retention.ts'
import { cacheBytes, dropForgottenCaches, pruneCaches } from '../requests/cache-upkeep.ts'
import { pruneDownloads } from '../requests/unused-downloads.ts'
import { splitTree } from '../store/format-1.ts'
import { journalFile } from '../store/journal.ts'
import { observe } from '../store/observe.ts'
import { readSettings } from '../store/settings.ts'
import { withStore } from '../store/store.ts'

interface FreeingOptions extends Task {
  readonly dryRun?: boolean
  readonly keepDays?: number | null
}

/** Deletes what the rule lets go. Only with `dropEdits` does that include the last copy of an edit. */
export async function prune(
  home: Home,
  { dropEdits = false, keepDays = readSettings(home).keepDays, isAutomatic = false } = {},
): Promise<Amount> {
  if (!existsSync(journalFile(home))) return amountOf(new Map())
  await observe(home)
  return withStore(home, ({ database, objects }) => {
    const sizes = objects.sizes()
    const { expired, onlyCopies, carried } = classify(home, database, sizes, keepDays, isAutomatic)
    const going = new Map([...expired, ...(dropEdits ? onlyCopies : [])])
    // First, while the sizes still tell which files were too large to version.
    if (going.keys().some((hash) => carried.has(hash)))
      database.compactJournal((tree) => {
        // Whole or not at all, since half a repository is worse than none.
        const freed = splitTree(tree, (hash) => sizes.get(hash))[1].filter(({ files }) =>
          files.some(({ hash }) => going.has(hash)),
        )
        const gone = new Set(freed.flatMap(({ files }) => files))
        return tree.filter((file) => !gone.has(file))
      })
    for (const hash of going.keys()) objects.delete(hash)
    return amountOf(going)
  })
}

/** Deletes what was fetched and is no longer needed. */
export async function freeCache(
  home: Home,
  { keepDays = readSettings(home).keepDays, ...options }: FreeingOptions = {},
): Promise<FreedCache> {
  const freed = (await pruneCaches(home, options)) + pruneDownloads(home, keepDays, options.dryRun)
  return { freed, bytes: cacheBytes(home) - (options.dryRun ? freed : 0) }
}

/** Prunes at most once a day. It is housekeeping, so a failure is left for the next time. */
export async function applyRetention(home: Home): Promise<void> {
  const marker = path.join(home.satchel, 'pruned')
  const last = statsAt(marker)?.mtimeMs
  if (last !== undefined && Date.now() - last < DAY_MS) return
  try {
    replaceFile(marker, '')
    if (last === undefined) return
    await prune(home, { isAutomatic: true })
    pruneDownloads(home, readSettings(home).keepDays)
    await dropForgottenCaches(home)
  } catch {
    // Nothing depends on it.
  }
}
