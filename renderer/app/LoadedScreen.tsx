import { CircleAlert } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Result } from '../../shared/problem.ts'
import { Button } from '../ui/controls.tsx'
import { EmptyState, ProgressView } from '../ui/feedback.tsx'
import { refresh } from './store.ts'

interface LoadedScreenProps<T> {
  readonly result: Result<T> | undefined
  /** Shown only if the wait is long enough to notice. */
  readonly waiting: string
  readonly children: (value: T) => ReactNode
}

/** A screen that depends on one call: its wait, its failure, or its content. */
export function LoadedScreen<T>({ result, waiting, children }: LoadedScreenProps<T>): ReactNode {
  if (result?.ok) return children(result.value)
  if (!result)
    return (
      <div className="waiting">
        <ProgressView progress={{ message: waiting }} />
      </div>
    )
  const { message, hint } = result.problem
  return (
    <div className="failed selectable" role="alert">
      <EmptyState
        icon={CircleAlert}
        title={`${waiting} failed`}
        action={<Button onPress={refresh}>Try again</Button>}
      >
        {message} {hint}
      </EmptyState>
    </div>
  )
}
