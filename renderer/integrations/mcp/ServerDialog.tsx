import { Plus, X } from 'lucide-react'
import { useState, type ReactElement } from 'react'
import { joinCommand, splitCommand } from '../../../shared/command-line.ts'
import type { McpServer, McpVariable } from '../../../shared/mcp.ts'
import { isSecretName } from '../../../shared/secret-names.ts'
import { Button, Checkbox, Segments } from '../../ui/controls.tsx'
import { TextInput } from '../../ui/fields.tsx'
import { FormDialog } from '../../ui/FormDialog.tsx'
import { useProposedChange } from './propose-change.ts'

const TRANSPORTS = [
  ['stdio', 'A program'],
  ['http', 'A URL'],
  ['sse', 'A URL, with SSE'],
] as const

export function ServerDialog({
  server,
  onClose,
}: {
  server?: McpServer
  onClose: () => void
}): ReactElement {
  const [name, setName] = useState(server?.name ?? '')
  const [transport, setTransport] = useState(server?.transport ?? 'stdio')
  const [command, setCommand] = useState(joinCommand(server?.command ?? []))
  const [url, setUrl] = useState(server?.url ?? '')
  const [env, setEnv] = useState(server?.command ? server.variables : [])
  const [headers, setHeaders] = useState(server?.url ? server.variables : [])
  const [action, proposeChange] = useProposedChange(onClose)
  const isStdio = transport === 'stdio'

  function submit(): void {
    const draft = {
      name: name.trim(),
      ...(isStdio
        ? { command: splitCommand(command) }
        : { url: url.trim(), usesSse: transport === 'sse' }),
      variables: (isStdio ? env : headers).filter((one) => one.name || one.value),
    }
    void proposeChange(server ? { type: 'edit', name: server.name, draft } : { type: 'add', draft })
  }

  return (
    <FormDialog
      size="medium"
      title={server ? `Edit ${server.name}` : 'Add an MCP server'}
      verb="Next…"
      canSubmit={name.trim() !== '' && (isStdio ? command : url).trim() !== ''}
      action={action}
      onSubmit={submit}
      onClose={onClose}
    >
      <TextInput label="Name" autoFocus value={name} onChange={setName} />
      <div className="cluster">
        <Segments label="Kind" options={TRANSPORTS} value={transport} onChange={setTransport} />
      </div>
      {isStdio ? (
        <TextInput
          label="Command"
          isCode
          placeholder="npx -y @modelcontextprotocol/server-memory"
          about="No shell reads it. Put quotes around an argument with spaces."
          value={command}
          onChange={setCommand}
        />
      ) : (
        <TextInput
          label="URL"
          isCode
          placeholder="https://example.com/mcp"
          value={url}
          onChange={setUrl}
        />
      )}
      <Variables
        noun={isStdio ? 'Variable' : 'Header'}
        variables={isStdio ? env : headers}
        onChange={isStdio ? setEnv : setHeaders}
      />
    </FormDialog>
  )
}

interface VariablesProps {
  readonly noun: string
  readonly variables: readonly McpVariable[]
  readonly onChange: (variables: readonly McpVariable[]) => void
}

function Variables({ noun, variables, onChange }: VariablesProps): ReactElement {
  return (
    <>
      {variables.map((variable, index) => {
        const change = (part: Partial<McpVariable>): void =>
          onChange(variables.with(index, { ...variable, ...part }))
        const isAlwaysSecret = isSecretName(variable.name)
        const isSecret = isAlwaysSecret || variable.isSecret === true
        return (
          <div className="mcp-variable" key={index}>
            <TextInput
              label={`${noun} ${index + 1}`}
              hidesLabel
              isCode
              placeholder={noun}
              value={variable.name}
              onChange={(name) => change({ name })}
            />
            <TextInput
              label={`Value ${index + 1}`}
              hidesLabel
              isCode
              placeholder="Value"
              type={isSecret && !variable.value.includes('${') ? 'password' : 'text'}
              value={variable.value}
              onChange={(value) => change({ value })}
            />
            <Checkbox
              isSelected={isSecret}
              isDisabled={isAlwaysSecret}
              onChange={(is) => change({ isSecret: is })}
            >
              Secret
            </Checkbox>
            <Button
              variant="quiet"
              icon={X}
              aria-label={`Remove ${variable.name}`}
              onPress={() => onChange(variables.toSpliced(index, 1))}
            />
          </div>
        )
      })}
      <div className="cluster">
        <Button icon={Plus} onPress={() => onChange([...variables, { name: '', value: '' }])}>
          Add a {noun.toLowerCase()}
        </Button>
        <span className="muted">Secrets go to Hermes' .env, and the config only names them.</span>
      </div>
    </>
  )
}
