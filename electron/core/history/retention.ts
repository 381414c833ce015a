// Which stored contents may go. Entries themselves are small, and always stay.
import { existsSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import type { Committed } from '../../../shared/plan.ts'
import type { Amount, Storage } from '../../../shared/history.ts'
import { count } from '../../../shared/words.ts'
import type { Home } from '../hermes/home.ts'
import { entryAt } from '../paths.ts'
import { readDatabase, type StateDatabase } from '../store/database.ts'
import { journalFile } from '../store/journal.ts'
import { heldItems } from '../store/marks.ts'
import { Objects } from '../store/objects.ts'
import { observe } from '../store/observe.ts'
import type { ItemRecord } from '../store/records.ts'
import { changeSettings, readSettings } from '../store/settings.ts'
import { withStore } from '../store/store.ts'
import { isLitter, type Tree } from '../store/tree.ts'

const DEFAULT_DAYS = 90
const DAY_MS = 86_400_000

/** Sizes by hash. */
type Contents = ReadonlyMap<string, number>

export function keepDaysOf(home: Home): number | null {
  const { keepDays } = readSettings(home)
  return keepDays === null || (typeof keepDays === 'number' && keepDays >= 0)
    ? keepDays
    : DEFAULT_DAYS
}

export function setKeepDays(home: Home, keepDays: number | null): Promise<Committed> {
  const title = `Keep old versions ${keepDays === null ? 'for ever' : `for ${count(keepDays, 'day')}`}`
  return changeSettings(home, title, { keepDays })
}

export function readStorage(home: Home, keepDays = keepDaysOf(home)): Storage {
  return readDatabase(home, (database) => {
    const sizes = new Objects(home).sizes()
    const { expired, onlyCopies } = classify(database, sizes, keepDays)
    return {
      bytes: amountOf(sizes).bytes + (entryAt(journalFile(home))?.size ?? 0),
      entries: database.history().length,
      keepDays,
      expired: amountOf(expired),
      onlyCopies: amountOf(onlyCopies),
    }
  })
}

/** Deletes what the rule lets go. Only with `dropEdits` does that include the last copy of an edit. */
export async function prune(
  home: Home,
  { dropEdits = false, keepDays = keepDaysOf(home) } = {},
): Promise<Amount> {
  if (!existsSync(journalFile(home))) return amountOf(new Map())
  await observe(home)
  return withStore(home, ({ database, objects }) => {
    const { expired, onlyCopies } = classify(database, objects.sizes(), keepDays)
    const going = new Map([...expired, ...(dropEdits ? onlyCopies : [])])
    for (const hash of going.keys()) objects.delete(hash)
    return amountOf(going)
  })
}

/** Prunes at most once a day. It is housekeeping, so a failure is left for the next time. */
export async function applyRetention(home: Home): Promise<void> {
  const marker = path.join(home.satchel, 'pruned')
  const last = entryAt(marker)?.mtimeMs
  if (last !== undefined && Date.now() - last < DAY_MS) return
  try {
    writeFileSync(marker, '')
    if (last !== undefined) await prune(home)
  } catch {
    // Nothing depends on it.
  }
}

function classify(
  database: StateDatabase,
  sizes: Contents,
  keepDays: number | null,
): { expired: Contents; onlyCopies: Contents } {
  if (keepDays === null) return { expired: new Map(), onlyCopies: new Map() }
  const cutoff = Date.now() - keepDays * DAY_MS
  const [needed, fromUpstream, litter] = [new Set<string>(), new Set<string>(), new Set<string>()]
  const add = (set: Set<string>, trees: readonly (Tree | null | undefined)[]): void => {
    for (const tree of trees) for (const { hash } of tree ?? []) set.add(hash)
  }
  const basesOf = (record: ItemRecord | null): (Tree | null | undefined)[] => [
    record?.base,
    record?.pending?.base,
  ]

  const state = database.state()
  add(
    needed,
    [...state.items.values(), ...heldItems(state).map(({ offer }) => offer)].flatMap(basesOf),
  )
  add(
    needed,
    [...database.seen().values()].map(({ tree }) => tree),
  )
  const oldVersions: Tree[] = []
  for (const { at, skills, marks, files } of database.operations()) {
    const states = skills.flatMap(({ before, after }) => [before, after])
    const [trees, bases] = [
      states.map(({ tree }) => tree ?? []),
      states.flatMap(({ record }) => basesOf(record)),
    ]
    for (const { after } of marks) if (after?.type === 'held') bases.push(after.offer.base)
    add(fromUpstream, bases)
    if (Date.parse(at) > cutoff) {
      add(needed, [...trees, ...bases])
      for (const hash of files.flatMap(({ before, after }) => [before, after]))
        needed.add(hash ?? '')
    } else for (const tree of trees) oldVersions.push(tree)
  }

  // A version with an edit in it is kept whole, so that it can still be restored.
  const inEdited = new Set<string>()
  add(
    inEdited,
    oldVersions.filter((tree) =>
      tree.some((file) => !fromUpstream.has(file.hash) && !isLitter(file.path)),
    ),
  )
  add(
    litter,
    oldVersions.map((tree) => tree.filter((file) => isLitter(file.path))),
  )
  const old = [...sizes].filter(([hash]) => !needed.has(hash))
  const isReplaceable = (hash: string): boolean =>
    (fromUpstream.has(hash) || litter.has(hash)) && !inEdited.has(hash)
  return {
    expired: new Map(old.filter(([hash]) => isReplaceable(hash))),
    onlyCopies: new Map(old.filter(([hash]) => !isReplaceable(hash))),
  }
}

function amountOf(contents: Contents): Amount {
  return { files: contents.size, bytes: contents.values().reduce((sum, size) => sum + size, 0) }
}
