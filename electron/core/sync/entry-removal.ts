// Works out what removing an entry would do, without changing a skill.
import { offersIn } from '../store/extensions.ts'
import { depart, letGo } from './departures.ts'
import { emptyPlan, withdrawals, withFollowing, type EntryWork } from './entry-work.ts'
import { decideShifted } from './followers.ts'
import { withdraw } from './offers/plan-offers.ts'
import type { PlanningContext } from './planner.ts'
import { namedItems } from './references/directory.ts'

/** Removes what the entry installed. An edited skill stays, and is the user's own from then on. */
export function planRemoval(
  name: string,
  { cache, state }: Pick<PlanningContext, 'cache' | 'state'>,
): EntryWork {
  const previous = state.entries.get(name)
  const { own = [], others = [] } = Object.groupBy(state.items.values(), ({ entry }) =>
    entry === name ? 'own' : 'others',
  )
  // Journal format 1 could record one folder under two spellings, and it is still the other's.
  const shared = new Set(cache.ignoresCase ? others.map(({ key }) => key.toLowerCase()) : [])
  const decisions = own.map((record) =>
    shared.has(record.key.toLowerCase()) ? letGo(record) : depart(cache, record, { forget: true }),
  )
  const offers = offersIn(state).filter(({ entry }) => entry === name)
  const { marks, plans: extensions } = withdraw(offers, state)
  return {
    plan: { ...emptyPlan(name, previous), items: decisions.map(({ plan }) => plan), extensions },
    decisions,
    marks: [...withdrawals(state, name, []), ...marks],
    record: { before: previous ?? null, after: null },
  }
}

/** The same, and the texts of other entries no longer lead to its items. */
export async function planRemovalFollowed(
  name: string,
  context: PlanningContext,
): Promise<EntryWork[]> {
  const { state } = context
  const removal = planRemoval(name, context)
  const gone = namedItems(state).filter(({ entry }) => entry === name)
  const { followers } = await decideShifted(
    [],
    new Map(gone.map(({ key }) => [key, null])),
    context,
  )
  return [removal, ...[...followers].map(([record, decisions]) => withFollowing(record, decisions))]
}
