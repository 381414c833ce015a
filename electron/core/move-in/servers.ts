// The MCP servers of Claude Code and Claude Desktop.
import { existsSync } from 'node:fs'
import { homedir } from 'node:os'
import path from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { toProblem } from '../base/errors.ts'
import { asFields, asTextList, type Fields } from '../base/text/json.ts'
import { hermesVariables } from '../hermes/config.ts'
import {
  draftOf,
  fromForeign,
  mapTexts,
  targetOf,
  withoutDefaults,
  withVariables,
} from '../hermes/mcp-definition.ts'
import { nameInTools } from '../interop/mcp/changes.ts'
import { withSecretsHidden } from '../interop/mcp/pasted-servers.ts'
import { readDefinitions } from '../interop/mcp/servers.ts'
import { claudeConfigFolder, claudeStateFile } from '../sources/claude-code.ts'
import type { AgentFiles } from './agent-files.ts'
import { withTilde, type Finding, type Looking } from './finding.ts'

/** In Claude Code's folder. Many guides say to put servers there. */
const UNREAD_FILES = ['settings.json', 'mcp.json', '.mcp.json']

interface Declared {
  readonly name: string
  readonly given: unknown
  /** What tells it from another of its name. */
  readonly owner: string
  readonly project?: string
  /** Why it does not come unasked. */
  readonly reservation?: string
}

export function findServers({ home, files }: Looking): Finding[] {
  const declared = declaredServers(files)
  if (declared.length === 0) return []
  const variables = hermesVariables(home)
  const connectionOf = (definition: Fields): unknown => {
    const { variables: pairs, ...rest } = draftOf('', withVariables(definition, variables))
    return { ...rest, pairs: new Map(pairs.map(({ name, value }) => [name, value])) }
  }
  const inHermes = [...readDefinitions(home)]
  const [names, connections] = [new Set<string>(), new Array<unknown>()]

  return declared.flatMap(({ name: own, given, owner, project, reservation }): Finding[] => {
    const what = `The MCP server ${own}`
    try {
      const { definition: foreign, dropped } = fromForeign(own, given)
      const definition = withoutDefaults(project ? inProject(foreign, project) : foreign, variables)
      const connection = connectionOf(definition)
      if (connections.some((other) => isDeepStrictEqual(other, connection))) return []
      connections.push(connection)
      const name = freeServerName(own, owner, names)
      const detail = describe(definition, project !== undefined)
      const shown = { id: `server:${name}`, kind: 'server', name, detail } as const

      if (inHermes.some(([, other]) => isDeepStrictEqual(connectionOf(other), connection)))
        return [{ belonging: { ...shown, state: 'here' } }]
      if (inHermes.some(([other]) => nameInTools(other) === nameInTools(name)))
        return [{ what, why: 'Hermes has one of that name with other settings, which stays.' }]
      return [
        {
          belonging: { ...shown, state: reservation ? 'optional' : 'suggested', note: reservation },
          server: { name, definition, dropped, marked: [] },
        },
      ]
    } catch (error) {
      return [{ what, why: toProblem(error).message }]
    }
  })
}

function declaredServers(files: AgentFiles): Declared[] {
  const serversIn = (holder: Fields, owner: string, reservation?: string): Declared[] =>
    Object.entries(asFields(holder.mcpServers)).map(([name, given]) => ({
      name,
      given,
      owner,
      reservation,
    }))
  const ofProjects = files.projects.flatMap(([folder, own]) => {
    const [owner, place] = [path.basename(folder), withTilde(folder)]
    const everywhere = 'Hermes would run it everywhere.'
    const declined = asTextList(own.disabledMcpjsonServers)
    const shared = serversIn(
      files.json(path.join(folder, '.mcp.json')),
      owner,
      `It comes with the files of ${place}, so check what it runs. ${everywhere}`,
    )
    const all = [
      ...serversIn(own, owner, `Claude Code has it only in ${place}. ${everywhere}`),
      ...shared.map((server) =>
        declined.includes(server.name)
          ? { ...server, reservation: `You declined it in ${place}. ${everywhere}` }
          : server,
      ),
    ]
    return all.map((server) => ({ ...server, project: folder }))
  })
  return [
    ...serversIn(files.json(claudeStateFile()), 'claude'),
    ...serversIn(files.json(desktopConfigFile()), 'desktop'),
    ...UNREAD_FILES.flatMap((name) => {
      const file = path.join(claudeConfigFolder(), name)
      const note = `It is in ${withTilde(file)}, where Claude Code does not look for servers.`
      return serversIn(files.json(file), 'settings', note)
    }),
    ...ofProjects,
  ]
}

/** Claude Code starts a project's server in its folder, which Hermes does not know of. */
function inProject(definition: Fields, project: string): Fields {
  const placed = mapTexts(definition, (text) =>
    text.replace(/\$\{CLAUDE_PROJECT_DIR(?::-[^}]*)?\}/g, () => project),
  )
  const isOwnFile = (word: string): boolean =>
    /[./]/.test(word) && !path.isAbsolute(word) && existsSync(path.join(project, word))
  const { command, args } = placed
  const resolved = (word: unknown): unknown =>
    typeof word === 'string' && isOwnFile(word) ? path.join(project, word) : word
  return {
    ...placed,
    ...(command !== undefined && { command: resolved(command) }),
    ...(Array.isArray(args) && { args: args.map(resolved) }),
  }
}

/** A variable can change what a program does as much as an argument can. */
function describe(definition: Fields, isFromProject: boolean): string {
  const hidden = withSecretsHidden(definition)
  const { command, variables } = draftOf('', hidden)
  const pairs = isFromProject && command ? variables.map(({ name }) => `${name}=…`) : []
  return [...pairs, targetOf(hidden)].join(' ')
}

function desktopConfigFile(): string {
  const { APPDATA, XDG_CONFIG_HOME } = process.env
  const folders: Partial<Record<NodeJS.Platform, string>> = {
    darwin: path.join(homedir(), 'Library', 'Application Support'),
    win32: APPDATA || path.join(homedir(), 'AppData', 'Roaming'),
  }
  const folder = folders[process.platform] ?? (XDG_CONFIG_HOME || path.join(homedir(), '.config'))
  return path.join(folder, 'Claude', 'claude_desktop_config.json')
}

/** Adds it to `taken`. Other clients allow any name, and the same one in each project. */
function freeServerName(wanted: string, owner: string, taken: Set<string>): string {
  const usable = (text: string): string =>
    text
      .replace(/[^\w.-]+/g, '-')
      .replace(/^[_.-]+|-+$/g, '')
      .slice(0, 60) || 'server'
  let name = usable(wanted)
  for (let number = 1; taken.has(nameInTools(name)); number += 1)
    name = `${usable(`${wanted}-${owner}`)}${number > 1 ? `-${number}` : ''}`
  taken.add(nameInTools(name))
  return name
}
