import { call } from '../api.ts'
import { showProblem, showToast } from '../ui/toasts.ts'
import { refresh } from './store.ts'

export const RELOAD_NOTE = 'A running Hermes sees it after /reload-skills or a restart.'

/** Says that something was done, and offers to take it back. */
export function announce(operation: number | null, title: string, detail?: string): void {
  refresh()
  const action = operation === null ? undefined : { label: 'Undo', run: () => void undo(operation) }
  showToast({ title, detail, action })
}

async function undo(operation: number): Promise<void> {
  const result = await call('history.undo', { operation })
  if (result.ok) announce(null, 'Undone', RELOAD_NOTE)
  else showProblem(result.problem)
}
