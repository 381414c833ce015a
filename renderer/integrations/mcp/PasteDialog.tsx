import { useState, type ReactElement } from 'react'
import type { McpPastedValue } from '../../../shared/mcp.ts'
import { useAction } from '../../app/use-action.ts'
import { useDraft } from '../../app/use-draft.ts'
import { TextInput } from '../../ui/fields.tsx'
import { FormDialog } from '../../ui/FormDialog.tsx'
import { PastedValuesDialog } from './PastedValuesDialog.tsx'

export function PasteDialog({ onClose }: { onClose: () => void }): ReactElement {
  const draft = useDraft('pasted servers', { text: '', name: '' }, { mayHoldSecrets: true })
  const { text, name } = draft.values
  const [values, setValues] = useState<readonly McpPastedValue[]>()
  const action = useAction('mcp.pastedValues')
  const paste = { text, name: name.trim() }

  async function read(): Promise<void> {
    const result = await action.run(paste)
    if (result?.ok) setValues(result.value)
  }

  if (values)
    return (
      <PastedValuesDialog
        paste={paste}
        values={values}
        onBack={() => setValues(undefined)}
        onApplied={() => {
          draft.discard()
          onClose()
        }}
      />
    )
  return (
    <FormDialog
      size="medium"
      title="Add MCP servers from text"
      verb="Next…"
      canSubmit={text.trim() !== ''}
      action={action}
      draft={draft}
      onSubmit={() => void read()}
      onClose={onClose}
    >
      <TextInput
        label="A .mcp.json, or an mcp_servers: block"
        about="Next you see its values, and choose which are secrets."
        isCode
        rows={11}
        autoFocus
        value={text}
        onChange={(typed) => draft.edit({ text: typed })}
      />
      <TextInput
        label="Name"
        placeholder="As in the text"
        value={name}
        onChange={(typed) => draft.edit({ name: typed })}
      />
    </FormDialog>
  )
}
