import { existsSync, statSync } from 'node:fs'
import path from 'node:path'
import { someOf } from '../../../shared/words.ts'
import { attempt, SatchelError } from '../../core/base/errors.ts'
import { expandTilde } from '../../core/base/paths.ts'
import { waitingBundled } from '../../core/changes/bundled/sync.ts'
import { configPathOf } from '../../core/config/file.ts'
import type { Home } from '../../core/hermes/home.ts'
import { lockPathOf, requireLock } from '../../core/lock/file.ts'
import { lockDigest } from '../../core/lock/format.ts'
import { makePlan } from '../../core/requests/make-plan.ts'
import { Fetcher } from '../../core/sources/fetcher.ts'
import { readState } from '../../core/store/state.ts'
import { findOldClones } from '../../core/sync/old-clones.ts'
import type { Context, ExitCode } from '../context.ts'
import { execute, type AnswerFlags } from '../execute.ts'
import { pasteable } from '../pasteable.ts'
import { namesToKeep } from '../taken-names.ts'
import { syncBundled } from './sync-bundled.ts'

export interface SyncFlags extends AnswerFlags {
  readonly config?: string
  readonly retranslate?: boolean
  readonly keepName?: readonly string[]
  readonly bundled?: boolean
  readonly frozen?: boolean
  readonly keepEdits?: boolean
}

export function configFileOf(home: Home, { config }: SyncFlags): string {
  return config === undefined ? configPathOf(home) : path.resolve(expandTilde(config))
}

export function requireConfig(configFile: string): void {
  if (attempt(() => statSync(configFile).isDirectory()))
    throw new SatchelError(
      'bad-config',
      `${configFile} is a folder.`,
      'Name the list of sources itself, such as the plugin-sync.yaml in it.',
    )
  if (existsSync(configFile)) return
  throw new SatchelError(
    'bad-config',
    `config file not found: ${configFile}`,
    'Name one with --config, or start one with: satchel add <owner/repo>',
  )
}

export async function sync(context: Context, names: string[], flags: SyncFlags): Promise<ExitCode> {
  if (flags.bundled) return syncBundled(context, names, flags)
  if (flags.frozen) return syncFrozen(context, names, flags)
  if (flags.approve ?? flags.keepEdits)
    throw new SatchelError(
      'bad-input',
      '--approve and --keep-edits are for a lock.',
      'Add --frozen.',
    )
  try {
    return await syncEntries(context, names, flags)
  } finally {
    if (names.length === 0) mentionBundled(context)
  }
}

async function syncFrozen(context: Context, names: string[], flags: SyncFlags): Promise<ExitCode> {
  const { home, task } = context
  const { dryRun, allowCommunity, keepEdits, retranslate, approve } = flags
  if (names.length > 0)
    throw new SatchelError('bad-input', 'A lock is installed whole.', 'Leave the names out.')
  const configFile = configFileOf(home, flags)
  requireConfig(configFile)
  const digest = lockDigest(requireLock(configFile).lock)
  if (approve !== undefined && approve !== digest)
    throw new SatchelError(
      'stale',
      `${lockPathOf(configFile)} does not have the digest ${approve}.`,
      approve.length < digest.length
        ? `Give all ${digest.length} digits. Run again without --approve to see them.`
        : 'It may have changed since you looked. Run again without --approve to see what it brings.',
    )

  await using fetcher = new Fetcher(home, {
    baseFolder: path.dirname(configFile),
    temporary: dryRun,
  })
  const options = { ...task, configFile, fetcher, dryRun }
  const lockCommand = [
    flags.config === undefined
      ? 'satchel sync --frozen'
      : pasteable`satchel sync --frozen --config ${configFile}`,
    ...(context.isHomeNamed && !context.attendance ? [pasteable`--hermes-home ${home.root}`] : []),
    ...(keepEdits ? ['--keep-edits'] : []),
    ...(retranslate ? ['--retranslate'] : []),
  ].join(' ')
  return await execute(
    context,
    { ...flags, approve: allowCommunity ? digest : approve, lockCommand },
    () => makePlan(home, { type: 'frozen', keepEdits, retranslate }, options),
    { digest },
  )
}

function mentionBundled({ home, terminal, task }: Context): void {
  const waiting = task.signal?.aborted ? [] : (attempt(() => waitingBundled(home)) ?? [])
  if (waiting.length === 0) return
  terminal.log(
    'INFO',
    `Hermes has updates that it will not apply to ${someOf(waiting)}. To merge them: satchel sync --bundled`,
  )
}

async function syncEntries(context: Context, names: string[], flags: SyncFlags): Promise<ExitCode> {
  const { home, task, terminal } = context
  const configFile = configFileOf(home, flags)
  if (flags.config !== undefined || names.length === 0) requireConfig(configFile)

  await using fetcher = new Fetcher(home, {
    baseFolder: path.dirname(configFile),
    temporary: flags.dryRun,
  })
  const request = {
    type: 'sync',
    names: names.length > 0 ? names : undefined,
    retranslate: flags.retranslate,
    keepNames: await namesToKeep(context, names, flags),
  } as const
  const code = await execute(context, flags, () =>
    makePlan(home, request, {
      ...task,
      configFile,
      fetcher,
      dryRun: flags.dryRun,
      allowCommunity: flags.allowCommunity,
    }),
  )

  const clones = existsSync(home.plugins) ? findOldClones(home, readState(home)) : []
  if (clones.length > 0) {
    terminal.log(
      'INFO',
      `hermetic's clones in ${home.plugins} (${someOf(clones)}) can be moved out with: satchel move-clones`,
    )
  }
  return code
}
