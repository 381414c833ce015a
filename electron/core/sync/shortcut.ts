// When neither an entry nor its commit has changed, there is nothing to read or translate.
import { locationOf, type Entry } from '../../../shared/sources.ts'
import { compareText } from '../../../shared/words.ts'
import { sha256 } from '../base/hash.ts'
import { ENTRY_KEYS } from '../config/parse.ts'
import type { Home } from '../hermes/home.ts'
import type { ItemRecord } from '../store/records.ts'
import { decideArrival, isEdited, type Decision } from './decide.ts'
import type { PlanningContext } from './planner.ts'

/** Names the code that translates; the build sets it. Code that is run from source has none. */
declare const CORE_DIGEST: string | undefined

/**
 * Covers all that a translation depends on, and what came of it. It is taken from what upstream
 * offered, so it matches the records only if every item was applied.
 */
export function fingerprint(
  home: Home,
  entry: Entry,
  commit: string,
  items: readonly ItemRecord[],
): string {
  const results = items
    .toSorted((a, b) => compareText(a.key, b.key))
    .map(({ key, base }) => [key, base])
  return sha256(
    JSON.stringify([
      typeof CORE_DIGEST === 'string' ? CORE_DIGEST : null,
      home.root,
      ENTRY_KEYS.map((key) => entry[key]),
      commit,
      results,
    ]),
  )
}

/** Compares the live skills with their bases. Undefined if the entry needs the full treatment. */
export async function decideWithoutSource(
  entry: Entry,
  records: readonly ItemRecord[],
  { cache, state, fetcher, task }: PlanningContext,
): Promise<Decision[] | undefined> {
  const { commit, fingerprint: expected } = state.entries.get(entry.name) ?? {}
  if (!commit || expected !== fingerprint(cache.home, entry, commit, records)) return undefined
  const location = locationOf(entry)
  if (location?.type !== 'git') return undefined
  if (!location.commit && (await fetcher.tipOf(location, task)) !== commit) return undefined

  const decisions: Decision[] = []
  for (const record of records) {
    const { base } = record
    const decision =
      base &&
      decideArrival(cache, { record: { ...record, base }, untranslated: [], notes: [] }, record)
    const isSettled = decision && !decision.change && (!isEdited(decision) || cache.repair(record))
    cache.retain()
    if (!isSettled) return undefined
    decisions.push(decision)
  }
  return decisions
}
