import type { ReactElement } from 'react'
import type { LockStatus } from '../../shared/lock.ts'
import { useQuery } from '../app/use-query.ts'
import { Button } from '../ui/controls.tsx'
import { Notice } from '../ui/feedback.tsx'
import { installLock } from './actions.ts'

export function DriftNotice({ drifts, driftCount, isInstallable }: LockStatus): ReactElement {
  return (
    <Notice
      tone="caution"
      title="This home differs from its lock."
      action={
        isInstallable && <Button onPress={() => void installLock()}>Install the lock…</Button>
      }
    >
      {drifts.map(({ message }) => (
        <div key={message}>{message}</div>
      ))}
      {driftCount > drifts.length && <div>And {driftCount - drifts.length} more.</div>}
    </Notice>
  )
}

/** It keeps quiet about edits, which are the user's own doing and are in Changes. */
export function LockBanner(): ReactElement | null {
  const status = useQuery('lock.status', undefined)
  return status?.ok && status.value.isInstallable ? <DriftNotice {...status.value} /> : null
}
