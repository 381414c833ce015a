import { CircleAlert, CircleCheck, X } from 'lucide-react'
import type { ReactElement } from 'react'
import { Button } from './controls.tsx'
import { dismissToast, useToasts } from './toasts.ts'
import './toasts.css'

export function ToastStack(): ReactElement {
  const toast = useToasts((state) => state.toast)
  return (
    <output className="toasts">
      {toast && (
        <div className={toast.isProblem ? 'toast problem' : 'toast'}>
          {toast.isProblem ? <CircleAlert /> : <CircleCheck />}
          <div className="selectable">
            <strong>{toast.title}</strong>
            {toast.detail && <p className="muted">{toast.detail}</p>}
          </div>
          {toast.action && (
            <Button
              onPress={() => {
                dismissToast(toast)
                toast.action?.run()
              }}
            >
              {toast.action.label}
            </Button>
          )}
          <Button
            variant="quiet"
            icon={X}
            aria-label="Dismiss"
            onPress={() => dismissToast(toast)}
          />
        </div>
      )}
    </output>
  )
}
