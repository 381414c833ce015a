// The one way to change a home: recover, prepare, ask, apply, and again if the home moved meanwhile.
import type { Committed } from '../../../shared/plan.ts'
import { SatchelError } from '../base/errors.ts'
import type { Task } from '../base/task.ts'
import { withBundledFollowing } from '../changes/bundled/following.ts'
import { withExtensionsFollowing } from '../extensions/following.ts'
import { supplyPackages } from '../extensions/packages.ts'
import type { Home } from '../hermes/home.ts'
import { withLocksFollowing } from '../lock/following.ts'
import { readDatabase } from '../store/database.ts'
import { newlyGranted } from '../store/extensions.ts'
import { observeAheadOf } from '../store/observe.ts'
import { readRevision } from '../store/state.ts'
import { commit, recover } from '../store/store.ts'
import type { Transaction } from '../store/transaction.ts'
import { requireNotRefused } from '../sync/gate/refusals.ts'
import { isSameChange } from './consent.ts'
import {
  plain,
  type Answers,
  type PlanTransaction,
  type Prepare,
  type Prepared,
} from './prepared.ts'

export { recover }

/** In each round some Satchel gets through, so this many can start at once. */
const MAX_ROUNDS = 100
/** For a program that keeps writing to the very files that are to be replaced. */
const MAX_FRUITLESS_ROUNDS = 20

export interface RunOptions<View> extends Task {
  /** Prepares and asks, and writes nothing. */
  readonly dryRun?: boolean
  /** Gives the user's answers, or undefined for a no. Without it, the request is consent enough. */
  readonly ask?: (view: View) => Answers | undefined | Promise<Answers | undefined>
  /** What the user was shown earlier, and said. A change that differs from it is not made. */
  readonly agreed?: { readonly prepared: Prepared<View>; readonly answers: Answers }
  /**
   * Some skills were done, and the others were being edited. They get another round, as an operation
   * of its own, only for a caller that reports this one.
   */
  readonly onPartlyDone?: (result: RunResult<View>) => void
}

export interface RunResult<View> {
  readonly view: View
  /** Undefined if the user said no. */
  readonly answers?: Answers
  readonly transaction?: Transaction
  readonly outcome: Committed
}

/** If it throws, nothing was changed but what `onPartlyDone` was told of. */
export async function run<View>(
  home: Home,
  prepare: Prepare<View>,
  options: RunOptions<View> = {},
): Promise<RunResult<View>> {
  const { agreed, ask, dryRun, onPartlyDone } = options
  let earlier: Attempt<View> | undefined
  let fruitless = 0
  for (let round = 1; ; round += 1) {
    const prepared = (round === 1 && agreed?.prepared) || (await prepareNow(home, prepare, options))
    const isAsAgreed =
      earlier !== undefined &&
      isSameChange(earlier.result.transaction, prepared.transactionFor(earlier.answers))
    if (agreed && earlier && !isAsAgreed) return settled(earlier)
    const answers = isAsAgreed
      ? earlier?.answers
      : (agreed?.answers ?? (ask ? await ask(prepared.view) : []))

    const transaction = answers && prepared.transactionFor(answers)
    const outcome = { operation: null, missed: transaction?.missed ?? [] }
    const result = { view: prepared.view, answers, transaction, outcome }
    if (!answers || !transaction || dryRun) return result

    earlier = await attempt(home, { ...result, answers, transaction }, options)
    const isPartlyDone = earlier.result.outcome.operation !== null
    if (!earlier.isStale || (isPartlyDone && !onPartlyDone)) return earlier.result
    if (readRevision(home) === (earlier.result.outcome.operation ?? transaction.revision))
      fruitless += 1
    if (round === MAX_ROUNDS || fruitless === MAX_FRUITLESS_ROUNDS) return settled(earlier)
    if (!earlier.error) onPartlyDone?.(earlier.result)
    options.onProgress?.({ message: 'Something changed meanwhile; planning again' })
  }
}

/** For a change that the user asked for outright. */
export async function applyChange(
  home: Home,
  plan: PlanTransaction,
  task: Task = {},
): Promise<Committed> {
  return (await run(home, plain(plan), task)).outcome
}

/** The first half of {@link run}, for a change that is shown now and agreed to later. */
export async function prepareNow<View>(
  home: Home,
  prepare: Prepare<View>,
  { dryRun, ...task }: Task & { readonly dryRun?: boolean } = {},
): Promise<Prepared<View>> {
  if (!dryRun) await recover(home, task)
  // Before anything is read, so that a change which lands in the middle makes this one stale.
  const revision = readRevision(home)
  const { view, transactionFor } = await prepare()
  return {
    view,
    transactionFor(answers) {
      const transaction = transactionFor(answers)
      return transaction && { ...transaction, revision: Math.min(revision, transaction.revision) }
    },
  }
}

/** Applies exactly this transaction, or throws a `stale` error. */
export async function applyOnce(
  home: Home,
  planned: Transaction,
  task: Task = {},
): Promise<Committed> {
  await observeAheadOf(home, planned, task)
  const followed = withBundledFollowing(home, withExtensionsFollowing(home, planned))
  const { transaction, notices } = withLocksFollowing(home, followed)
  // Should a decision come in between, the store finds the revision changed.
  const [revision, marks] = readDatabase(home, (database) => [
    database.revision(),
    database.marks(),
  ])
  if (revision === transaction.revision) requireNotRefused(marks, transaction)
  const committed = await commit(home, transaction, task)
  await transaction.afterwards?.(committed)
  const granted = newlyGranted(transaction.marks)
  return {
    ...committed,
    ...(notices.length > 0 && { notices: [...(committed.notices ?? []), ...notices] }),
    missed: [...committed.missed, ...(await supplyPackages(home, granted, task))],
  }
}

interface Attempt<View> {
  readonly result: RunResult<View>
  readonly answers: Answers
  readonly isStale: boolean
  /** Set if nothing was done. */
  readonly error?: SatchelError
}

async function attempt<View>(
  home: Home,
  planned: RunResult<View> & { readonly answers: Answers; readonly transaction: Transaction },
  task: Task,
): Promise<Attempt<View>> {
  const { answers, transaction } = planned
  try {
    const outcome = await applyOnce(home, transaction, task)
    const isStale = outcome.missed.some(({ problem }) => problem.code === 'stale')
    return { result: { ...planned, outcome }, answers, isStale }
  } catch (error) {
    if (!(error instanceof SatchelError) || error.code !== 'stale') throw error
    return { result: planned, answers, isStale: true, error }
  }
}

function settled<View>({ result, error }: Attempt<View>): RunResult<View> {
  if (error) throw error
  return result
}
