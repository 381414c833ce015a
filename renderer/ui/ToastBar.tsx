import { CircleAlert, CircleCheck, X } from 'lucide-react'
import { useEffect, useState, type ReactElement } from 'react'
import type { Progress } from '../../shared/progress.ts'
import { count } from '../../shared/words.ts'
import { withShortPaths } from '../app/store.ts'
import { ConnectionBar } from '../remote/ConnectionBar.tsx'
import { Button } from './controls.tsx'
import { useDialogStack } from './dialog-stack.ts'
import { ProgressView } from './feedback.tsx'
import { dismissToasts, useToasts, type Toast } from './toasts.ts'
import './toasts.css'

const VISIBLE_MS = 12_000
const NOTICEABLE_MS = 500

/**
 * A row of the window, or of a dialog, so that it covers nothing. A toast shows in the dialog that
 * was on top when it came, for as long as that is open.
 */
export function ToastBar({
  dialog,
  isForApp,
}: {
  dialog?: HTMLElement
  isForApp?: boolean
}): ReactElement {
  const { toasts, progress, waiting } = useToasts()
  const open = useDialogStack((state) => state.open)
  const here = toasts.filter(({ raisedIn }) => open.find((one) => one === raisedIn) === dialog)
  return (
    <output className="toasts">
      {progress && open.at(-1) === dialog && <SlowWork progress={progress} waiting={waiting} />}
      {here.map((toast, index) => (
        <ToastView key={index} toast={toast} />
      ))}
      {open.at(-1) === dialog && !isForApp && <ConnectionBar />}
    </output>
  )
}

function SlowWork({
  progress,
  waiting,
}: {
  progress: Progress
  waiting: number
}): ReactElement | null {
  const [isSlow, setSlow] = useState(false)
  useEffect(() => {
    const timer = setTimeout(() => setSlow(true), NOTICEABLE_MS)
    return () => clearTimeout(timer)
  }, [])
  if (!isSlow) return null
  return (
    <div className="toast">
      <ProgressView progress={progress} />
      {waiting > 0 && <span className="muted">{count(waiting, 'more change')} to follow</span>}
    </div>
  )
}

const dismissToast = (toast: Toast): void => dismissToasts((other) => other === toast)

function ToastView({ toast }: { toast: Toast }): ReactElement {
  const { title, detail, isProblem, action } = toast
  const [element, setElement] = useState<HTMLElement | null>(null)
  useEffect(() => {
    if (toast.isProblem) return undefined
    const timer = setInterval(() => {
      if (!element?.matches(':hover, :focus-within')) dismissToast(toast)
    }, VISIBLE_MS)
    return () => clearInterval(timer)
  }, [toast, element])

  return (
    <div className={isProblem ? 'toast problem' : 'toast'} ref={setElement}>
      {isProblem ? <CircleAlert /> : <CircleCheck />}
      <div className="selectable">
        <strong>{withShortPaths(title)}</strong>
        {detail && <p className="muted">{detail}</p>}
      </div>
      {action && (
        <Button
          onPress={() => {
            dismissToast(toast)
            action.run()
          }}
        >
          {action.label}
        </Button>
      )}
      <Button variant="quiet" icon={X} aria-label="Dismiss" onPress={() => dismissToast(toast)} />
    </div>
  )
}
