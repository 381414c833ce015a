import { CircleAlert } from 'lucide-react'
import { Component, type ReactNode } from 'react'
import { Button } from '../ui/controls.tsx'
import { EmptyState } from '../ui/feedback.tsx'
import { noteProblem } from '../ui/toasts.ts'
import { copyDiagnostics } from './commands.ts'

/** Without it, a bug in one view would leave the whole window blank. */
export class CrashGuard extends Component<{ children: ReactNode }, { hasFailed?: boolean }> {
  override state: { hasFailed?: boolean } = {}

  static getDerivedStateFromError(error: unknown): { hasFailed: boolean } {
    noteProblem(String(error))
    return { hasFailed: true }
  }

  override render(): ReactNode {
    if (!this.state.hasFailed) return this.props.children
    return (
      <EmptyState
        icon={CircleAlert}
        title="This screen has failed"
        action={
          <>
            <Button variant="primary" onPress={() => location.reload()}>
              Restart
            </Button>
            <Button onPress={() => void copyDiagnostics()}>Copy diagnostics</Button>
          </>
        }
      >
        Your skills are as they were. If it happens again, please report it with the diagnostics.
      </EmptyState>
    )
  }
}
