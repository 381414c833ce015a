import { isFields, type Fields } from '../../base/text/json.ts'

/** hermetic's map. Null marks a tool that is dropped without a warning. */
const TOOLSETS = new Map<string, string | null>([
  ['Read', 'file'],
  ['Grep', 'file'],
  ['Glob', 'file'],
  ['Edit', 'file'],
  ['Write', 'file'],
  ['NotebookEdit', 'file'],
  ['Bash', 'terminal'],
  ['WebFetch', 'web'],
  ['WebSearch', 'web'],
  ['Task', null],
  ['Agent', null],
])

const EVERY_TOOLSET = ['file', 'terminal', 'web']
const FALLBACK = ['file', 'web']

export interface AgentTools {
  readonly toolsets: readonly string[]
  readonly unmapped: readonly string[]
  /** The tools as the agent's author wrote them. Undefined means every tool. */
  readonly allowed?: readonly string[]
  readonly disallowed: readonly string[]
}

export function agentTools(fields: Fields): AgentTools {
  const listed = parseTools(fields.tools)
  const allowed = listed?.includes('*') ? undefined : listed
  const disallowed = parseTools(fields.disallowedTools) ?? []
  const tools = (allowed ?? [...TOOLSETS.keys()])
    .filter((tool) => !disallowed.includes(tool))
    .map((tool) => tool.replace(/\(.*$/s, ''))
  const mapped = [...new Set(tools.flatMap((tool) => TOOLSETS.get(tool) ?? []))]
  return {
    toolsets:
      allowed === undefined
        ? EVERY_TOOLSET.filter((toolset) => mapped.includes(toolset))
        : mapped.length === 0 && tools.length > 0
          ? FALLBACK
          : mapped,
    unmapped: [...new Set(tools.filter((tool) => !TOOLSETS.has(tool)))],
    allowed,
    disallowed,
  }
}

/** Reads a list, a map of switches, or words apart by commas or spaces, such as `Bash(git add:*)`. */
function parseTools(value: unknown): string[] | undefined {
  if (value === undefined || value === null || value === '') return undefined
  if (isFields(value)) return Object.keys(value).filter((tool) => value[tool])
  const text = [value]
    .flat()
    .filter((tool) => typeof tool === 'string')
    .join(',')
  if (/^\s*all( tools)?\s*$/i.test(text)) return undefined
  return text.match(/[^\s,[\]"'()]+(?:\([^()\n]*\))?/g)?.filter((tool) => tool !== '-') ?? []
}
