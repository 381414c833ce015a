// What Hermes has no place for.
import { readdirSync, statSync } from 'node:fs'
import path from 'node:path'
import type { Staying } from '../../../shared/move-in.ts'
import { someOf } from '../../../shared/words.ts'
import { attempt } from '../base/errors.ts'
import { asFields } from '../base/text/json.ts'
import { claudeConfigFolder } from '../sources/claude-code.ts'
import { codexHome } from '../sources/other-tools.ts'
import { withTilde, type Looking } from './finding.ts'

const INSTRUCTIONS = "Standing instructions are no skills. Copy what you need into Hermes' SOUL.md."

const FILES = Object.entries({
  'CLAUDE.md': INSTRUCTIONS,
  rules: INSTRUCTIONS,
  'output-styles': "They replace Claude Code's system prompt, which a skill cannot do.",
  workflows: "They are scripts for Claude Code's Workflow tool, which Hermes does not have.",
})

const SETTINGS = [
  ['hooks', 'Hooks', "Satchel runs only plugins' hooks. Put them in a plugin, and import that."],
  ['permissions', 'Permissions', "They name Claude Code's tools. Hermes has its own approvals."],
  ['env', 'Variables', "They are meant for Claude Code. Put those you need in Hermes' .env."],
  ['statusLine', 'The status line', "It is part of Claude Code's window."],
] as const

export function findStaying({ files }: Looking): Staying[] {
  const settings = withTilde(path.join(claudeConfigFolder(), 'settings.json'))
  const codex = codexHome()
  const ownFiles = [
    ...FILES.map(([name, why]) => ({ file: path.join(claudeConfigFolder(), name), why })),
    { file: path.join(codex, 'AGENTS.md'), why: INSTRUCTIONS },
    {
      file: path.join(codex, 'prompts'),
      why: "They are in Codex's own format. Those that you make into skills can come.",
    },
  ]
  const withCommands = files.projectFolders.filter((folder) =>
    ['agents', 'commands'].some((part) => hasContent(path.join(folder, '.claude', part))),
  )
  const config = path.join(codex, 'config.toml')
  const servers = codexServers(files.text(config))
  return [
    ...ownFiles
      .filter(({ file }) => hasContent(file))
      .map(({ file, why }) => ({ what: withTilde(file), why })),
    ...SETTINGS.filter(([key]) => Object.keys(asFields(files.settings[key])).length > 0).map(
      ([, what, why]) => ({ what: `${what} in ${settings}`, why }),
    ),
    ...withCommands.map((folder) => ({
      what: `The agents and commands of ${withTilde(folder)}`,
      why: "Only skills can stay with a project. To have them everywhere, import the project's .claude folder.",
    })),
    ...(servers.length > 0
      ? [
          {
            what: `Codex's MCP servers ${someOf(servers, 20)}`,
            why: `Satchel does not read the TOML of ${withTilde(config)}. Add them in Integrations, or with: satchel mcp add`,
          },
        ]
      : []),
  ]
}

function codexServers(config: string): string[] {
  const tables = config.matchAll(/^[ \t]*\[\s*mcp_servers\.(?:"([^"\n]+)"|'([^'\n]+)'|([\w-]+))/gm)
  return [...new Set(tables.map(([, double, single, bare = '']) => double ?? single ?? bare))]
}

function hasContent(file: string): boolean {
  const size = attempt(() => readdirSync(file).length) ?? attempt(() => statSync(file).size)
  return (size ?? 0) > 0
}
