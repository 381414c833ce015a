import { isDeepStrictEqual } from 'node:util'
import {
  failuresOf,
  isAnswered,
  type ItemPlan,
  type Outcome,
  type Plan,
  type Question,
} from '../../../shared/plan.ts'
import { SatchelError } from '../base/errors.ts'
import type { Task } from '../base/task.ts'
import { encodeText } from '../base/text/encoding.ts'
import { sha256 } from '../base/tree.ts'
import { applyRetention } from '../history/retention.ts'
import { editedConfig, type PreparedPlan } from '../requests/make-plan.ts'
import { dropUnusedCaches } from '../requests/unused-caches.ts'
import { NO_CHANGES, type FileChange } from '../store/records.ts'
import { commit } from '../store/store.ts'
import type { Decision } from './decide.ts'
import type { EntryWork } from './planner.ts'
import { mergeAnswer } from './questions.ts'

export interface ApplyOptions extends Task {
  /** The ids of the plan's questions that the user said yes to. */
  readonly accept?: readonly string[]
}

/** Carries out a plan as one operation. Throws a `stale` error if its inputs have changed since. */
export async function applyPlan(
  prepared: PreparedPlan,
  { accept = [], ...task }: ApplyOptions = {},
): Promise<Outcome> {
  if (prepared.isDryRun) {
    throw new SatchelError(
      'bad-input',
      'A dry run cannot be applied.',
      'Make the plan without dryRun.',
    )
  }
  const isHeld = (question: Question): boolean => !isAnswered(question, accept)
  const questions = prepared.plan.entries.flatMap((entry) => entry.questions)
  const held = questions.filter(isHeld)
  const heldKeys = new Set(held.map(({ key }) => key))
  const going = prepared.work.filter(
    ({ plan, record }) =>
      record && !plan.questions.some((question) => !question.key && isHeld(question)),
  )
  const isIdle = going.length === 0 && prepared.work.length > 0
  if (isIdle) return { operation: null, held, missed: [] }

  const contents = new Map(prepared.contents)
  const files = configChange(prepared, going, contents)
  const committed = await commit(
    prepared.home,
    {
      ...NO_CHANGES,
      title: prepared.plan.title,
      revision: prepared.revision,
      // What is removed goes whole, since its entry goes with it.
      isDivisible: going.every(({ record }) => record?.after) || undefined,
      contents,
      repairs: prepared.repairs,
      files,
      skills: going
        .flatMap(({ decisions }) => decisions)
        .filter(({ plan }) => !heldKeys.has(plan.key))
        .map((decision) => asAnswered(decision, accept))
        .flatMap(({ change }) => change ?? []),
      marks: going.flatMap(({ marks = [], decisions }) => [
        ...marks,
        ...decisions
          .filter(({ plan }) => !heldKeys.has(plan.key))
          .flatMap((decision) => decision.marks ?? []),
      ]),
      entries: going.flatMap(({ record }) =>
        record && !isDeepStrictEqual(record.before, record.after) ? [record] : [],
      ),
      synced: going.filter(({ record }) => record?.after).map(({ plan }) => plan.name),
    },
    task,
  )
  await dropUnusedCaches(
    prepared.home,
    going.filter(({ record }) => !record?.after),
  )
  if (committed.operation !== null) await applyRetention(prepared.home)
  return { ...committed, held }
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
  const data = text === undefined ? undefined : encodeText({ ...config.decoded, text })
  if (data) contents.set(sha256(data), data)
  const after = data ? sha256(data) : config.hash
  return [{ path: config.path, before: config.hash, after, isConfig: true }]
}
