// When a sync brings or renames an item, the texts of other entries that mention it follow.
import { Fetcher } from '../sources/fetcher.ts'
import { sameRepositoryKey } from '../sources/reference.ts'
import { heldAt } from '../store/marks.ts'
import type { EntryRecord, State } from '../store/records.ts'
import { decideArrivals } from './arrivals.ts'
import type { Decision } from './decide.ts'
import { compareEntry, provenanceOf } from './entry-comparison.ts'
import { Admission } from './gate/admission.ts'
import { ItemTranslator, type TranslatorOptions } from './item-translator.ts'
import type { PlanningContext } from './planner.ts'
import { Directory, hermesName, namedItems } from './references/directory.ts'
import type { Destinations } from './shifts/relocation.ts'

interface Retranslated {
  readonly followers: Map<EntryRecord, Decision[]>
  readonly unread: string[]
}

/** It makes its own fetchers, which stay at the commits that were last synced. */
type FollowingContext = Omit<PlanningContext, 'fetcher'>

/**
 * Translates those entries again from the commit that they were last synced at, and gives the
 * decisions that change nothing else, by entry. `planned` are the entries of the plan, and
 * `translated` those of them whose texts are already right. `entering` are the names that it installs.
 */
export async function decideFollowers(
  directory: () => Directory,
  {
    planned,
    translated,
    entering,
  }: Record<'planned' | 'translated' | 'entering', ReadonlySet<string>>,
  context: PlanningContext,
): Promise<Map<EntryRecord, Decision[]>> {
  const { state, destinations } = context
  const items = namedItems(state)
  // A mention of one of these is the plan's concern also if the item goes.
  const own = new Set(items.filter(({ entry }) => planned.has(entry)).map(hermesName))
  own.delete(undefined)
  const stale = items.filter(
    (item) =>
      !translated.has(item.entry) &&
      item.findings?.needs?.some(
        (need) =>
          need.type === 'item' &&
          directory().isStale(need, item) &&
          (planned.has(item.entry) ||
            own.has(need.leadsTo) ||
            planned.has(directory().find(need, item)?.entry ?? '')),
      ),
  )
  const entries = [...new Set(stale.map(({ entry }) => entry))].flatMap(
    (name) => state.entries.get(name) ?? [],
  )
  if (entries.length === 0) return new Map()
  const names = { others: directory().items, entering: [...entering], destinations }
  return (await retranslateAll(entries, names, context)).followers
}

/**
 * The same for a change that the user makes to names and folders. `own` are the entries of those
 * items, as they will be. `unread` names the entries whose source cannot be read.
 */
export async function decideShifted(
  own: readonly EntryRecord[],
  destinations: Destinations,
  context: FollowingContext,
): Promise<Retranslated & { decisions: Decision[] }> {
  const { state } = context
  const items = namedItems(state, destinations)
  const directory = new Directory(items)
  const shifted = new Set(destinations.keys().flatMap((key) => [key, state.items.get(key)?.name]))
  const entries = new Map(own.map((record) => [record.name, record]))
  for (const item of items) {
    const record = !entries.has(item.entry) && state.entries.get(item.entry)
    const isStale = item.findings?.needs?.some(
      (need) =>
        need.type === 'item' &&
        need.leadsTo &&
        shifted.has(need.leadsTo) &&
        directory.isStale(need, item),
    )
    if (record && isStale) entries.set(item.entry, record)
  }
  const { followers, unread } = await retranslateAll(
    [...entries.values()],
    { destinations },
    context,
  )
  return { decisions: [...followers.values()].flat(), followers, unread }
}

async function retranslateAll(
  entries: readonly EntryRecord[],
  names: TranslatorOptions,
  context: FollowingContext,
): Promise<Retranslated> {
  const { cache, task, isDryRun } = context
  const [followers, unread]: [Map<EntryRecord, Decision[]>, string[]] = [new Map(), []]
  for (const group of Map.groupBy(entries, ({ commit, remote, downloads }) =>
    JSON.stringify([commit, remote?.commit, downloads]),
  ).values()) {
    await using fetcher = new Fetcher(cache.home, {
      temporary: isDryRun,
      skipCheckout: true,
      tipAt: (url) => lastCommit(group[0], url),
      downloads: group[0]?.downloads,
    })
    for (const record of group) {
      // An entry that cannot be read now is left as it is, and its compatibility says so.
      const decisions = await retranslate(record, names, { ...context, fetcher }).catch(
        () => undefined,
      )
      task.signal?.throwIfAborted()
      if (!decisions) unread.push(record.name)
      else if (decisions.length > 0) followers.set(record, decisions)
    }
  }
  return { followers, unread }
}

function lastCommit(record: EntryRecord | undefined, url: string): string | undefined {
  const isRemote =
    record?.remote && sameRepositoryKey(record.remote.address) === sameRepositoryKey(url)
  return (isRemote ? record.remote?.commit : record?.commit) ?? undefined
}

async function retranslate(
  previous: EntryRecord,
  names: TranslatorOptions,
  { cache, state, fetcher, task }: PlanningContext,
): Promise<Decision[]> {
  const { entry } = previous
  const records = [...state.items.values()].filter((record) => record.entry === entry.name)
  const comparison = await compareEntry(cache, fetcher, entry, previous, records, task)
  const selection = comparison.items.map((item) => ({
    entry: entry.name,
    item,
    record: comparison.matches.get(item),
    // The name that they made way for may be one that the plan is only about to install.
    moved: comparison.matches.get(item)?.findings?.moved,
    values: entry.options,
    isLeaving: () => false,
    provenance: provenanceOf(comparison, item.plugin.snapshot),
  }))
  const unselected = comparison.unselected.map((item) => ({ entry: entry.name, item }))
  const translator = new ItemTranslator(cache, state, selection, { ...names, unselected })
  // With no flag of this run: what it approves is not theirs.
  const decisions = await decideArrivals(
    cache,
    translator,
    selection,
    new Admission(cache, state, task),
    task,
  )
  return [...decisions.values()].flatMap((decision) => {
    if (decision.isRetranslation)
      return ['update', 'merge'].includes(decision.plan.action) ? decision : []
    return isHeldAgain(decision, state)
      ? { ...decision, plan: { ...decision.plan, action: 'unchanged' } }
      : []
  })
}

/** It goes on waiting, with the new names in it. */
function isHeldAgain({ held, marks = [] }: Decision, state: State): boolean {
  const before = held && heldAt(state, held.key)
  return (
    marks.length > 0 && before?.state === 'waiting' && before.sourceDigest === held?.sourceDigest
  )
}
