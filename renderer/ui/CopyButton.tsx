import { Copy } from 'lucide-react'
import type { ReactElement } from 'react'
import { call } from '../api.ts'
import { Button } from './controls.tsx'
import { showToast } from './toasts.ts'

export async function copyText(text: string, what = 'Copied'): Promise<void> {
  await call('app.copy', { text })
  showToast({ title: what })
}

export function CopyButton({ text }: { text: string }): ReactElement {
  return (
    <Button icon={Copy} onPress={() => void copyText(text)}>
      Copy
    </Button>
  )
}
