// Every change ends in a toast with an Undo, and an undo is a change again.
import { create } from 'zustand'
import type { Reversal } from '../../shared/history.ts'
import type { Input } from '../../shared/ipc.ts'
import type { Committed } from '../../shared/plan.ts'
import type { Result } from '../../shared/problem.ts'
import { someOf } from '../../shared/words.ts'
import { call } from '../api.ts'
import { refresh } from '../app/store.ts'
import { showProblem, showToast } from '../ui/toasts.ts'

export const RELOAD_NOTE = 'A running Hermes sees it after /reload-skills or a restart.'

/** History has them all. */
const MOST_NOTICES = 2

type Request = Input<'history.reverse'>['request']

/** An undo or a restore that waits for the user's yes. */
export const useReversal = create<{ readonly asking?: Reversal & { readonly request: Request } }>(
  () => ({}),
)

/** Says that something was done, and offers to take it back. */
export function announce(outcome: Committed, title: string, detail?: string): void {
  refresh()
  const { operation, missed, notices = [] } = outcome
  const undo =
    operation === null
      ? undefined
      : { label: 'Undo', run: () => void reverse({ type: 'undo', id: operation }) }
  const [first] = missed
  if (!first) {
    const details = [...notices.slice(0, MOST_NOTICES), detail].filter(Boolean)
    return showToast({ title, detail: details.join(' ') || undefined, action: undo })
  }
  const keys = someOf(
    missed.map(({ key }) => key),
    3,
  )
  const rest = operation === null ? '' : ' History shows what was done.'
  showProblem({
    ...first.problem,
    message: `${keys}: ${first.problem.message}`,
    hint: first.problem.hint + rest,
  })
}

/** True if it succeeded. */
export function announceResult(
  result: Result<Committed>,
  title: string,
  detail = RELOAD_NOTE,
): boolean {
  if (result.ok) announce(result.value, title, detail)
  else {
    refresh()
    showProblem(result.problem)
  }
  return result.ok
}

export async function reverse(request: Request, confirmed?: string): Promise<void> {
  const result = await call('history.reverse', { request, confirmed })
  const isAsking = result.ok && !result.value.outcome
  useReversal.setState({ asking: isAsking ? { ...result.value, request } : undefined })
  if (!result.ok) showProblem(result.problem)
  else if (result.value.outcome)
    announce(
      result.value.outcome,
      request.type === 'undo' ? 'Undone' : 'Restored',
      result.value.notes.join(' ') || RELOAD_NOTE,
    )
}
