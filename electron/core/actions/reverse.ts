// Undoing an entry of History, and restoring one skill.
import type { Reversal, ReversalRequest } from '../../../shared/history.ts'
import type { Committed } from '../../../shared/plan.ts'
import type { Task } from '../base/task.ts'
import type { Home } from '../hermes/home.ts'
import { keepForShowing, planReversal } from '../history/reversal.ts'
import { observe } from '../store/observe.ts'
import type { Answers, Prepared } from './prepared.ts'
import { run, type RunResult } from './run.ts'

export interface ReverseOptions extends Task {
  readonly dryRun?: boolean
  /** Asked only when later changes are in the way. */
  readonly mayReplace: (reversal: Reversal) => boolean | Promise<boolean>
}

export function runReversal(
  home: Home,
  request: ReversalRequest,
  { mayReplace, ...options }: ReverseOptions,
): Promise<RunResult<Reversal>> {
  // "The last operation" is the one that was last when the user asked, whatever lands meanwhile.
  let meant = request
  const prepare = async (): Promise<Prepared<Reversal>> => {
    await observe(home, options)
    const { transaction, ...view } = planReversal(home, meant)
    if (meant.type === 'undo') meant = { type: 'undo', id: transaction.undoes }
    if (view.inTheWay.length > 0 && !options.dryRun) keepForShowing(home, transaction)
    return { view, transactionFor: () => ({ ...transaction, notes: view.notes }) }
  }
  const ask = async (view: Reversal): Promise<Answers | undefined> =>
    view.inTheWay.length === 0 || (await mayReplace(view)) ? [] : undefined
  return run(home, prepare, { ...options, ask })
}

/** Applies it, unless later changes are in the way and `confirmed` is not the digest that showed them. */
export async function reverse(
  home: Home,
  request: ReversalRequest,
  confirmed?: string,
): Promise<Reversal & { outcome?: Committed }> {
  const mayReplace = ({ digest }: Reversal): boolean => digest === confirmed
  const { view, answers, outcome } = await runReversal(home, request, { mayReplace })
  return { ...view, outcome: answers && outcome }
}
