import type { ReactElement, ReactNode } from 'react'
import type { LockStatus } from '../../shared/lock.ts'
import { revealHidden } from '../../shared/scan.ts'
import { count } from '../../shared/words.ts'
import { withShortPaths } from '../app/store.ts'
import { useQuery } from '../app/use-query.ts'
import { Button } from '../ui/controls.tsx'
import { Notice } from '../ui/feedback.tsx'
import { installLock } from './actions.ts'

export function DriftNotice({ drifts, driftCount, isInstallable }: LockStatus): ReactElement {
  return (
    <Differs isInstallable={isInstallable}>
      {drifts.map(({ message }) => (
        <div key={message}>{shown(message)}</div>
      ))}
      {driftCount > drifts.length && <div>{andMore(driftCount - drifts.length)}</div>}
    </Differs>
  )
}

/** It keeps quiet about edits, which are the user's own doing and are in Changes. */
export function LockBanner(): ReactElement | null {
  const status = useQuery('lock.status', undefined)
  if (!status?.ok || !status.value.isInstallable) return null
  const { drifts, driftCount } = status.value
  return (
    <Differs isInstallable>
      {shown(drifts[0]?.message ?? '')}
      {driftCount > 1 && ` ${andMore(driftCount - 1)}`}
    </Differs>
  )
}

function Differs({
  isInstallable,
  children,
}: {
  isInstallable: boolean
  children: ReactNode
}): ReactElement {
  return (
    <Notice
      tone="caution"
      title="This home differs from its lock."
      action={
        isInstallable && <Button onPress={() => void installLock()}>Install the lock…</Button>
      }
    >
      {children}
    </Notice>
  )
}

function andMore(amount: number): string {
  return `And ${count(amount, 'other difference')}.`
}

/** A lock may be a stranger's. */
function shown(message: string): string {
  return revealHidden(withShortPaths(message))
}
