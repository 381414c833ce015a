import type { McpChange } from '../../../shared/mcp.ts'
import { useAction, type Action } from '../../app/use-action.ts'
import { propose } from '../../proposal/store.ts'

/** Shows the edit of the config over a form, which stays open with its text until that is applied. */
export function useProposedChange(
  onApplied: () => void,
): [Action<'mcp.propose'>, (change: McpChange) => Promise<void>] {
  const action = useAction('mcp.propose')
  return [
    action,
    async (change) => {
      const result = await action.run({ change })
      if (!result?.ok) return
      await propose({
        title: result.value.title,
        verb: 'Save',
        doneMessage: 'Saved, and not started',
        make: async () => result,
        onApplied,
      })
    },
  ]
}
