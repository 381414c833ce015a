import { useState, type ReactElement } from 'react'
import { TextInput } from '../../ui/fields.tsx'
import { FormDialog } from '../../ui/FormDialog.tsx'
import { useProposedChange } from './propose-change.ts'

export function PasteDialog({ onClose }: { onClose: () => void }): ReactElement {
  const [text, setText] = useState('')
  const [name, setName] = useState('')
  const [action, proposeChange] = useProposedChange(onClose)
  return (
    <FormDialog
      size="medium"
      title="Add MCP servers from text"
      verb="Next…"
      canSubmit={text.trim() !== ''}
      action={action}
      onSubmit={() => void proposeChange({ type: 'paste', text, name: name.trim() })}
      onClose={onClose}
    >
      <TextInput
        label="A .mcp.json, or an mcp_servers: block"
        about="Any secret in it moves to Hermes' .env."
        isCode
        rows={11}
        autoFocus
        value={text}
        onChange={setText}
      />
      <TextInput label="Name" placeholder="As in the text" value={name} onChange={setName} />
    </FormDialog>
  )
}
