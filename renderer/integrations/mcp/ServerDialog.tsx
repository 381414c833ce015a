import { type ReactElement } from 'react'
import { joinCommand, splitCommand } from '../../../shared/command-line.ts'
import {
  holdsSecret,
  isFlag,
  replacedSecrets,
  valuesOf,
  type McpValue,
} from '../../../shared/mcp-values.ts'
import type { McpMarks, McpServer } from '../../../shared/mcp.ts'
import { useDraft } from '../../app/use-draft.ts'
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
const NO_MARKS: McpMarks = {}

export function ServerDialog({
  server,
  onClose,
}: {
  server?: McpServer
  onClose: () => void
}): ReactElement {
  const form = useDraft(
    `server ${server?.name ?? ''}`,
    {
      name: server?.name ?? '',
      transport: server?.transport ?? 'stdio',
      command: joinCommand(server?.command ?? []),
      url: server?.url ?? '',
      env: rowsOf(server?.command ? server.variables : []),
      headers: rowsOf(server?.url ? server.variables : []),
      wordMarks: NO_MARKS,
      urlMarks: NO_MARKS,
    },
    { mayHoldSecrets: true },
  )
  const { name, transport, command, url, env, headers, wordMarks, urlMarks } = form.values
  const [action, proposeChange] = useProposedChange(() => {
    form.discard()
    onClose()
  })
  const isStdio = transport === 'stdio'
  const marks = isStdio ? wordMarks : urlMarks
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
    form.edit({ command: next, wordMarks: followWords(wordMarks, wordsOf(command), wordsOf(next)) })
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
      draft={form}
      onSubmit={submit}
      onClose={onClose}
    >
      <TextInput
        label="Name"
        autoFocus
        value={name}
        onChange={(text) => form.edit({ name: text })}
      />
      <div className="cluster">
        <Segments
          label="Kind"
          options={TRANSPORTS}
          value={transport}
          onChange={(kind) => form.edit({ transport: kind })}
        />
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
            onChange={(text) => form.edit({ url: text })}
          />
          <Checkbox
            aria-label="URL is secret"
            isSelected={isSecret('url', url)}
            onChange={(is) => form.edit({ urlMarks: { url: is } })}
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
              onChange={(is) => form.edit({ wordMarks: { ...marks, [place]: is } })}
            >
              <code className="truncate">{text}</code>
            </Checkbox>
          ))}
        </fieldset>
      )}
      <VariableRows
        noun={isStdio ? 'Variable' : 'Header'}
        rows={isStdio ? env : headers}
        onChange={(rows) => form.edit(isStdio ? { env: rows } : { headers: rows })}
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
