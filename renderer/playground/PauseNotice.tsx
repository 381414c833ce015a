import type { ReactElement } from 'react'
import { useQuery } from '../app/use-query.ts'
import { Notice } from '../ui/feedback.tsx'

export function PauseNotice(): ReactElement | null {
  const settings = useQuery('composer.settings', undefined)
  const until = settings?.ok && settings.value.pausedUntil
  if (!until) return null
  return (
    <Notice
      tone="caution"
      title={`Hermes goes by ranking alone until ${new Date(until).toLocaleTimeString([], { timeStyle: 'short' })}.`}
    >
      Three deadlines in a row were missed. Choose a quicker model or a longer deadline in Settings.
    </Notice>
  )
}
