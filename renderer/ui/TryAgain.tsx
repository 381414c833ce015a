import type { ReactElement } from 'react'
import type { Problem } from '../../shared/problem.ts'
import { Button } from './controls.tsx'

/** Shown only for a problem that may pass with nothing mended. */
export function TryAgain({
  problem,
  onPress,
}: {
  problem: Problem | undefined
  onPress: () => void
}): ReactElement | null {
  if (problem?.code !== 'disconnected' && problem?.code !== 'stale') return null
  return (
    <Button variant="primary" onPress={onPress}>
      Try again
    </Button>
  )
}
