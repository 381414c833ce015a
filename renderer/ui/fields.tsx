import type { ReactElement, ReactNode } from 'react'
import * as Aria from 'react-aria-components'
import './fields.css'

interface TextInputProps extends Omit<Aria.TextFieldProps, 'children' | 'className'> {
  readonly label: string
  /** For a field whose place says what it is. */
  readonly hidesLabel?: boolean
  readonly placeholder?: string
  readonly about?: ReactNode
  /** Makes it a text area. */
  readonly rows?: number
  readonly isCode?: boolean
}

export function TextInput({
  label,
  hidesLabel,
  placeholder,
  about,
  rows,
  isCode,
  ...props
}: TextInputProps): ReactElement {
  const input = { placeholder, className: isCode ? 'input code' : 'input', spellCheck: false }
  return (
    <Aria.TextField {...props} className="labelled" aria-label={hidesLabel ? label : undefined}>
      {!hidesLabel && <Aria.Label>{label}</Aria.Label>}
      {rows ? <Aria.TextArea {...input} rows={rows} /> : <Aria.Input {...input} />}
      {about && <Aria.Text slot="description">{about}</Aria.Text>}
    </Aria.TextField>
  )
}

interface NumberInputProps extends Omit<Aria.NumberFieldProps, 'children' | 'className'> {
  readonly label: string
}

export function NumberInput({ label, ...props }: NumberInputProps): ReactElement {
  return (
    <Aria.NumberField {...props} className="labelled">
      <Aria.Label>{label}</Aria.Label>
      <Aria.Input className="input" />
    </Aria.NumberField>
  )
}

/** Fields side by side. */
export function FieldRow({ children }: { children: ReactNode }): ReactElement {
  return <div className="field-row">{children}</div>
}
