import { useState, type ReactElement } from 'react'
import { joinCommand, splitCommand } from '../../../shared/command-line.ts'
import {
  holdsSecret,
  isFlag,
  replacedSecrets,
  valuesOf,
  type McpValue,
} from '../../../shared/mcp-values.ts'
import type { McpMarks, McpServer } from '../../../shared/mcp.ts'
import { Checkbox, Segments } from '../../ui/controls.tsx'
import { TextInput } from '../../ui/fields.tsx'
import { FormDialog } from '../../ui/FormDialog.tsx'
import { useProposedChange } from './propose-change.ts'
import { rowsOf, VariableRows, variablesOf } from './VariableRows.tsx'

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
  const [env, setEnv] = useState(rowsOf(server?.command ? server.variables : []))
  const [headers, setHeaders] = useState(rowsOf(server?.url ? server.variables : []))
  const [wordMarks, setWordMarks] = useState<McpMarks>({})
  const [urlMarks, setUrlMarks] = useState<McpMarks>({})
  const [action, proposeChange] = useProposedChange(onClose)
  const isStdio = transport === 'stdio'
  const [marks, setMarks] = isStdio ? [wordMarks, setWordMarks] : [urlMarks, setUrlMarks]
  const draft = {
    name: name.trim(),
    ...(isStdio
      ? { command: splitCommand(command) }
      : { url: url.trim(), usesSse: transport === 'sse' }),
    variables: variablesOf(isStdio ? env : headers),
    marks,
  }
  const replaced = server && replacedSecrets(server, draft)
  const isSecret = (place: string, text: string): boolean =>
    marks[place] ?? (holdsSecret(text) || replaced?.has(place) === true)
  const markable = wordsOf(command).filter(
    ({ place, text }) => isSecret(place, text) || (place !== 'command' && !isFlag(text)),
  )

  function changeCommand(next: string): void {
    setWordMarks(followWords(wordMarks, wordsOf(command), wordsOf(next)))
    setCommand(next)
  }

  function submit(): void {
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
          onChange={changeCommand}
        />
      ) : (
        <div className="mcp-url">
          <TextInput
            label="URL"
            isCode
            placeholder="https://example.com/mcp"
            value={url}
            onChange={setUrl}
          />
          <Checkbox
            aria-label="URL is secret"
            isSelected={isSecret('url', url)}
            onChange={(is) => setMarks({ url: is })}
          >
            Secret
          </Checkbox>
        </div>
      )}
      {isStdio && markable.length > 0 && (
        <fieldset className="cluster mcp-arguments" aria-label="Secret arguments">
          <span className="muted">Secret arguments</span>
          {markable.map(({ place, text }) => (
            <Checkbox
              key={place}
              isSelected={isSecret(place, text)}
              onChange={(is) => setMarks({ ...marks, [place]: is })}
            >
              <code className="truncate">{text}</code>
            </Checkbox>
          ))}
        </fieldset>
      )}
      <VariableRows
        noun={isStdio ? 'Variable' : 'Header'}
        rows={isStdio ? env : headers}
        onChange={isStdio ? setEnv : setHeaders}
      />
    </FormDialog>
  )
}

/** Keeps each mark on its word while the command is typed, and the words move. */
function followWords(marks: McpMarks, before: McpValue[], after: McpValue[]): McpMarks {
  if (before.length === after.length) return marks
  return Object.fromEntries(
    after.flatMap(({ place, text }) => {
      const mark = marks[before.find((word) => word.text === text)?.place ?? '']
      return mark === undefined ? [] : [[place, mark]]
    }),
  )
}

function wordsOf(command: string): McpValue[] {
  return valuesOf({ name: '', command: splitCommand(command), variables: [] })
}
