import { randomUUID } from 'node:crypto'
import type { Outcome, Plan } from '../../shared/plan.ts'
import type { ShownProposal } from '../../shared/proposal.ts'
import {
  asProposal,
  type Answers,
  type PlanTransaction,
  type Prepare,
  type Prepared,
} from '../core/actions/prepared.ts'
import { prepareNow, run, type RunResult } from '../core/actions/run.ts'
import { fromPlan, outcomeOf as outcomeOfPlan } from '../core/actions/sync.ts'
import { SatchelError } from '../core/base/errors.ts'
import type { Task } from '../core/base/task.ts'
import type { Home } from '../core/hermes/home.ts'
import type { Transaction } from '../core/store/transaction.ts'
import type { PreparedPlan } from '../core/sync/plan.ts'

interface Shown extends Pick<Prepared<unknown>, 'transactionFor'> {
  readonly id: string
  readonly apply: (answers: Answers, task: Task) => Promise<Outcome>
}

/** Holds the change that the page is showing. The page gets its view, and applies it by id. */
export class OnScreen {
  readonly #home: Home
  #shown?: Shown

  constructor(home: Home) {
    this.#home = home
  }

  /** `prepare` is called again, with the task of the apply, if the home has changed by then. */
  async show<View>(
    prepare: (task: Task) => Prepare<View>,
    task: Task,
    outcomeOf = ({ outcome }: RunResult<View>): Outcome => ({ ...outcome, held: [] }),
  ): Promise<{ id: string; view: View }> {
    const prepared = await prepareNow(this.#home, prepare(task), task)
    task.signal?.throwIfAborted()
    const id = randomUUID()
    this.#shown = {
      id,
      transactionFor: prepared.transactionFor,
      apply: async (answers, later) =>
        outcomeOf(
          await run(this.#home, prepare(later), { ...later, agreed: { prepared, answers } }),
        ),
    }
    return { id, view: prepared.view }
  }

  async showPlan(
    make: (task: Task) => Promise<PreparedPlan>,
    task: Task,
  ): Promise<{ id: string; plan: Plan }> {
    const { id, view } = await this.show(
      (now) => fromPlan(() => make(now)),
      task,
      ({ view: prepared, answers = [], outcome }) => outcomeOfPlan(prepared, answers, outcome),
    )
    return { id, plan: view.plan }
  }

  async propose(
    plan: (task: Task) => ReturnType<PlanTransaction>,
    task: Task,
  ): Promise<ShownProposal> {
    const { id, view } = await this.show((now) => asProposal(this.#home, () => plan(now)), task)
    return { id, ...view }
  }

  /** What `apply` would do. Undefined if that is nothing. */
  transactionOf(id: string, answers: Answers): Transaction | undefined {
    return this.#require(id).transactionFor(answers)
  }

  apply(id: string, answers: Answers, task: Task): Promise<Outcome> {
    const { apply } = this.#require(id)
    this.#shown = undefined
    return apply(answers, task)
  }

  #require(id: string): Shown {
    if (this.#shown?.id === id) return this.#shown
    throw new SatchelError('stale', 'This plan is out of date.', 'Make the plan again.')
  }
}
