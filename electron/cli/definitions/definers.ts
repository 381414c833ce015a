// What the commands are defined with. Each command's code is loaded only when it runs.
import { InvalidArgumentError, type Command } from 'commander'
import type { Problem } from '../../../shared/problem.ts'
import { isRemoteAddress } from '../../../shared/remote.ts'
import { dieBy } from '../../core/base/at-exit.ts'
import { onBug, SatchelError, toProblem } from '../../core/base/errors.ts'
import { resolveHome, type Home } from '../../core/hermes/home.ts'
import { EXIT, type Attendance, type Context, type ExitCode, type WriteFlags } from '../context.ts'
import { Interruption } from '../interruption.ts'
import { refreshComposer } from '../refresh-composer.ts'
import { linesOf, Terminal, type LogLevel } from '../terminal.ts'

/** `app` passes signals on to the window. `scan` writes nothing, and would not see one until it is done. */
const UNGUARDED = new Set(['app', 'scan'])

/** These name or judge skills, so they first ask a Hermes that has changed. The others must be quick. */
const FOLLOW_HERMES = new Set(
  'sync add pin unpin move-in install discover approve doctor budget rebuild mode enable disable rename move delete restore unarchive'.split(
    ' ',
  ),
)

/** These go on with Hermes' defaults, as Hermes does, if it cannot read its config. */
const READ_SETTINGS = FOLLOW_HERMES.union(
  new Set(['inspect', 'export', 'send', 'compose', 'rank']),
).difference(new Set(['doctor']))

async function warnOfConfig({ home, terminal }: Context): Promise<void> {
  const problem = (await import('../../core/hermes/config.ts')).configFault(home)
  if (problem) terminal.log('WARNING', `${problem.message} ${problem.hint}`)
}

/** An earlier step, such as the sync before a review, may have been completed. */
const CANCELLED: Problem = {
  code: 'cancelled',
  message: 'Cancelled.',
  hint: 'No change was left half made. For those that were finished, see: satchel history',
}

type Define = (usage: string, description: string, parent?: Command) => Command
type Handler<Args extends unknown[]> = (
  context: Context,
  ...args: Args
) => ExitCode | Promise<ExitCode>

export interface Definers {
  readonly group: Define
  readonly reporting: Define
  readonly writing: Define
  readonly syncing: Define
  /** For programs, and not listed in the help. */
  readonly hidden: (usage: string) => Command
  /** Commander passes a command's arguments, then its flags. */
  readonly action: <Args extends unknown[]>(
    load: () => Promise<Handler<Args>>,
  ) => (this: Command, ...args: Args) => Promise<void>
}

export function definers(program: Command): Definers {
  const group: Define = (usage, description, parent = program) =>
    parent.command(usage).description(description)
  const reporting: Define = (...args) => group(...args).option('--json', 'print JSON')
  const writing: Define = (...args) =>
    reporting(...args).option('--dry-run', 'show what would happen, and change nothing')
  const syncing: Define = (...args) =>
    writing(...args)
      .option('--config <file>', "the list of sources (default: the home's plugin-sync.yaml)")
      .option(
        '-y, --yes',
        'go ahead unasked, even if most of a plugin is removed or nothing is found',
      )
      .option('--allow-community', "approve this run's content, except what is dangerous")
      .option('--replace-unmanaged', 'replace folders in the way that Satchel did not install')
      .option('--merge-unmanaged', 'keep such folders as edited copies instead')
  return {
    group,
    reporting,
    writing,
    syncing,
    hidden: (usage) => program.command(usage, { hidden: true }),
    action: (load) =>
      function (...args) {
        return run(this, async (context) => (await load())(context, ...args))
      },
  }
}

export function parseWholeNumber(value: string): number {
  if (!/^\d{1,15}$/.test(value)) throw new InvalidArgumentError('Give a whole number.')
  return Number(value)
}

/** `check` runs in CI, on a home that it must leave as it is. */
function isReadOnly(command: Command): boolean {
  return command.name() === 'check' && !command.parent?.parent
}

async function perform(
  command: Command,
  context: Context,
  handler: Handler<[]>,
): Promise<ExitCode> {
  const { json, dryRun } = command.opts<WriteFlags>()
  // In a container, `serve` would replace the host's paths with its own.
  if (!dryRun && !isReadOnly(command) && command.name() !== 'serve') await refreshComposer(context)
  if (FOLLOW_HERMES.has(command.name()) && !command.parent?.parent)
    await (await import('../follow-hermes.ts')).followHermes(context, { dryRun })
  const code = await handler(context)
  // Only its JSON depends on the config, whose parsing would make the table half again as slow.
  const isFullList = command.name() === 'list' && json
  if ((READ_SETTINGS.has(command.name()) || isFullList) && !command.parent?.parent)
    await warnOfConfig(context)
  return code
}

async function run(command: Command, handler: Handler<[]>): Promise<void> {
  const { hermesHome, attendance, logLevel, json, dryRun } = command.optsWithGlobals<{
    hermesHome?: string
    attendance?: Attendance
    logLevel: LogLevel
    json?: boolean
    dryRun?: boolean
  }>()
  const terminal = new Terminal(logLevel)
  if (attendance) terminal.reword = attendance.reword
  using interruption = new Interruption()
  const bugs: unknown[] = []
  using _ = onBug((error) => bugs.push(error))
  let home: Home | undefined
  let cancelledBy: NodeJS.Signals | undefined
  const named = hermesHome || process.env.HERMES_HOME
  const address = named && isRemoteAddress(named) ? named : undefined
  try {
    const task = {
      signal: interruption.signal,
      onProgress: terminal.progress,
      onWarning: terminal.warnOnce,
      standInFor: attendance?.standInFor,
    }
    if (address) {
      const { runRemotely } = await import('../remote/dispatch.ts')
      process.exitCode = await runRemotely(command, address, { terminal, task }, interruption)
    } else {
      home = resolveHome(hermesHome)
      const context = { home, isHomeNamed: Boolean(named), attendance, terminal, task }
      const work = (): Promise<ExitCode> => perform(command, context, handler)
      process.exitCode = await (UNGUARDED.has(command.name()) ? work() : interruption.guard(work))
    }
  } catch (error) {
    // Ctrl+C also ends the command's children, and then any error may come of it.
    cancelledBy = interruption.received
    const problem = cancelledBy ? CANCELLED : toProblem(error)
    // A connection's remedy has a line for each step. In any other hint, a line break is a name's.
    terminal.problem({ ...problem, hint: address ? linesOf(problem.hint) : problem.hint })
    const hint = terminal.reword(problem.hint)
    if (json) terminal.json({ error: problem.message, problem: { ...problem, hint } })
    if (error instanceof Error && !(error instanceof SatchelError))
      terminal.log('DEBUG', linesOf(error.stack ?? ''))
    process.exitCode = ['bad-config', 'bad-input'].includes(problem.code) ? EXIT.usage : EXIT.failed
  }
  if (home && !dryRun && bugs.length > 0) {
    const { logBug } = await import('../../core/app/error-log.ts')
    for (const bug of bugs) logBug(home, 'cli', bug)
  }
  if (home && !isReadOnly(command) && process.exitCode !== EXIT.done)
    await (await import('../../core/requests/unused-caches.ts')).dropAbandonedCaches(home)
  if (cancelledBy) dieBy(cancelledBy)
}
