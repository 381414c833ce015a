import { Plus, X } from 'lucide-react'
import type { ReactElement } from 'react'
import type { McpVariable } from '../../../shared/mcp.ts'
import { isPasswordName, isSecretName } from '../../../shared/secret-names.ts'
import { Button, Checkbox } from '../../ui/controls.tsx'
import { TextInput } from '../../ui/fields.tsx'

export interface VariableRow extends McpVariable {
  /** What stood for its secret when the form opened. It follows the row through a rename. */
  readonly saved?: string
}

export function rowsOf(variables: readonly McpVariable[]): readonly VariableRow[] {
  return variables.map((one) => (one.isSecret ? { ...one, saved: one.value } : one))
}

export function variablesOf(rows: readonly VariableRow[]): McpVariable[] {
  return rows
    .filter(({ name, value }) => name || value)
    .map((row) => ({
      name: row.name,
      value: row.value || (row.saved ?? ''),
      isSecret: isTicked(row),
    }))
}

const isAlwaysSecret = (name: string): boolean => isSecretName(name) || isPasswordName(name)
/** Undefined leaves it to the engine, which can tell `USE_AUTH=no` from a key. */
const isTicked = ({ name, isSecret }: VariableRow): boolean | undefined =>
  isAlwaysSecret(name) ? isSecret || undefined : isSecret === true

interface VariableRowsProps {
  readonly noun: string
  readonly rows: readonly VariableRow[]
  readonly onChange: (rows: readonly VariableRow[]) => void
}

export function VariableRows({ noun, rows, onChange }: VariableRowsProps): ReactElement {
  return (
    <>
      {rows.map((row, index) => {
        const change = (part: Partial<VariableRow>): void =>
          onChange(rows.with(index, { ...row, ...part }))
        const isSecret = isTicked(row) !== false
        // Nothing is copied out of .env, so a value that stops being a secret is typed anew.
        const tick = (is: boolean): void =>
          change({ isSecret: is, value: !is && row.value === row.saved ? '' : row.value })
        return (
          <div className="mcp-variable" key={index}>
            <TextInput
              label={`${noun} ${index + 1}`}
              hidesLabel
              isCode
              placeholder={noun}
              value={row.name}
              onChange={(name) => change({ name })}
            />
            <TextInput
              label={`Value ${index + 1}`}
              hidesLabel
              isCode
              placeholder={
                row.saved === undefined
                  ? 'Value'
                  : isSecret
                    ? 'Stays as it is'
                    : 'Type it, or it stays a secret'
              }
              type={isSecret && !row.value.includes('${') ? 'password' : 'text'}
              value={row.value}
              onChange={(value) => change({ value })}
            />
            <Checkbox
              aria-label={`Value ${index + 1} is secret`}
              isSelected={isSecret}
              isDisabled={isAlwaysSecret(row.name)}
              onChange={tick}
            >
              Secret
            </Checkbox>
            <Button
              variant="quiet"
              icon={X}
              aria-label={`Remove ${row.name}`}
              onPress={() => onChange(rows.toSpliced(index, 1))}
            />
          </div>
        )
      })}
      <div className="cluster">
        <Button icon={Plus} onPress={() => onChange([...rows, { name: '', value: '' }])}>
          Add a {noun.toLowerCase()}
        </Button>
        <span className="muted">Secrets go to Hermes' .env, and the config only names them.</span>
      </div>
    </>
  )
}
