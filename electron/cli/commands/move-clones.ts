import { readState } from '../../core/store/state.ts'
import { findOldClones, moveOldClones } from '../../core/sync/old-clones.ts'
import { EXIT, type Context, type ExitCode, type WriteFlags } from '../context.ts'
import { logOutcome } from '../outcome.ts'

export async function moveClones(
  { home, terminal }: Context,
  { json, dryRun }: WriteFlags,
): Promise<ExitCode> {
  terminal.log('INFO', `Hermes home: ${home.root}`)
  const clones = findOldClones(home, readState(home))
  if (clones.length > 0 && !dryRun && logOutcome(terminal, await moveOldClones(home)))
    return EXIT.failed
  if (json) terminal.json({ home: home.root, clones, dryRun: dryRun ?? false })
  else if (clones.length === 0) terminal.print('There are no old clones.')
  else
    terminal.print(`${dryRun ? 'Would move' : 'Moved'} to satchel/old-clones: ${clones.join(', ')}`)
  return EXIT.done
}
