import { SatchelError } from '../../core/base/errors.ts'
import type { Definers } from './definers.ts'

/** With a remote home, `remote/dispatch.ts` has these. */
function refuseLocalHome(): never {
  throw new SatchelError(
    'bad-input',
    'This command is for a home on another machine.',
    'Name one, as in: --hermes-home ssh://user@host',
  )
}

export function defineRemote({ group, reporting, writing, action }: Definers): void {
  const remote = group(
    'remote',
    "manage Satchel's copy on the machine of an ssh://, docker:// or wsl:// home",
  )
  for (const command of [
    reporting('status', 'show whether it is there, and can run', remote),
    writing('install', 'copy it there without a question, or update it', remote),
    writing('remove', 'delete it there, and leave the home as it is', remote),
  ])
    command.action(action(async () => refuseLocalHome))
}
