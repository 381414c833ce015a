import type { ReversalRequest } from '../../../shared/history.ts'
import { SatchelError } from '../../core/base/errors.ts'
import { keyInEntry } from '../../core/history/entries.ts'
import { keepForShowing, planReversal } from '../../core/history/reversal.ts'
import { Objects } from '../../core/store/objects.ts'
import { observe } from '../../core/store/observe.ts'
import { carryOut } from '../carry-out.ts'
import { EXIT, type Context, type ExitCode, type WriteFlags } from '../context.ts'
import { pasteable } from '../pasteable.ts'
import { guttered } from '../terminal.ts'
import { diffVersions, keyInHistory } from './history.ts'

interface ReversalFlags extends WriteFlags {
  readonly yes?: boolean
}

export async function undo(
  context: Context,
  id: number | undefined,
  flags: ReversalFlags,
): Promise<ExitCode> {
  await observe(context.home, { ...context.task, dryRun: flags.dryRun })
  return reverse(context, { type: 'undo', id }, flags)
}

export async function restore(
  context: Context,
  text: string,
  id: number,
  flags: ReversalFlags & { before?: boolean },
): Promise<ExitCode> {
  const key = keyInEntry(context.home, id, await keyInHistory(context, text, flags))
  if (key === undefined)
    throw new SatchelError(
      'not-found',
      `Entry ${id} did not change ${text}.`,
      `See those that did with: ${pasteable`satchel history ${text}`}`,
    )
  return reverse(
    context,
    { type: 'restore', id, key, side: flags.before ? 'before' : 'after' },
    flags,
  )
}

async function reverse(
  context: Context,
  request: ReversalRequest,
  flags: ReversalFlags,
): Promise<ExitCode> {
  const { home, terminal } = context
  const { title, inTheWay, notes, transaction } = planReversal(home, request)
  if (inTheWay.length === 0 || flags.yes) return carryOut(context, flags, { ...transaction, notes })

  if (!flags.dryRun) keepForShowing(home, transaction)
  const objects = new Objects(home)
  const later = inTheWay.flatMap(({ name, files }) =>
    // A dry run has not stored the latest contents, so it can only name them.
    flags.dryRun
      ? files.map(({ path }) => `  ${name}: ${path}`)
      : guttered(diffVersions(name, files, objects)),
  )
  const warning = [title, 'These later changes are in the way:', ...later]
  if (terminal.isInteractive && !flags.dryRun) {
    if (await terminal.confirm([...warning, 'Replace them? History keeps them.']))
      return carryOut(context, flags, transaction)
  } else
    terminal.log('WARNING', [
      ...warning,
      'To replace them, run again with --yes. History keeps them.',
    ])
  if (flags.json)
    terminal.json({
      home: home.root,
      title,
      dryRun: flags.dryRun ?? false,
      inTheWay,
      outcome: null,
    })
  return EXIT.failed
}
