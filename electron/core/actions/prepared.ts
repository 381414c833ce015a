import type { Proposal } from '../../../shared/proposal.ts'
import type { Home } from '../hermes/home.ts'
import { describeTransaction } from '../store/describe.ts'
import type { Transaction } from '../store/transaction.ts'

/** The ids of the questions that the user said yes to. */
export type Answers = readonly string[]

/** A change that is worked out and not made yet. */
export interface Prepared<View> {
  /** What a person is shown. */
  readonly view: View
  /** Undefined if, with these answers, there is nothing to do. */
  readonly transactionFor: (answers: Answers) => Transaction | undefined
}

/** Works a change out from the home as it is now. The runner may call it again. */
export type Prepare<View> = () => Prepared<View> | Promise<Prepared<View>>

/** What a feature gives for a change that has no questions. */
export type PlanTransaction<T extends Transaction = Transaction> = () => T | Promise<T>

/** With the transaction itself as its view. */
export function plain<T extends Transaction>(plan: PlanTransaction<T>): Prepare<T> {
  return viewedAs((transaction) => transaction, plan)
}

/** With each file before and after as its view. */
export function asProposal(home: Home, plan: PlanTransaction): Prepare<Proposal> {
  return viewedAs((transaction) => describeTransaction(home, transaction), plan)
}

export function viewedAs<T extends Transaction, View>(
  viewOf: (transaction: T) => View,
  plan: PlanTransaction<T>,
): Prepare<View> {
  return async () => {
    const transaction = await plan()
    return { view: viewOf(transaction), transactionFor: () => transaction }
  }
}
