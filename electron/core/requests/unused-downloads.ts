// Archives, npm packages and sites' indexes are kept by their hash, until nothing names that.
import { readdirSync } from 'node:fs'
import path from 'node:path'
import { freeUp } from '../base/disk-use.ts'
import { ifExists } from '../base/errors.ts'
import { contains, statsAt } from '../base/paths.ts'
import type { Home } from '../hermes/home.ts'
import { DAY_MS } from '../history/retention.ts'
import { downloadsRoot } from '../sources/downloads/kept.ts'
import { readDatabase } from '../store/database.ts'
import { heldItems } from '../store/marks.ts'
import { downloadsOfTaps } from '../taps/taps.ts'

/** An open import dialog may be about to use a new one. */
const GRACE_MS = 3_600_000

/** Gives the bytes that went, or would. An age of 0 days spares nothing that is not in use. */
export function pruneDownloads(home: Home, keepDays: number | null, dryRun = false): number {
  const root = downloadsRoot(home)
  const ids = ifExists(() => readdirSync(root)) ?? []
  if (ids.length === 0) return 0
  const used = usedDownloads(home, keepDays === null ? 0 : Date.now() - keepDays * DAY_MS)
  const isNew = (folder: string): boolean =>
    keepDays !== 0 && Date.now() - (statsAt(folder)?.mtimeMs ?? 0) < GRACE_MS
  const unused = ids.filter((id) => !used.has(id)).map((id) => path.join(root, id))
  return freeUp(
    unused.filter((folder) => !isNew(folder)),
    dryRun,
  )
}

function usedDownloads(home: Home, since: number): Set<string> {
  const root = downloadsRoot(home)
  return readDatabase(home, (database) => {
    const state = database.state()
    const current = [...state.entries.values()].flatMap(({ downloads = [] }) => downloads)
    // The copy of a local archive may be the last one, without which an undone removal cannot sync.
    const undoable = [...database.operations()]
      .filter(({ at }) => Date.parse(at) > since)
      .flatMap(({ entries }) => entries.flatMap(({ before }) => before?.downloads ?? []))
      .filter(({ address }) => path.isAbsolute(address))
    const shown = [...state.items.values(), ...heldItems(state).map(({ offer }) => offer)]
      .filter(({ sourcePath }) => contains(root, sourcePath))
      .map(({ sourcePath }) => path.relative(root, sourcePath).split(path.sep)[0] ?? '')
    return new Set([
      ...[...current, ...undoable].map(({ sha256 }) => sha256),
      ...shown,
      ...downloadsOfTaps(home),
    ])
  })
}
