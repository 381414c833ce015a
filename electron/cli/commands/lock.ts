import path from 'node:path'
import type { Drift } from '../../../shared/lock.ts'
import { count } from '../../../shared/words.ts'
import { plain } from '../../core/actions/prepared.ts'
import { SatchelError } from '../../core/base/errors.ts'
import { Doctor } from '../../core/doctor/doctor.ts'
import { requireExisting } from '../../core/hermes/home.ts'
import { findDrift } from '../../core/lock/drift.ts'
import { lockPathOf, readLock } from '../../core/lock/file.ts'
import { lockDigest } from '../../core/lock/format.ts'
import { planLock, planUnlock } from '../../core/lock/locking.ts'
import { runChange } from '../change.ts'
import { DRY_RUN_NOTE, EXIT, type Context, type ExitCode } from '../context.ts'
import { logOutcome } from '../outcome.ts'
import { configFileOf, requireConfig, type SyncFlags } from './sync.ts'

export async function lock(
  context: Context,
  flags: SyncFlags & { remove?: boolean },
): Promise<ExitCode> {
  const { home, terminal } = context
  const { json, dryRun = false } = flags
  const configFile = configFileOf(home, flags)
  if (flags.config !== undefined) requireConfig(configFile)
  const plan = plain(() => (flags.remove ? planUnlock : planLock)(home, configFile))
  const { view, outcome } = await runChange(context, flags, plan)
  const { digest = null, notes = [] } = view
  const file = lockPathOf(configFile)
  const isChanged = view.files.some((one) => one.path === file)

  if (json)
    terminal.json({ home: home.root, path: file, digest, isChanged, dryRun, notes, outcome })
  else if (!digest) terminal.print(isChanged ? `Remove ${file}` : `There is no ${file}.`)
  else terminal.print([isChanged ? `Write ${file}` : `${file} is up to date.`, `Digest: ${digest}`])
  for (const other of view.files.filter((one) => path.basename(one.path) === '.gitattributes'))
    terminal.log(
      'INFO',
      `The rule by which git merges the lock goes ${digest ? 'into' : 'out of'} ${other.path}.`,
    )
  for (const note of notes) terminal.log('WARNING', note)
  if (dryRun) terminal.log('INFO', DRY_RUN_NOTE)
  return logOutcome(terminal, outcome) ? EXIT.failed : EXIT.done
}

export async function check(context: Context, flags: SyncFlags): Promise<ExitCode> {
  const { home, terminal, task } = context
  requireExisting(home)
  const configFile = configFileOf(home, flags)
  if (flags.config !== undefined) requireConfig(configFile)
  const { digest, drifts } = compare(context, configFile)
  const findings = await new Doctor(home).examine({ ...task, dryRun: true })
  const causes = [
    ...drifts,
    ...findings
      .filter(({ severity }) => severity === 'error')
      .map(({ name, message }): Drift => ({ kind: 'unloadable', message: `${name}: ${message}` })),
  ]

  const file = lockPathOf(configFile)
  const isLocked = digest !== undefined || drifts.length > 0
  if (flags.json)
    terminal.json({ home: home.root, lock: isLocked ? file : null, digest: digest ?? null, causes })
  else if (causes.length > 0)
    terminal.print(causes.map(({ kind, message }) => `${kind}: ${message}`))
  else
    terminal.print(
      `${isLocked ? `The home is as ${path.basename(file)} says, and ` : ''}Hermes can load every skill.`,
    )
  if (!isLocked)
    terminal.log(
      'WARNING',
      `There is no ${file}, so nothing was compared. To write one: satchel lock`,
    )
  if (causes.length === 0) return EXIT.done
  terminal.log('ERROR', `The check failed for ${count(causes.length, 'cause')}.`)
  return EXIT.failed
}

/** A lock or a list that cannot be read is a cause like any other. */
function compare({ home }: Context, configFile: string): { digest?: string; drifts: Drift[] } {
  try {
    const found = readLock(configFile)
    if (!found) return { drifts: [] }
    return { digest: lockDigest(found.lock), drifts: findDrift(home, found.lock, configFile) }
  } catch (error) {
    if (!(error instanceof SatchelError && error.code === 'bad-config')) throw error
    return { drifts: [{ kind: 'config', message: `${error.message} ${error.hint}` }] }
  }
}
