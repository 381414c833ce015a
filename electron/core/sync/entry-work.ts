import type { EntryPlan } from '../../../shared/plan.ts'
import { heldItems, type Mark } from '../store/marks.ts'
import type { Change, EntryRecord, State } from '../store/records.ts'
import type { Decision } from './decide.ts'

/** The plan for one entry, with the changes that carry it out. */
export interface EntryWork {
  readonly plan: EntryPlan
  readonly decisions: readonly Decision[]
  /** What waited for review and is no longer offered, and the offers of hooks and servers. */
  readonly marks?: readonly Change<Mark | null>[]
  /** Missing if the entry failed. */
  readonly record?: Change<EntryRecord | null>
  /** It is not synced: only its mentions of what the plan brings are put right. */
  readonly isFollower?: boolean
}

export function emptyPlan(name: string, previous?: EntryRecord): EntryPlan {
  const commit = previous?.commit ?? null
  return {
    name,
    commit,
    previousCommit: commit,
    items: [],
    extensions: [],
    notes: [],
    leftOut: [],
    questions: [],
    problems: [],
  }
}

/** `planned` is the entry's work so far, if it is part of the plan. */
export function withFollowing(
  record: EntryRecord,
  following: readonly Decision[],
  planned?: EntryWork,
): EntryWork {
  const keys = new Set(following.map(({ plan }) => plan.key))
  const decisions = [
    ...(planned?.decisions.filter(({ plan }) => !keys.has(plan.key)) ?? []),
    ...following,
  ]
  const { plan, ...rest } = planned ?? {
    plan: {
      ...emptyPlan(record.name, record),
      notes: ['Only its mentions of other plugins change.'],
    },
    record: { before: record, after: record },
    isFollower: true,
  }
  return {
    ...rest,
    decisions,
    plan: { ...plan, items: decisions.map((decision) => decision.plan) },
  }
}

/** Drops what is held for an entry and no longer needs to be. A revocation stands until it is lifted. */
export function withdrawals(
  state: State,
  entry: string,
  decisions: readonly Decision[],
): Change<Mark | null>[] {
  const staying = new Set(
    decisions.filter(({ held, plan }) => held || plan.problem).map(({ plan }) => plan.key),
  )
  return heldItems(state)
    .filter(({ offer, key, locked }) => offer.entry === entry && !staying.has(key) && !locked)
    .map((held) => ({ before: held, after: null }))
}
