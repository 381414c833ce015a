import { ChevronDown } from 'lucide-react'
import { use, useEffect, useEffectEvent, type ReactElement, type ReactNode } from 'react'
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
      <NumberText />
    </Aria.NumberField>
  )
}

/** React Aria takes the number on blur, which never comes when a shortcut leaves the screen. */
function NumberText(): ReactElement {
  const state = use(Aria.NumberFieldStateContext)
  const commit = useEffectEvent(() => state?.commit())
  useEffect(() => () => commit(), [])
  return <Aria.Input className="input" />
}

interface SelectProps<T extends string> {
  readonly label: string
  readonly placeholder?: string
  readonly options: readonly (readonly [value: T, label: string])[]
  readonly value: T | undefined
  readonly onChange: (value: T) => void
}

export function Select<T extends string>({
  label,
  placeholder,
  options,
  value,
  onChange,
}: SelectProps<T>): ReactElement {
  return (
    <Aria.Select
      className="labelled"
      placeholder={placeholder}
      value={value ?? null}
      onChange={(key) => options.forEach(([option]) => option === key && onChange(option))}
    >
      <Aria.Label>{label}</Aria.Label>
      <Aria.Button className="input select">
        <Aria.SelectValue className="truncate spacer" />
        <ChevronDown />
      </Aria.Button>
      <Aria.Popover offset={4} className="menu">
        <Aria.ListBox>
          {options.map(([option, text]) => (
            <Aria.ListBoxItem key={option} id={option}>
              {text}
            </Aria.ListBoxItem>
          ))}
        </Aria.ListBox>
      </Aria.Popover>
    </Aria.Select>
  )
}

/** Fields side by side. */
export function FieldRow({ children }: { children: ReactNode }): ReactElement {
  return <div className="field-row">{children}</div>
}
