import { useState, type ReactElement } from 'react'
import type { McpPaste, McpPastedValue } from '../../../shared/mcp.ts'
import { Checkbox } from '../../ui/controls.tsx'
import { FormDialog } from '../../ui/FormDialog.tsx'
import { useProposedChange } from './propose-change.ts'

interface PastedValuesDialogProps {
  readonly paste: McpPaste
  readonly values: readonly McpPastedValue[]
  readonly onBack: () => void
  readonly onApplied: () => void
}

export function PastedValuesDialog({
  paste,
  values,
  onBack,
  onApplied,
}: PastedValuesDialogProps): ReactElement {
  const [secrets, setSecrets] = useState<readonly string[]>([])
  const [action, proposeChange] = useProposedChange(onApplied)
  return (
    <FormDialog
      size="medium"
      title="Which values are secrets?"
      subtitle="Secrets go to Hermes' .env. The rest is kept in the config and in History."
      verb="Next…"
      closeLabel="Back"
      canSubmit
      action={action}
      onSubmit={() => void proposeChange({ type: 'paste', ...paste, secrets })}
      onClose={onBack}
    >
      {[...Map.groupBy(values, ({ server }) => server)].map(([server, own]) => (
        <div className="labelled" key={server}>
          <span className="truncate">{server}</span>
          <ul className="card-list" aria-label={`Values of ${server}`}>
            {own.map((value, index) => {
              const id = `${server}/${value.place}`
              return (
                <ValueRow
                  key={index}
                  value={value}
                  isMarked={secrets.includes(id)}
                  onMark={(is) =>
                    setSecrets(is ? [...secrets, id] : secrets.filter((one) => one !== id))
                  }
                />
              )
            })}
          </ul>
        </div>
      ))}
    </FormDialog>
  )
}

interface ValueRowProps {
  readonly value: McpPastedValue
  readonly isMarked: boolean
  readonly onMark: (isMarked: boolean) => void
}

function ValueRow({ value, isMarked, onMark }: ValueRowProps): ReactElement {
  const { kind, place, shown, secret } = value
  const label = {
    url: 'URL',
    command: 'Program',
    argument: place.replace('arg', 'Argument '),
    variable: place,
    header: place,
  }[kind]
  return (
    <li className="card-row mcp-value">
      <span className="muted truncate" title={label}>
        {label}
      </span>
      <code className="selectable">{isMarked ? '••••••' : shown}</code>
      <Checkbox
        aria-label={`${label} is secret`}
        isSelected={isMarked || secret === 'all'}
        isIndeterminate={!isMarked && secret === 'part'}
        isDisabled={secret === 'all'}
        onChange={onMark}
      >
        Secret
      </Checkbox>
    </li>
  )
}
