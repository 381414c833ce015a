// Satchel's own copy on the machine of a remote home: `satchel remote`, and the question before it.
import type { RemoteLook } from '../../../shared/remote.ts'
import { byteSize, count } from '../../../shared/words.ts'
import { SatchelError } from '../../core/base/errors.ts'
import { lookAt, provideEngine, removeEngine, type Sighting } from '../../core/remote/far-engine.ts'
import {
  appRoot,
  DRY_RUN_NOTE,
  EXIT,
  type ExitCode,
  type ReportFlags,
  type WriteFlags,
} from '../context.ts'
import { pasteable } from '../pasteable.ts'
import { table } from '../terminal.ts'
import type { RemoteContext } from './dispatch.ts'

/** Copies or updates it as needed. The first copy takes the user's consent. */
export async function requireEngine(
  { address, terminal, task }: RemoteContext,
  { yes, dryRun }: WriteFlags & { yes?: boolean },
): Promise<Sighting> {
  const sighting = await lookAt(address, appRoot(), task)
  const { look, isCurrent } = sighting
  if (isCurrent) return sighting
  const { machine } = look.home
  const refusal = (cause: string): SatchelError =>
    new SatchelError(
      'refused',
      `${cause}, so the command was not run.`,
      pasteable`To put it there: satchel --hermes-home ${look.home.address} remote install`,
    )
  const isAsked = look.copy && !yes && !dryRun && terminal.isInteractive
  if (look.copy && !isAsked) terminal.log('INFO', describeCopy(look))
  if (dryRun)
    throw refusal(`This version of Satchel is not on ${machine}, and a dry run copies nothing`)
  if (isAsked ? !(await terminal.confirm([...describeCopy(look), 'Copy it?'])) : look.copy && !yes)
    throw refusal(`Satchel is not on ${machine} yet`)
  if (!look.copy) terminal.log('INFO', `Bringing Satchel on ${machine} to this version.`)
  return provideEngine(sighting, task)
}

export async function status(context: RemoteContext, flags: ReportFlags): Promise<ExitCode> {
  const sighting = await lookAt(context.address, appRoot(), context.task)
  return report(context, flags, sighting, stateOf(sighting))
}

export async function install(context: RemoteContext, flags: WriteFlags): Promise<ExitCode> {
  const sighting = await lookAt(context.address, appRoot(), context.task)
  if (sighting.look.copy) context.terminal.log('INFO', describeCopy(sighting.look))
  if (!flags.dryRun) await provideEngine(sighting, context.task)
  return report(context, flags, sighting, flags.dryRun ? stateOf(sighting) : 'current')
}

export async function remove(context: RemoteContext, flags: WriteFlags): Promise<ExitCode> {
  const sighting = await lookAt(context.address, appRoot(), context.task)
  if (!flags.dryRun) await removeEngine(sighting, context.task)
  if (!sighting.look.copy)
    context.terminal.log(
      'WARNING',
      'Without it, a composer there gives no hints, in any home of this user. Skills and History stay.',
    )
  return report(context, flags, sighting, flags.dryRun ? stateOf(sighting) : 'absent')
}

const STATES = { absent: 'not there', other: 'another version', current: 'this version' } as const

function stateOf({ look, isCurrent }: Sighting): keyof typeof STATES {
  if (look.copy) return 'absent'
  return isCurrent ? 'current' : 'other'
}

function report(
  { terminal }: RemoteContext,
  { json, dryRun }: WriteFlags,
  { look, there: { folder } }: Sighting,
  state: keyof typeof STATES,
): ExitCode {
  const { home, root, node, copy } = look
  if (json) terminal.json({ address: home.address, home: root, node, folder, state, copy, dryRun })
  else
    terminal.print([
      `Home: ${root} on ${home.machine}`,
      `Node: ${node.version} (${node.path})`,
      `Satchel: ${STATES[state]} (${folder})`,
    ])
  if (dryRun) terminal.log('INFO', DRY_RUN_NOTE)
  return EXIT.done
}

function describeCopy({ home, node, copy }: RemoteLook): string[] {
  if (!copy) return []
  return [
    `Satchel runs beside the home, and for that copies ${count(copy.files, 'file')} to ${copy.folder} on ${home.machine}:`,
    ...table(copy.parts.map(({ name, bytes }) => [name, byteSize(bytes)])).map(
      (line) => `  ${line.trimEnd()}`,
    ),
    `They run in the Node ${node.version} that is there. No service is set up, and no port is opened.`,
  ]
}
