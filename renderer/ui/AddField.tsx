import { type ReactElement } from 'react'
import { Form, Input, TextField } from 'react-aria-components'
import { useDraft } from '../app/use-draft.ts'
import { Button } from './controls.tsx'

interface AddFieldProps {
  readonly label: string
  readonly placeholder: string
  readonly verb: string
  readonly isDisabled?: boolean
  readonly autoFocus?: boolean
  /** The text stays in the field unless this gives true. */
  readonly onAdd: (text: string) => Promise<boolean>
}

export function AddField({
  label,
  placeholder,
  verb,
  isDisabled,
  autoFocus,
  onAdd,
}: AddFieldProps): ReactElement {
  const {
    values: { text },
    edit,
    discard,
  } = useDraft(verb, { text: '' })
  return (
    <Form
      className="cluster"
      onSubmit={(event) => {
        event.preventDefault()
        void onAdd(text.trim()).then((isAdded) => isAdded && discard())
      }}
    >
      <TextField
        className="field"
        aria-label={label}
        value={text}
        onChange={(typed) => edit({ text: typed })}
        autoFocus={autoFocus}
      >
        <Input placeholder={placeholder} />
      </TextField>
      <Button type="submit" isDisabled={isDisabled || text.trim() === ''}>
        {verb}
      </Button>
    </Form>
  )
}
