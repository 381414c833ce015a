import path from 'node:path'
import { backupFileName } from '../../../shared/backup.ts'
import { byteSize } from '../../../shared/words.ts'
import { readBackup } from '../../core/backup/file.ts'
import { folderOfHome, profileAt } from '../../core/backup/origin.ts'
import { planBackup } from '../../core/backup/plan.ts'
import { saveBackup } from '../../core/backup/save.ts'
import { summarise } from '../../core/backup/summary.ts'
import { SatchelError } from '../../core/base/errors.ts'
import { expandTilde, isFolder } from '../../core/base/paths.ts'
import { describeContents } from '../backup-report.ts'
import { nameHome } from '../change.ts'
import { EXIT, type Context, type ExitCode, type ReportFlags, type WriteFlags } from '../context.ts'
import { execute } from '../execute.ts'
import { followHermes } from '../follow-hermes.ts'
import { configFileOf, type SyncFlags } from './sync.ts'

export async function create(
  context: Context,
  given: string | undefined,
  { json, dryRun = false }: WriteFlags,
): Promise<ExitCode> {
  const { home, terminal, task } = context
  const place = path.resolve(expandTilde(given ?? '.'))
  const file = isFolder(place) ? path.join(place, backupFileName()) : place
  nameHome(context)
  const saved = await saveBackup(home, file, { ...task, dryRun })
  if (json) terminal.json({ home: home.root, file, dryRun, ...saved })
  else terminal.print([`${file} (${byteSize(saved.bytes)})`, ...describeContents(saved)])
  for (const warning of saved.warnings) terminal.log('WARNING', warning)
  if (dryRun) terminal.log('INFO', 'This was a dry run: nothing was written.')
  return EXIT.done
}

export async function show(
  { terminal }: Context,
  given: string,
  { json }: ReportFlags,
): Promise<ExitCode> {
  const file = path.resolve(expandTilde(given))
  const summary = summarise(await readBackup(file))
  if (json) terminal.json({ file, ...summary })
  else
    terminal.print([
      `It says that it was made of ${summary.madeOf} on ${summary.createdAt.slice(0, 10)}.`,
      ...describeContents(summary),
    ])
  return EXIT.done
}

interface OpenFlags extends SyncFlags {
  readonly from?: string
  readonly mine?: boolean
}

export async function open(
  context: Context,
  file: string | undefined,
  flags: OpenFlags,
): Promise<ExitCode> {
  const { home, terminal, task } = context
  const { dryRun, allowCommunity } = flags
  if ((file === undefined) === (flags.from === undefined))
    throw new SatchelError(
      'bad-input',
      'Give either a backup, or --from with a profile or home.',
      'For example: satchel backup open --from default',
    )
  const from = file ?? folderOfHome(home, flags.from ?? '')
  const isMine = flags.mine === true || profileAt(home, from) !== undefined
  if (!isMine)
    terminal.log(
      'INFO',
      "It counts as someone else's, and goes through review. If you made it yourself, run this again with --mine.",
    )
  await followHermes(context, { dryRun })
  const options = { ...task, configFile: configFileOf(home, flags), dryRun, allowCommunity }
  return await execute(context, flags, () =>
    planBackup(home, { type: 'backup', from, isMine }, options),
  )
}
