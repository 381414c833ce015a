// What a plan comes to, once its questions are answered.
import { isDeepStrictEqual } from 'node:util'
import {
  failuresOf,
  isAnswered,
  type ItemPlan,
  type Outcome,
  type Plan,
  type Question,
} from '../../../shared/plan.ts'
import { sha256 } from '../base/hash.ts'
import { encodeText } from '../base/text/encoding.ts'
import { NO_CHANGES, type FileChange } from '../store/records.ts'
import type { Transaction } from '../store/transaction.ts'
import type { Decision } from './decide.ts'
import { withNamesKept } from './naming/taken.ts'
import { editedConfig, type PreparedPlan } from './plan.ts'
import type { EntryWork } from './entry-work.ts'
import { mergeAnswer } from './questions.ts'
import { withUsersCarried } from './shifts/users.ts'

/** The questions that got no yes. */
export function heldQuestions({ plan }: PreparedPlan, accept: readonly string[]): Question[] {
  return plan.entries
    .flatMap(({ questions }) => questions)
    .filter((one) => !isAnswered(one, accept))
}

/** The entries that neither failed nor wait for an answer. */
export function goingAhead({ work }: PreparedPlan, accept: readonly string[]): EntryWork[] {
  return work.filter(
    ({ plan, record }) =>
      record && plan.questions.every((one) => one.key || isAnswered(one, accept)),
  )
}

/** Undefined if no entry goes ahead. */
export function transactionOf(
  prepared: PreparedPlan,
  accept: readonly string[],
): Transaction | undefined {
  const going = goingAhead(prepared, accept)
  if (going.length === 0 && prepared.work.length > 0 && !prepared.withSettings) return undefined
  const heldKeys = new Set(heldQuestions(prepared, accept).map(({ key }) => key))
  const { isFrozen = false } = prepared.plan
  if (isFrozen && heldKeys.size > 0) return undefined
  const decisions = going
    .flatMap((work) => work.decisions)
    .filter(({ plan }) => !heldKeys.has(plan.key))
  const contents = new Map(prepared.contents)
  const transaction: Transaction = {
    ...NO_CHANGES,
    title: prepared.plan.title,
    revision: prepared.revision,
    // What is removed goes whole, since its entry goes with it.
    isDivisible: (!isFrozen && going.every(({ record }) => record?.after)) || undefined,
    isFrozen: isFrozen || undefined,
    files: configChange(prepared, going, contents),
    contents,
    repairs: prepared.repairs,
    skills: decisions.flatMap((decision) => asAnswered(decision, accept).change ?? []),
    marks: [...going, ...decisions].flatMap(({ marks = [] }) => marks),
    entries: going.flatMap(({ record }) =>
      record && !isDeepStrictEqual(record.before, record.after) ? [record] : [],
    ),
    synced: going
      .filter(({ record, isFollower }) => record?.after && !isFollower)
      .map(({ plan }) => plan.name),
    secrets: prepared.secrets,
  }
  const { home, state } = prepared
  const kept = going.flatMap(({ plan }) => plan.takenNames?.filter(({ isKept }) => isKept) ?? [])
  const modes = prepared.modes?.filter(({ entry }) => going.some(({ plan }) => plan.name === entry))
  const carried = withUsersCarried(home, state, transaction, undefined, modes)
  const settled = withNamesKept(home, state, carried, kept)
  return prepared.withSettings?.(settled) ?? settled
}

/** Adds to the plan who names the skills that it renames or removes, were all of it agreed to. */
export function withUsersShown(prepared: PreparedPlan): PreparedPlan {
  const { home, state, plan, work } = prepared
  const skills = work.flatMap(({ decisions }) => decisions.flatMap(({ change }) => change ?? []))
  const draft = {
    ...NO_CHANGES,
    title: plan.title,
    revision: state.revision,
    contents: new Map(),
    skills,
    entries: work.flatMap(({ record }) => record ?? []),
  }
  const { users = [], notes = [] } = withUsersCarried(home, state, draft, undefined, prepared.modes)
  return { ...prepared, plan: { ...plan, users, warnings: [...plan.warnings, ...notes] } }
}

/** The plan as it went: with the answers given, and each skill that was left as it was as failed. */
export function planAsApplied(
  { plan, work }: PreparedPlan,
  accept: readonly string[],
  outcome: Outcome,
): Plan {
  const failures = failuresOf(outcome)
  const entries = work.map((entry) => ({
    ...entry.plan,
    items: entry.decisions.map((decision): ItemPlan => {
      const { plan: item, change } = asAnswered(decision, accept)
      const problem = change && failures.get(change.before.key)
      return problem ? { ...item, action: 'fail', notes: [], files: [], problem } : item
    }),
  }))
  return { ...plan, entries }
}

function asAnswered(decision: Decision, accept: readonly string[]): Decision {
  return (accept.includes(mergeAnswer(decision.plan.key)) && decision.asEditedCopy) || decision
}

/** Only entries that go ahead are written. An untouched config is still checked for changes. */
function configChange(
  { config, configEdit }: PreparedPlan,
  going: readonly EntryWork[],
  contents: Map<string, Buffer>,
): FileChange[] {
  if (!config) return []
  const names = new Set(going.map(({ plan }) => plan.name))
  const text = editedConfig(config, {
    ...configEdit,
    put: configEdit.put?.filter(({ name }) => names.has(name)),
  })
  const data = text === undefined ? undefined : encodeText(text, config.encoding)
  if (data) contents.set(sha256(data), data)
  if (data && config.hash) contents.set(config.hash, encodeText(config.text, config.encoding))
  const after = data ? sha256(data) : config.hash
  return [{ path: config.path, before: config.hash, after, isConfig: true }]
}
