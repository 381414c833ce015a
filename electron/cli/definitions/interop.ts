import { InvalidArgumentError, Option, type Command } from 'commander'
import { HOSTED_COMMANDS, HOSTED_IDS } from '../../../shared/agents.ts'
import type { Definers } from './definers.ts'

const mcpCommands = (): Promise<typeof import('../commands/mcp.ts')> => import('../commands/mcp.ts')
const offerCommands = (): Promise<typeof import('../commands/mcp-offers.ts')> =>
  import('../commands/mcp-offers.ts')
const exportCommands = (): Promise<typeof import('../commands/export.ts')> =>
  import('../commands/export.ts')
const agentCommands = (): Promise<typeof import('../commands/agents.ts')> =>
  import('../commands/agents.ts')

const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value]

function parseSeconds(value: string): number {
  if (Number(value) > 0 && Number(value) <= 3600) return Number(value)
  throw new InvalidArgumentError('Give a number of seconds, up to 3600.')
}

export function defineMcp({ group, reporting, writing, action }: Definers): void {
  const mcp = group('mcp', "manage Hermes' MCP servers")
  const withConnection = (command: Command): Command =>
    command
      .option('--url <url>', 'in place of a command')
      .option('--sse', 'the URL speaks the older transport')
      .option('-e, --env <name=value>', 'a variable for the command', collect)
      .option('-H, --header <name:value>', 'a header for the URL', collect)
      .option(
        '--secret <name=value|place>',
        'a variable or header that goes to .env, whatever it looks like; or url, arg1, NAME',
        collect,
      )
  reporting('list', 'list them', mcp).action(action(async () => (await mcpCommands()).list))
  withConnection(
    writing(
      'add <name> [command...]',
      'save one without starting it; put -- before its command',
      mcp,
    ),
  ).action(action(async () => (await mcpCommands()).add))
  withConnection(
    writing('edit <name> [command...]', 'change what you give, and keep the rest', mcp),
  )
    .option('--unset <name>', 'drop a variable or header', collect)
    .option('--plain <place>', 'its new value is no secret, though the old one was', collect)
    .option('--rename <name>', 'give it another name')
    .action(action(async () => (await mcpCommands()).edit))
  writing(
    'import [file]',
    'add those of a .mcp.json or an mcp_servers: block, or of standard input',
    mcp,
  )
    .option('--name <name>', 'for a single server')
    .option('--values', 'only list its values, with their places and which are secrets')
    .option(
      '--secret <place>',
      'a value that goes to .env: url, arg1, NAME, or SERVER/NAME',
      collect,
    )
    .action(action(async () => (await mcpCommands()).importServers))
  writing('connect-aither', "add Aither's awnode", mcp).action(
    action(async () => (await mcpCommands()).connectAither),
  )
  reporting(
    'offers <plugin>',
    'review the servers that an entry, repository or folder declares',
    mcp,
  ).action(action(async () => (await offerCommands()).offers))
  writing('allow <plugin> <server>', 'add one of those', mcp)
    .option('--digest <digest>', 'as offers prints it')
    .option('--allow-community', 'without a digest, unless it is dangerous')
    .option('--name <name>', 'its name in Hermes')
    .action(action(async () => (await offerCommands()).allow))
  reporting('test <name>', 'start or call one, and list its tools', mcp)
    .option('--timeout <seconds>', 'how long to wait (default: 20)', parseSeconds)
    .action(action(async () => (await mcpCommands()).test))
  writing(
    'tools <name> [tools...]',
    'give Hermes only these tools, or without any, all',
    mcp,
  ).action(action(async () => (await mcpCommands()).tools))
  writing('enable <name>', 'turn one on', mcp).action(
    action(async () => (await mcpCommands()).enable),
  )
  writing('disable <name>', 'turn one off, and keep its settings', mcp).action(
    action(async () => (await mcpCommands()).disable),
  )
  writing('remove <name>', 'remove one', mcp).action(
    action(async () => (await mcpCommands()).remove),
  )
  reporting('export [names...]', 'print them as .mcp.json, without secrets', mcp).action(
    action(async () => (await mcpCommands()).exportServers),
  )
}

export function defineExport({ writing, syncing, action }: Definers): void {
  const replace = ['--replace', 'overwrite what is in the way; History keeps a copy'] as const
  writing(
    'export [skills...]',
    'export skills as the Agent Skills standard wants them; by default all',
  )
    .option('--dir <folder>', 'write a tree there, instead of printing JSON')
    .option('--plugin [name]', 'add the manifest that makes the tree a Claude Code plugin')
    .option('--for-hermes', "keep platforms, tags, toolsets and Hermes' other keys in effect")
    .option(...replace)
    .action(action(async () => (await exportCommands()).exportSkills))
  writing('send <skills...>', 'copy skills to another harness, or update the copies')
    .addOption(
      new Option('--target <harness>', 'project is the working folder')
        .choices(['claude', 'project', 'adk', 'agents'])
        .makeOptionMandatory(),
    )
    .option(...replace)
    .action(action(async () => (await exportCommands()).send))
  syncing(
    'import-adk [file]',
    'import what "adk skills export" prints; - is standard input',
  ).action(action(async () => (await exportCommands()).importLearned))
}

export function defineAgents({ group, reporting, writing, action }: Definers): void {
  const agents = group('agents', 'call other agents over A2A')
  const asAgent = [
    '--as-agent <name>',
    'whose adk key (default: AITHER_AGENT_NAME, else adk-client)',
  ] as const
  writing('add <url> [name]', "read a peer's card, and remember it", agents)
    .option('--name <name>', 'by default that on its card')
    .option('--token <token>', 'a bearer token, which is kept in .env')
    .action(action(async () => (await agentCommands()).add))
  reporting('ls', 'list your peers, and those that adk knows', agents)
    .alias('list')
    .option('--no-adk', 'do not run adk, which asks Aitherium')
    .action(action(async () => (await agentCommands()).list))
  reporting('invoke <peer> <skill>', 'call a skill of a peer', agents)
    .option('--message <text>', 'plain text, sent as it is')
    .option('--arg <name=value>', 'JSON where it parses, else text', collect)
    .option(...asAgent)
    .option('--timeout <seconds>', 'how long to wait (default: 30)', parseSeconds)
    .action(action(async () => (await agentCommands()).invoke))
  reporting('key', 'print the public key that an Aither peer must trust', agents)
    .option(...asAgent)
    .action(action(async () => (await agentCommands()).key))
  writing('remove <name>', 'forget a peer', agents).action(
    action(async () => (await agentCommands()).remove),
  )

  const aither = group('aither', "run the commands of your adk that need Aitherium's service")
  for (const id of HOSTED_IDS)
    writing(id, `run ${HOSTED_COMMANDS[id].command}`, aither)
      .option('--url <url>', 'of a service that you host yourself')
      .option('-y, --yes', 'do not ask')
      .action(action(async () => (await import('../commands/hosted.ts')).hosted(id)))
}
