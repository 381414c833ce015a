// Which stored contents may go. Entries themselves are small, and always stay.
import { existsSync } from 'node:fs'
import path from 'node:path'
import type { Amount, Storage } from '../../../shared/history.ts'
import type { Committed } from '../../../shared/plan.ts'
import { count } from '../../../shared/words.ts'
import { replaceFile } from '../base/files.ts'
import { entryAt } from '../base/paths.ts'
import { hasContent, type Tree } from '../base/tree.ts'
import type { Home } from '../hermes/home.ts'
import { readDatabase, type StateDatabase } from '../store/database.ts'
import { splitTree, withContentBases } from '../store/format-1.ts'
import { journalFile } from '../store/journal.ts'
import { heldItems } from '../store/marks.ts'
import { Objects } from '../store/objects.ts'
import { observe } from '../store/observe.ts'
import type { ItemRecord, SkillState } from '../store/records.ts'
import { changeSettings, readSettings } from '../store/settings.ts'
import { withStore } from '../store/store.ts'
import { LiveCopies } from './stored-carried.ts'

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
    const { expired, onlyCopies } = classify(home, database, sizes, keepDays)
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
  { dropEdits = false, keepDays = keepDaysOf(home), isAutomatic = false } = {},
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

/** Prunes at most once a day. It is housekeeping, so a failure is left for the next time. */
export async function applyRetention(home: Home): Promise<void> {
  const marker = path.join(home.satchel, 'pruned')
  const last = entryAt(marker)?.mtimeMs
  if (last !== undefined && Date.now() - last < DAY_MS) return
  try {
    replaceFile(marker, '')
    if (last !== undefined) await prune(home, { isAutomatic: true })
  } catch {
    // Nothing depends on it.
  }
}

function classify(
  home: Home,
  database: StateDatabase,
  sizes: Contents,
  keepDays: number | null,
  keepsCarried = false,
): { expired: Contents; onlyCopies: Contents; carried: ReadonlySet<string> } {
  const [needed, fromUpstream] = [new Set<string>(), new Set<string>()]
  // Stored by journal format 1. They go at any age, since nothing versions them any more.
  const [carried, onlyCarried] = [new Set<string>(), new Set<string>()]
  if (keepDays === null) return { expired: new Map(), onlyCopies: new Map(), carried }
  const cutoff = Date.now() - keepDays * DAY_MS
  const add = (set: Set<string>, trees: readonly (Tree | null | undefined)[]): void => {
    for (const tree of trees) for (const { hash } of tree ?? []) set.add(hash)
  }
  const basesOf = (record: ItemRecord | null): (Tree | null | undefined)[] => {
    const own = record && withContentBases(record)
    return [own?.base, own?.pending?.base]
  }
  const live = new LiveCopies()
  const contentOf = ({ key, tree }: Pick<SkillState, 'key' | 'tree'>): Tree => {
    const [content, stored] = splitTree(tree ?? [], (hash) => sizes.get(hash))
    for (const one of stored) {
      add(keepsCarried ? needed : carried, [one.files])
      if (!keepsCarried && !live.has(path.resolve(home.skills, key), one))
        add(onlyCarried, [one.files])
    }
    return content
  }

  const state = database.state()
  add(needed, [...state.items.values()].flatMap(basesOf))
  add(
    needed,
    heldItems(state).map(({ offer }) => offer.base),
  )
  add(needed, [...database.seen().values()].map(contentOf))
  const oldVersions: Tree[] = []
  for (const { at, skills, marks, files } of database.operations()) {
    const states = skills.flatMap(({ before, after }) => [before, after])
    const [trees, bases] = [states.map(contentOf), states.flatMap(({ record }) => basesOf(record))]
    for (const { after } of marks) if (after?.type === 'held') bases.push(after.offer.base)
    add(fromUpstream, bases)
    if (Date.parse(at) > cutoff) {
      add(needed, [...trees, ...bases])
      for (const hash of files.flatMap(({ before, after }) => [before, after]))
        needed.add(hash ?? '')
    } else for (const tree of trees) oldVersions.push(tree)
  }

  // A version with an edit in it is kept whole, so that it can still be restored.
  const inEdited = new Set<string>(onlyCarried)
  add(
    inEdited,
    oldVersions.filter((tree) =>
      tree.some((file) => hasContent(file) && !fromUpstream.has(file.hash)),
    ),
  )
  const old = [...sizes].filter(([hash]) => !needed.has(hash))
  const isReplaceable = (hash: string): boolean =>
    (fromUpstream.has(hash) || carried.has(hash)) && !inEdited.has(hash)
  return {
    expired: new Map(old.filter(([hash]) => isReplaceable(hash))),
    onlyCopies: new Map(old.filter(([hash]) => !isReplaceable(hash))),
    carried,
  }
}

function amountOf(contents: Contents): Amount {
  return { files: contents.size, bytes: contents.values().reduce((sum, size) => sum + size, 0) }
}
