// Server definitions as people copy them from a README, another client or `awnode mcp-config`.
import { SatchelError } from '../../base/errors.ts'
import {
  asFields,
  isFields,
  parseExactJson,
  parseFields,
  type Fields,
} from '../../base/text/json.ts'
import { parseAnyMapping } from '../../base/text/yaml.ts'

const HOLDERS = ['mcpServers', 'mcp_servers', 'servers']
const SIGNS = ['command', 'url', 'serverUrl', 'httpUrl']

/** By name. A lone definition gets `name`. */
export function parseServers(pasted: string, name?: string): [name: string, definition: unknown][] {
  const text = pasted.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n')
  const found = readings(/^```\w*\n([^]*?)^```/m.exec(text)?.[1] ?? text)
    .map(serversIn)
    .find((servers) => servers.length > 0)
  // The text is never quoted, since it may hold a key.
  const refuse = (message: string, hint: string): SatchelError =>
    new SatchelError('bad-input', message, hint)
  if (!found)
    throw refuse(
      'This is neither valid JSON nor valid YAML with an MCP server in it.',
      'Give a whole .mcp.json, or a block that starts with mcp_servers:',
    )
  if (name && found.length > 1)
    throw refuse(`One name cannot serve for ${found.length} servers.`, 'Leave the name out.')
  if (!name && found[0]?.[0] === '') throw refuse('This server has no name.', 'Give it one.')
  return found.map(([own, definition]) => [name || own, definition])
}

export function serversIn(fields: Fields): [name: string, definition: unknown][] {
  const isServer = (value: unknown): boolean =>
    SIGNS.some((key) => typeof asFields(value)[key] === 'string')
  const holder = [fields, asFields(fields.mcp)]
    .flatMap((outer) => HOLDERS.map((key) => outer[key]))
    .find((value) => isFields(value) && !isServer(value))
  if (holder) return Object.entries(holder)
  return isServer(fields)
    ? [['', fields]]
    : Object.entries(fields).filter(([, value]) => isServer(value))
}

/** Strictest first. The later ones cut the prose around a block, or close a fragment. */
function readings(text: string): Fields[] {
  const json = /^\{[^]*?^\}/m.exec(text)?.[0] ?? /^\{.*\}/m.exec(text)?.[0] ?? ''
  const block = /^mcp_servers:.*(?:\n(?:[ #].*)?$)*/m.exec(text)?.[0] ?? ''
  const fragment = `{${text.replace(/,\s*$/, '')}}`
  const bare = text.replace(/^\s*\/\/.*$/gm, '')
  return [
    ...[text, json, fragment]
      .filter((candidate) => Object.keys(parseFields(candidate)).length > 0)
      .map((candidate) => asFields(parseExactJson(candidate))),
    ...[block, bare].map((yaml) => parseAnyMapping(yaml, true) ?? {}),
  ]
}
