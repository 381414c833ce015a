import { isDeepStrictEqual } from 'node:util'
import { hasNews, type ItemPlan } from '../../../../shared/plan.ts'
import type { Home } from '../../hermes/home.ts'
import type { EntryRecord, ItemRecord, State } from '../../store/records.ts'
import type { Decision } from '../decide.ts'
import type { EntryWork } from '../entry-work.ts'
import { assess } from './assess.ts'
import { Installation, type Prospect } from './installation.ts'

/** Says, for each entry that has news, how it will work once the plan is applied and its items allowed. */
export function withCompatibility(
  home: Home,
  state: State,
  work: readonly EntryWork[],
  secrets?: Prospect['secrets'],
): EntryWork[] {
  const changing = work.filter(
    ({ plan, record, isFollower }) =>
      record?.after &&
      !record.after.entry.target &&
      !isFollower &&
      (!record.before || hasNews(plan) || hasNewFault(record.before, record.after)),
  )
  if (changing.length === 0) return [...work]
  const decided = new Set(
    changing.flatMap(({ decisions }) =>
      decisions.flatMap(({ plan, change }) => [plan.key, change?.before.key]),
    ),
  )
  const names = new Set(changing.map(({ plan }) => plan.name))
  const untouched = state.items
    .values()
    .filter(({ entry, key }) => names.has(entry) && !decided.has(key))
  const prospect = {
    entries: changing.flatMap(({ record }) => record?.after ?? []),
    items: [
      ...untouched,
      ...changing.flatMap(({ decisions }) =>
        decisions.flatMap((one) => outcomeOf(one, state) ?? []),
      ),
    ],
    waiting: new Set(changing.flatMap(({ plan }) => leftWaiting(plan.items, state))),
    secrets,
  }
  const installation = new Installation(home, state).after(prospect)
  return work.map((one) => {
    if (!one.record?.after || !changing.includes(one)) return one
    const { plugin, items } = assess(one.record.after, installation)
    const decisions = one.decisions.map((decision) => {
      const compatibility = items.get(outcomeOf(decision, state)?.key ?? '')
      return compatibility ? { ...decision, plan: { ...decision.plan, compatibility } } : decision
    })
    return {
      ...one,
      decisions,
      plan: { ...one.plan, compatibility: plugin, items: decisions.map(({ plan }) => plan) },
    }
  })
}

/** Upstream may break the file of its hooks or servers, and change nothing else. */
function hasNewFault(before: EntryRecord, after: EntryRecord): boolean {
  return (after.findings?.needs ?? []).some(
    (need) =>
      (need.type === 'file' || need.type === 'unusable-server') &&
      !before.findings?.needs.some((old) => isDeepStrictEqual(old, need)),
  )
}

/** Where some items are added at once, those that are held back are missed at once too. */
function leftWaiting(items: readonly ItemPlan[], state: State): string[] {
  if (!items.some(({ action }) => action === 'add')) return []
  return items
    .filter(({ action, key }) => action === 'hold' && !state.items.has(key))
    .map(({ key }) => key)
}

function outcomeOf({ plan, change, held }: Decision, state: State): ItemRecord | null | undefined {
  if (held?.state === 'waiting') return held.offer
  return change ? change.after.record : state.items.get(plan.key)
}
