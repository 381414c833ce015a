import { Command, CommanderError, InvalidArgumentError } from 'commander'
import manifest from '../../package.json' with { type: 'json' }
import { EXIT } from './context.ts'
import { defineActivity } from './definitions/activity.ts'
import { defineBackup } from './definitions/backup.ts'
import { defineChecks } from './definitions/checks.ts'
import { defineComposing } from './definitions/composing.ts'
import { definers } from './definitions/definers.ts'
import { defineEdits } from './definitions/edits.ts'
import { defineHermes } from './definitions/hermes.ts'
import { defineAgents, defineExport, defineMcp } from './definitions/interop.ts'
import { defineLibrary } from './definitions/library.ts'
import { definePluginHooks } from './definitions/plugin-hooks.ts'
import { definePlugins } from './definitions/plugins.ts'
import { defineRemote } from './definitions/remote.ts'
import { defineReview } from './definitions/review.ts'
import { defineBundles, defineSets } from './definitions/sets.ts'
import { defineSkills } from './definitions/skills.ts'
import { addExamples } from './examples.ts'
import { readEscaped } from './pasteable.ts'
import { LOG_LEVELS, type LogLevel } from './terminal.ts'

const GROUPS = [
  ['Plugins:', definePlugins],
  ['Single skills:', defineSkills],
  ['The library:', defineLibrary, defineSets, defineHermes, defineRemote],
  ['Review:', defineReview, definePluginHooks],
  ['Edits and history:', defineActivity, defineEdits, defineBackup],
  ['Bundles and hooks:', defineComposing, defineBundles, defineChecks],
  ['Other harnesses:', defineMcp, defineExport, defineAgents],
] as const

export function createProgram(): Command {
  const program = new Command('satchel')
    .description(
      'Import Claude Code plugins into Hermes Agent, and keep your edits through updates.',
    )
    .version(`satchel ${manifest.version}`, '--version')
    .option(
      '--hermes-home <folder>',
      'the Hermes home, or its ssh://, docker:// or wsl:// address (default: HERMES_HOME, else the active profile)',
    )
    .option('--remote-paths', "with an address: every path is that machine's, and no file travels")
    .option('--log-level <level>', LOG_LEVELS.join(', '), parseLogLevel, 'INFO')
    .option('--escaped', String.raw`read \uXXXX in arguments as that character`)
    .hook('preAction', readEscaped)
    .configureHelp({ showGlobalOptions: true })
    .exitOverride()

  const define = definers(program)
  for (const [heading, ...groups] of GROUPS) {
    program.commandsGroup(heading)
    for (const defineGroup of groups) defineGroup(define)
  }
  addExamples(program)
  return program
}

export async function runProgram(
  args: readonly string[],
  program = createProgram(),
): Promise<void> {
  try {
    await program.parseAsync(args, { from: 'user' })
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error
    process.exitCode = error.exitCode === 0 ? EXIT.done : EXIT.usage
  }
}

function parseLogLevel(value: string): LogLevel {
  const level = LOG_LEVELS.find((known) => known === value.toUpperCase())
  if (!level) throw new InvalidArgumentError(`Choose from ${LOG_LEVELS.join(', ')}.`)
  return level
}
