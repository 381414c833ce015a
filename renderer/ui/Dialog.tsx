import { Server } from 'lucide-react'
import { useState, type ReactElement, type ReactNode } from 'react'
import * as Aria from 'react-aria-components'
import { useRemote } from '../app/store.ts'
import { useStacked } from './dialog-stack.ts'
import { ToastBar } from './ToastBar.tsx'
import './dialog.css'

interface DialogProps {
  readonly title: string
  readonly subtitle?: ReactNode
  readonly size?: 'small' | 'medium' | 'full'
  /** It is not about the open home, and so does not name that one's server. */
  readonly isForApp?: boolean
  /** Called on Escape. Leave it out while the work cannot be interrupted. */
  readonly onClose?: () => void
  readonly status?: ReactNode
  /** A control between the status and the buttons. */
  readonly option?: ReactNode
  readonly cancel?: ReactNode
  readonly confirm?: ReactNode
  readonly children: ReactNode
}

export function Dialog({
  title,
  subtitle,
  size = 'small',
  isForApp,
  onClose,
  status,
  option,
  cancel,
  confirm,
  children,
}: DialogProps): ReactElement {
  const [element, setElement] = useState<HTMLElement | null>(null)
  useStacked(element)
  const remote = useRemote()
  return (
    <Aria.ModalOverlay
      className="scrim"
      isOpen
      isKeyboardDismissDisabled={!onClose}
      onOpenChange={onClose}
    >
      <Aria.Modal className={`modal ${size}`}>
        <Aria.Dialog className="dialog" ref={setElement}>
          <header>
            {remote && !isForApp && (
              <span className="dialog-host muted" title={remote.address}>
                <Server />
                <span className="truncate">{remote.machine}</span>
              </span>
            )}
            <Aria.Heading slot="title" className="truncate">
              {title}
            </Aria.Heading>
            {subtitle && <p className="muted truncate">{subtitle}</p>}
          </header>
          <div className="dialog-body">{children}</div>
          {element && <ToastBar dialog={element} isForApp={isForApp} />}
          <footer>
            <span className="muted truncate spacer">{status}</span>
            {option}
            {window.satchel.platform === 'win32' ? (
              <>
                {confirm}
                {cancel}
              </>
            ) : (
              <>
                {cancel}
                {confirm}
              </>
            )}
          </footer>
        </Aria.Dialog>
      </Aria.Modal>
    </Aria.ModalOverlay>
  )
}
