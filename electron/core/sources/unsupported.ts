import type { LeftOut } from '../../../shared/sources.ts'
import { joinPath } from '../base/paths.ts'
import type { Fields } from '../base/text/json.ts'
import type { SourceFileSystem } from './file-system.ts'

const PARTS = [
  {
    field: 'hooks',
    file: 'hooks/hooks.json',
    what: 'Hooks',
    why: "They are programs that run on Claude Code's events, and Satchel does not turn them into Hermes hooks.",
  },
  {
    field: 'mcpServers',
    file: '.mcp.json',
    what: 'MCP servers',
    why: 'They are programs or services, not skills. Review and add them under Integrations, or with: satchel mcp offers',
  },
  {
    field: 'lspServers',
    file: '.lsp.json',
    what: 'LSP servers',
    why: "They configure Claude Code's code intelligence, which a skill cannot do.",
  },
  {
    field: 'outputStyles',
    file: 'output-styles',
    what: 'Output styles',
    why: "They replace Claude Code's system prompt, which a skill cannot do.",
  },
]

/** The parts of a plugin that have no counterpart among Hermes' skills. */
export function unsupportedParts(
  fileSystem: SourceFileSystem,
  root: string,
  definitions: readonly Fields[],
): LeftOut[] {
  return PARTS.filter(
    ({ field, file }) =>
      definitions.some((fields) => fields[field]) || fileSystem.has(joinPath(root, file)),
  ).map(({ what, why }) => ({ what, why }))
}
