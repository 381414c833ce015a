// Installing a lock: all of it, or nothing.
import path from 'node:path'
import type { Drift } from '../../../shared/lock.ts'
import type { PlanRequest, Question } from '../../../shared/plan.ts'
import type { Problem } from '../../../shared/problem.ts'
import type { Entry } from '../../../shared/sources.ts'
import { count } from '../../../shared/words.ts'
import { findDrift, unlockedEntries } from '../lock/drift.ts'
import { requireLock } from '../lock/file.ts'
import { lockDigest } from '../lock/format.ts'
import { isLockable, withoutCleared, type Lock } from '../lock/lock.ts'
import { heldItems } from '../store/marks.ts'
import type { State } from '../store/records.ts'
import { waitingIn } from '../sync/naming/claims.ts'
import type { PlanDraft } from '../sync/plan.ts'
import { planRemoval } from '../sync/entry-removal.ts'
import { emptyPlan, type EntryWork } from '../sync/entry-work.ts'
import { planEntries, type PlanningContext } from '../sync/planner.ts'
import { faultsOf } from './frozen-faults.ts'

/**
 * Plans those items of the entries that the lock has, found by their paths in the source. An item
 * whose name or folder is taken here gets another. An entry that the lock lacks is planned as usual.
 */
export function planLocked(
  entries: readonly Entry[],
  lock: Lock,
  context: PlanningContext,
): Promise<EntryWork[]> {
  return planEntries(entries, { ...context, frozen: lock })
}

export async function draftFrozen(
  request: PlanRequest & { type: 'frozen' },
  configured: readonly Entry[],
  configFile: string,
  context: PlanningContext,
): Promise<PlanDraft> {
  const { cache, state } = context
  const { lock: whole, path: file } = requireLock(configFile)
  const lock = withoutCleared(whole)
  const drifts = findDrift(cache.home, whole, configFile, { state, cache })
  const warnings = [
    ...configured
      .filter((entry) => !isLockable(entry))
      .map(
        ({ name }) => `${name} is for another agent, so it is not locked, and is left as it is.`,
      ),
    ...drifts.filter(({ entry }) => !entry).map(({ message }) => `${message} It stays.`),
  ]
  const draft = {
    title: `Install ${path.basename(file)}`,
    configEdit: {},
    warnings,
    isFrozen: true,
  }
  const obstacles = drifts.flatMap(obstacleIn)
  if (drifts.some(({ kind }) => kind === 'config'))
    return { ...draft, work: failed(obstacles, state) }

  const drifted = new Set(drifts.map(({ entry }) => entry))
  // Only its source tells what an item that is not installed answers to, and others may mention it.
  const lendsNames = (name: string): boolean =>
    drifted.size > 0 && !!lock.get(name)?.items.some(({ digest }) => !digest)
  const wanted = configured.filter(({ name }) => lock.has(name))
  const { due = [], settled = [] } = Object.groupBy(wanted, ({ name }) =>
    request.retranslate || drifted.has(name) || lendsNames(name) ? 'due' : 'settled',
  )
  const work = await planDue(
    due,
    unlockedEntries(cache.home, lock, configFile, state),
    lock,
    context,
  )
  const faults = work.flatMap((one) =>
    faultsOf(one, lock.get(one.plan.name), request, cache).map((problem): Obstacle => [
      one.plan.name,
      problem,
    ]),
  )
  if (obstacles.length + faults.length > 0)
    return { ...draft, work: failed([...obstacles, ...faults], state) }

  const waiting = work.flatMap(onlyWaiting)
  if (waiting.length > 0) {
    const warning =
      'Nothing of the lock is installed yet. Decide on what waits for review, and install it again.'
    return { ...draft, warnings: [...warnings, warning], work: waiting }
  }
  return {
    ...draft,
    work: [...withApproval(work, whole), ...settled.map(({ name }) => asItIs(name, lock, state))],
  }
}

async function planDue(
  due: readonly Entry[],
  unlocked: readonly string[],
  lock: Lock,
  context: PlanningContext,
): Promise<EntryWork[]> {
  const { state, gate } = context
  const names = new Set([...due.map(({ name }) => name), ...unlocked])
  const records = [...state.items.values()].filter(({ entry }) => names.has(entry))
  const going = [...records, ...heldItems(state).map(({ offer }) => offer)].filter(({ entry }) =>
    unlocked.includes(entry),
  )
  const work = await planLocked(due, lock, {
    ...context,
    gate: { ...gate, allowLocked: true },
    // Each of them gets its place from the lock, or goes.
    leaving: new Set([...records.map(({ key }) => key), ...[...names].map(waitingIn)]),
    destinations: new Map(going.map(({ key }) => [key, null])),
    retranslate: true,
  })
  return [
    ...work.filter(({ isFollower }) => !isFollower),
    ...unlocked.map((name) => planRemoval(name, context)),
  ]
}

type Obstacle = readonly [entry: string, problem: Problem]

function obstacleIn({ kind, entry = '', message }: Drift): Obstacle[] {
  if (kind === 'doubled')
    return [[entry, { code: 'in-the-way', message, hint: 'Rename or delete the other skill.' }]]
  const hint =
    'Take both files from one commit, or update the plugins (satchel sync) and lock them (satchel lock).'
  return kind === 'config' ? [[entry, { code: 'bad-config', message, hint }]] : []
}

function failed(obstacles: readonly Obstacle[], { entries }: State): EntryWork[] {
  return [...Map.groupBy(obstacles, ([entry]) => entry)].map(([name, own]) => ({
    plan: { ...emptyPlan(name, entries.get(name)), problems: own.map(([, problem]) => problem) },
    decisions: [],
  }))
}

/** What needs a decision of its own is put up for review, and no skill changes. */
function onlyWaiting({ plan, decisions, record }: EntryWork): EntryWork[] {
  const held = decisions.filter((decision) => decision.plan.action === 'hold')
  if (held.length === 0 || !record) return []
  const items = held.map((decision) => decision.plan)
  return [
    {
      plan: { ...plan, items, extensions: [], questions: [], addedTokens: undefined },
      decisions: held,
      record: { ...record, after: record.before ?? record.after },
    },
  ]
}

/** One question for all that would otherwise wait for review. */
function withApproval(work: readonly EntryWork[], lock: Lock): EntryWork[] {
  const unapproved = work.flatMap((one) =>
    one.decisions.flatMap(({ marks = [] }) =>
      marks.some(({ after }) => after?.type === 'ruling') ? one : [],
    ),
  )
  const digest = lockDigest(lock)
  const question: Question = {
    id: `lock:${digest}`,
    kind: 'lock',
    digest,
    message: `The lock ${digest.slice(0, 12)} brings ${count(unapproved.length, 'item')} that you have not approved.`,
  }
  return work.map((one) =>
    one === unapproved[0]
      ? { ...one, plan: { ...one.plan, questions: [question, ...one.plan.questions] } }
      : one,
  )
}

/** It is as the lock has it, so its source is not read. */
function asItIs(name: string, lock: Lock, { entries }: State): EntryWork {
  const record = entries.get(name) ?? null
  const items = (lock.get(name)?.items ?? [])
    .filter(({ digest }) => digest)
    .map(({ kind, key, name: own }) => ({
      action: 'unchanged' as const,
      kind,
      name: own,
      key,
      notes: [],
      files: [],
    }))
  return {
    plan: { ...emptyPlan(name, record ?? undefined), items },
    decisions: items.map((plan) => ({ plan })),
    record: { before: record, after: record },
    isFollower: true,
  }
}
