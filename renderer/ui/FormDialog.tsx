import { useId, type ReactElement, type ReactNode } from 'react'
import { Form } from 'react-aria-components'
import { ActionResult, type ActionState } from './ActionResult.tsx'
import { Button } from './controls.tsx'
import { Dialog } from './Dialog.tsx'

interface FormDialogProps<T> {
  readonly title: string
  readonly subtitle?: string
  readonly size?: 'small' | 'medium'
  readonly isForApp?: boolean
  readonly verb: string
  readonly closeLabel?: string
  readonly canSubmit: boolean
  /** The call that submitting makes. Its problem is shown in place, so that nothing typed is lost. */
  readonly action?: ActionState<T>
  readonly renderAnswer?: (value: T) => ReactNode
  /** With edits, the button discards them. Escape closes the dialog, and keeps them. */
  readonly draft?: { readonly isEdited: boolean; readonly discard: () => void }
  readonly onSubmit: () => void
  readonly onClose: () => void
  readonly children: ReactNode
}

export function FormDialog<T>({
  verb,
  closeLabel = 'Cancel',
  canSubmit,
  action = {},
  renderAnswer,
  draft,
  onSubmit,
  children,
  ...dialog
}: FormDialogProps<T>): ReactElement {
  const id = useId()
  const { progress } = action
  return (
    <Dialog
      {...dialog}
      status={draft?.isEdited && 'Escape keeps this for later.'}
      cancel={
        <Button
          onPress={() => {
            draft?.discard()
            dialog.onClose()
          }}
        >
          {draft?.isEdited ? 'Discard' : closeLabel}
        </Button>
      }
      confirm={
        <Button
          variant="primary"
          type="submit"
          form={id}
          isDisabled={!canSubmit}
          isPending={progress !== undefined}
        >
          {verb}
        </Button>
      }
    >
      <Form
        id={id}
        className="stack"
        onSubmit={(event) => {
          event.preventDefault()
          if (canSubmit && !progress) onSubmit()
        }}
      >
        {children}
        <ActionResult action={action}>{renderAnswer}</ActionResult>
      </Form>
    </Dialog>
  )
}
