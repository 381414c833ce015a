import type { ReactElement, ReactNode } from 'react'
import type { Result } from '../../shared/problem.ts'
import type { Progress } from '../../shared/progress.ts'
import { ProblemNotice, ProgressView } from './feedback.tsx'

export interface ActionState<T> {
  readonly progress?: Progress
  readonly result?: Result<T>
}

export function reveal(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: 'nearest' })
}

/** The progress and then the answer of what the user started. Each scrolls into view as it appears. */
export function ActionResult<T>({
  action: { progress, result },
  children,
}: {
  action: ActionState<T>
  children?: (value: T) => ReactNode
}): ReactElement | null {
  const answer =
    result && (result.ok ? children?.(result.value) : <ProblemNotice problem={result.problem} />)
  if (!progress && !answer) return null
  return (
    <div key={progress ? 'progress' : 'answer'} className="stack action-result" ref={reveal}>
      {progress ? <ProgressView progress={progress} /> : answer}
    </div>
  )
}
