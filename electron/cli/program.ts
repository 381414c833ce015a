// The commands and their flags. Each command's code is loaded only when it runs.
import { Command, InvalidArgumentError } from 'commander'
import manifest from '../../package.json' with { type: 'json' }
import { SatchelError, toProblem } from '../core/errors.ts'
import { resolveHome } from '../core/hermes/home.ts'
import { EXIT, type Context, type ExitCode } from './context.ts'
import { LOG_LEVELS, Terminal, type LogLevel } from './terminal.ts'

export function createProgram(): Command {
  const program = new Command('satchel')
    .description('Import Claude Code plugins into Hermes Agent, and keep them up to date.')
    .version(`satchel ${manifest.version}`, '--version')
    .option(
      '--hermes-home <folder>',
      'the Hermes home (default: HERMES_HOME, else the active profile)',
    )
    .option('--log-level <level>', LOG_LEVELS.join(', '), parseLogLevel, 'INFO')
    .configureHelp({ showGlobalOptions: true })
    .exitOverride()

  const reporting = (usage: string, description: string): Command =>
    program.command(usage).description(description).option('--json', 'print JSON')
  const writing = (usage: string, description: string): Command =>
    reporting(usage, description).option('--dry-run', 'show what would happen, and change nothing')
  const syncing = (usage: string, description: string): Command =>
    writing(usage, description)
      .option('--config <file>', "the list of sources (default: the home's plugin-sync.yaml)")
      .option('-y, --yes', 'go ahead even if most of a plugin is removed, or nothing is found')
      .option('--allow-community', 'approve new content of entries with "trust: review"')
      .option('--replace-unmanaged', 'replace folders in the way that Satchel did not install')

  syncing('sync [names...]', 'install and update the entries of the config file').action(
    (names, flags) =>
      run(program, flags, async (context) =>
        (await import('./commands/sync.ts')).sync(context, names, flags),
      ),
  )
  syncing('add <source>', 'add a repository or folder to the config file, and install it')
    .option('--plugin <names...>', 'only these plugins of a marketplace, remote ones included')
    .action((source, flags) =>
      run(program, flags, async (context) =>
        (await import('./commands/add.ts')).add(context, source, flags),
      ),
    )
  reporting('discover [source]', 'show what a repository or folder holds')
    .option('--plugin <name>', 'look into one plugin of a marketplace, even a remote one')
    .option('--claude-code', 'list the plugins installed in Claude Code instead')
    .action((source, flags) =>
      run(program, flags, async (context) =>
        (await import('./commands/discover.ts')).discover(context, source, flags),
      ),
    )
  reporting('list', 'list the installed plugins').action((flags) =>
    run(program, flags, async (context) =>
      (await import('./commands/installed.ts')).list(context, flags),
    ),
  )
  reporting('inspect <name>', 'show what one plugin installed').action((name, flags) =>
    run(program, flags, async (context) =>
      (await import('./commands/installed.ts')).inspect(context, name, flags),
    ),
  )
  writing('clear <name>', "remove a plugin's skills, except those you changed")
    .option('-y, --yes', 'do not ask')
    .action((name, flags) =>
      run(program, flags, async (context) =>
        (await import('./commands/clear.ts')).clear(context, name, flags),
      ),
    )
  writing('undo', 'undo the last change').action((flags) =>
    run(program, flags, async (context) =>
      (await import('./commands/undo.ts')).undo(context, flags),
    ),
  )
  writing('move-clones', "move hermetic's old clones out of Hermes' plugins folder").action(
    (flags) =>
      run(program, flags, async (context) =>
        (await import('./commands/move-clones.ts')).moveClones(context, flags),
      ),
  )
  return program
}

function parseLogLevel(value: string): LogLevel {
  const level = LOG_LEVELS.find((known) => known === value.toUpperCase())
  if (!level) throw new InvalidArgumentError(`Choose from ${LOG_LEVELS.join(', ')}.`)
  return level
}

async function run(
  program: Command,
  { json }: { json?: boolean },
  command: (context: Context) => Promise<ExitCode>,
): Promise<void> {
  const { hermesHome, logLevel } = program.opts<{ hermesHome?: string; logLevel: LogLevel }>()
  const terminal = new Terminal(logLevel)
  try {
    const home = resolveHome(hermesHome)
    process.exitCode = await command({ home, terminal, task: { onProgress: terminal.progress } })
  } catch (error) {
    const problem = toProblem(error)
    terminal.problem(problem)
    if (json) terminal.json({ error: problem.message, problem })
    if (error instanceof Error && !(error instanceof SatchelError))
      terminal.log('DEBUG', error.stack ?? '')
    process.exitCode = ['bad-config', 'bad-input'].includes(problem.code) ? EXIT.usage : EXIT.failed
  }
}
