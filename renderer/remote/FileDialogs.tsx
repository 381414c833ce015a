import { useState, type ReactElement } from 'react'
import { useApp } from '../app/store.ts'
import { Button } from '../ui/controls.tsx'
import { Dialog } from '../ui/Dialog.tsx'
import { ProgressView } from '../ui/feedback.tsx'
import { TextInput } from '../ui/fields.tsx'
import { FormDialog } from '../ui/FormDialog.tsx'
import { closeFileDialogs, useFiles } from './files.ts'

export function FileDialogs(): ReactElement | null {
  const { transfer, question } = useFiles()
  if (question) return <PathDialog {...question} />
  if (!transfer) return null
  return (
    <Dialog
      title={transfer.title}
      onClose={closeFileDialogs}
      cancel={<Button onPress={closeFileDialogs}>Cancel</Button>}
    >
      <ProgressView progress={transfer.progress} />
    </Dialog>
  )
}

function PathDialog({
  label,
  answer,
}: {
  label: string
  answer: (path: string) => void
}): ReactElement {
  const userFolder = useApp((state) => state.session?.userFolder)
  const [typed, setTyped] = useState('')
  const path = typed.trim().replace(/^~(?=\/|$)/, () => userFolder ?? '~')
  return (
    <FormDialog
      title="Choose a path on the server"
      verb="Choose"
      canSubmit={path.startsWith('/')}
      onSubmit={() => answer(path)}
      onClose={closeFileDialogs}
    >
      <TextInput
        label={label}
        about="Its whole path there, which starts with / or ~."
        isCode
        autoFocus
        value={typed}
        onChange={setTyped}
      />
    </FormDialog>
  )
}
