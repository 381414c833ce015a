// A command whose home is on another machine.
import type { Command } from 'commander'
import { parseAddress, describeAddress, type Address } from '../../core/remote/address.ts'
import { openWindow } from '../commands/app.ts'
import type { Context, ExitCode } from '../context.ts'
import type { Interruption } from '../interruption.ts'
import { install, remove, status } from './engine-there.ts'
import { addressing } from './hints.ts'
import { forward } from './near-side.ts'
import { fullName } from './path-arguments.ts'

export interface RemoteContext extends Pick<Context, 'terminal' | 'task'> {
  readonly address: Address
}

const ABOUT_THE_ENGINE = new Map([
  ['remote status', status],
  ['remote install', install],
  ['remote remove', remove],
])

export function runRemotely(
  command: Command,
  home: string,
  { terminal, task }: Pick<Context, 'terminal' | 'task'>,
  interruption: Interruption,
): Promise<ExitCode> {
  const context = { address: parseAddress(home), terminal, task }
  const { address } = describeAddress(context.address)
  const name = fullName(command)
  if (name === 'app') return openWindow(address)
  terminal.reword = addressing(address, command)
  if (command.options.some(({ long }) => long === '--dry-run'))
    terminal.log('INFO', `Hermes home: ${address}`)
  const runHere = ABOUT_THE_ENGINE.get(name)
  return runHere
    ? interruption.guard(() => runHere(context, command.opts()))
    : forward(context, command, interruption)
}
