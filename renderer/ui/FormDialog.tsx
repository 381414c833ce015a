import { useId, type ReactElement, type ReactNode } from 'react'
import { Form } from 'react-aria-components'
import type { Result } from '../../shared/problem.ts'
import type { Progress } from '../../shared/progress.ts'
import { Button } from './controls.tsx'
import { Dialog } from './Dialog.tsx'
import { ProblemNotice, ProgressView } from './feedback.tsx'

interface FormDialogProps {
  readonly title: string
  readonly subtitle?: string
  readonly size?: 'small' | 'medium'
  readonly verb: string
  readonly closeLabel?: string
  readonly canSubmit: boolean
  /** The call that submitting makes. Its problem is shown in place, so that nothing typed is lost. */
  readonly action?: { readonly progress?: Progress; readonly result?: Result<unknown> }
  /** With edits, the button discards them. Escape closes the dialog, and keeps them. */
  readonly draft?: { readonly isEdited: boolean; readonly discard: () => void }
  readonly onSubmit: () => void
  readonly onClose: () => void
  readonly children: ReactNode
}

export function FormDialog({
  verb,
  closeLabel = 'Cancel',
  canSubmit,
  action = {},
  draft,
  onSubmit,
  children,
  ...dialog
}: FormDialogProps): ReactElement {
  const id = useId()
  const { progress, result } = action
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
        {progress && <ProgressView progress={progress} />}
        {result?.ok === false && <ProblemNotice problem={result.problem} />}
      </Form>
    </Dialog>
  )
}
