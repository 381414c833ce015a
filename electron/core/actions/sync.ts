// Plans: syncing, importing, installing and removing.
import type { Committed, Outcome } from '../../../shared/plan.ts'
import { SatchelError } from '../base/errors.ts'
import type { Task } from '../base/task.ts'
import type { Home } from '../hermes/home.ts'
import { tendCaches } from '../requests/cache-upkeep.ts'
import { makePlan } from '../requests/make-plan.ts'
import { dropUnusedCaches } from '../requests/unused-caches.ts'
import type { Transaction } from '../store/transaction.ts'
import { goingAhead, heldQuestions, transactionOf } from '../sync/answering.ts'
import type { PreparedPlan } from '../sync/plan.ts'
import type { Answers, Prepare } from './prepared.ts'
import { applyRetention } from './prune.ts'
import { applyOnce, run } from './run.ts'

export interface ApplyOptions extends Task {
  /** The ids of the plan's questions that the user said yes to. */
  readonly accept?: Answers
}

export function fromPlan(plan: () => Promise<PreparedPlan>): Prepare<PreparedPlan> {
  return async () => {
    const view = await plan()
    return { view, transactionFor: (answers) => withHousekeeping(view, answers) }
  }
}

export function outcomeOf(prepared: PreparedPlan, answers: Answers, committed: Committed): Outcome {
  return { ...committed, held: heldQuestions(prepared, answers) }
}

/** Carries out a plan as one operation. Throws a `stale` error if its inputs have changed since. */
export async function applyPlan(
  prepared: PreparedPlan,
  { accept = [], ...task }: ApplyOptions = {},
): Promise<Outcome> {
  if (prepared.isDryRun)
    throw new SatchelError(
      'bad-input',
      'A dry run cannot be applied.',
      'Make the plan without dryRun.',
    )
  const transaction = withHousekeeping(prepared, accept)
  const committed = transaction && (await applyOnce(prepared.home, transaction, task))
  return outcomeOf(prepared, accept, committed ?? { operation: null, missed: [] })
}

/** The agent's wish for a skill. It waits for the user, whatever its source. */
export async function requestInstall(home: Home, reference: string): Promise<string> {
  const waitingIn = ({ plan }: PreparedPlan): string[] =>
    plan.entries
      .flatMap(({ items }) => items.filter(({ action }) => action === 'hold'))
      .map(({ name }) => name)
  const { view, answers } = await run(
    home,
    fromPlan(() => makePlan(home, { type: 'install', references: [reference], reviewAll: true })),
    { ask: (prepared) => (waitingIn(prepared).length > 0 ? [] : undefined) },
  )
  return answers
    ? `${waitingIn(view).join(', ')} now waits in Satchel's Review. It cannot be loaded until the user allows it.`
    : 'There is nothing new to review: the user has this skill, or has allowed it before and can install it in Satchel.'
}

function withHousekeeping(prepared: PreparedPlan, answers: Answers): Transaction | undefined {
  const { home } = prepared
  const transaction = transactionOf(prepared, answers)
  const afterwards = async ({ operation }: Committed): Promise<void> => {
    const removed = goingAhead(prepared, answers).filter(({ record }) => !record?.after)
    prepared.translations.save(removed.map(({ plan }) => plan.name))
    await dropUnusedCaches(home, removed)
    await tendCaches(home, operation !== null)
    if (operation !== null) await applyRetention(home)
  }
  return transaction && { ...transaction, afterwards }
}
