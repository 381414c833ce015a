// The commands and their flags. Each command's code is loaded only when it runs.
import { Command, InvalidArgumentError } from 'commander'
import manifest from '../../package.json' with { type: 'json' }
import { SatchelError, toProblem } from '../core/errors.ts'
import { resolveHome } from '../core/hermes/home.ts'
import { EXIT, type Context, type ExitCode } from './context.ts'
import { LOG_LEVELS, Terminal, type LogLevel } from './terminal.ts'

export function createProgram(): Command {
  const program = new Command('satchel')
    .description(
      'Import Claude Code plugins into Hermes Agent, and keep your edits through updates.',
    )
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
      .option('--merge-unmanaged', 'keep such folders as edited copies instead')

  /** The action of a command. Commander passes its arguments, then its flags, then itself. */
  const action =
    <Args extends unknown[]>(
      load: () => Promise<(context: Context, ...args: Args) => ExitCode | Promise<ExitCode>>,
    ) =>
    (...args: Args): Promise<void> =>
      run(program, async (context) => (await load())(context, ...args))

  syncing('sync [names...]', 'install and update the entries of the config file').action(
    action(async () => (await import('./commands/sync.ts')).sync),
  )
  syncing('add <source>', 'add a repository or folder to the config file, and install it')
    .option('--plugin <names...>', 'only these plugins of a marketplace, remote ones included')
    .action(action(async () => (await import('./commands/add.ts')).add))
  reporting('discover [source]', 'show what a repository or folder holds')
    .option('--plugin <name>', 'look into one plugin of a marketplace, even a remote one')
    .option('--claude-code', 'list the plugins installed in Claude Code instead')
    .action(action(async () => (await import('./commands/discover.ts')).discover))
  reporting('list', 'list the installed plugins').action(
    action(async () => (await import('./commands/installed.ts')).list),
  )
  reporting('inspect <name>', 'show what one plugin installed').action(
    action(async () => (await import('./commands/installed.ts')).inspect),
  )
  writing('clear <name>', "remove a plugin's skills, except those you changed")
    .option('-y, --yes', 'do not ask')
    .action(action(async () => (await import('./commands/clear.ts')).clear))
  writing('move-clones', "move hermetic's old clones out of Hermes' plugins folder").action(
    action(async () => (await import('./commands/move-clones.ts')).moveClones),
  )

  reporting('status', 'show which skills differ from what was installed')
    .option('--all', 'list unchanged and unmanaged skills too, as --json always does')
    .action(action(async () => (await import('./commands/status.ts')).status))
  reporting('diff <skill>', 'show your edits, and the update that waits')
    .option('--patch', "print only your edits, as a patch for upstream's repository")
    .action(action(async () => (await import('./commands/diff.ts')).diff))
  writing('resolve <skill>', 'apply a waiting update, and settle all its conflicts one way')
    .option('--mine', 'keep your lines wherever they conflict')
    .option('--theirs', "take upstream's lines wherever they conflict")
    .action(action(async () => (await import('./commands/resolve.ts')).resolve))
  writing('revert <skill> [file]', 'drop your edits; History keeps them').action(
    action(async () => (await import('./commands/resolve.ts')).revert),
  )

  reporting('history [skill]', 'list what has happened, in the home or to one skill')
    .option('--show <id>', 'print one entry with its diff', parseWholeNumber)
    .action(action(async () => (await import('./commands/history.ts')).history))
  writing('undo', "undo an entry of History, or else Satchel's last change")
    .argument('[id]', 'the entry', parseWholeNumber)
    .option('-y, --yes', 'replace later changes that are in the way')
    .action(action(async () => (await import('./commands/undo.ts')).undo))
  writing('restore <skill>', 'put one skill back as an entry of History left it')
    .argument('<id>', 'the entry', parseWholeNumber)
    .option('--before', 'as it was before that entry instead')
    .option('-y, --yes', 'replace later changes that are in the way')
    .action(action(async () => (await import('./commands/undo.ts')).restore))
  writing('prune', 'delete the stored contents that are past the retention rule')
    .option('--days <days>', 'use this age, for this run only', parseWholeNumber)
    .option('--drop-edits', 'also delete old edits of which no other copy exists')
    .action(action(async () => (await import('./commands/prune.ts')).prune))
  return program
}

function parseLogLevel(value: string): LogLevel {
  const level = LOG_LEVELS.find((known) => known === value.toUpperCase())
  if (!level) throw new InvalidArgumentError(`Choose from ${LOG_LEVELS.join(', ')}.`)
  return level
}

function parseWholeNumber(value: string): number {
  if (!/^\d{1,15}$/.test(value)) throw new InvalidArgumentError('Give a whole number.')
  return Number(value)
}

async function run(
  program: Command,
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
    if (program.commands.some((one) => one.opts().json))
      terminal.json({ error: problem.message, problem })
    if (error instanceof Error && !(error instanceof SatchelError))
      terminal.log('DEBUG', error.stack ?? '')
    process.exitCode = ['bad-config', 'bad-input'].includes(problem.code) ? EXIT.usage : EXIT.failed
  }
}
