import { plain } from '../../core/actions/prepared.ts'
import { nameOf } from '../../core/base/paths.ts'
import { planMoveClones } from '../../core/sync/old-clones.ts'
import { runChange } from '../change.ts'
import { EXIT, type Context, type ExitCode, type WriteFlags } from '../context.ts'
import { logOutcome } from '../outcome.ts'

export async function moveClones(context: Context, flags: WriteFlags): Promise<ExitCode> {
  const [{ home, terminal }, { json, dryRun }] = [context, flags]
  const { view, outcome } = await runChange(
    context,
    flags,
    plain(() => planMoveClones(home)),
    {
      ask: ({ moves }) => (moves.length > 0 ? [] : undefined),
    },
  )
  if (logOutcome(terminal, outcome)) return EXIT.failed
  const clones = view.moves.map(({ before }) => nameOf(before))
  if (json) terminal.json({ home: home.root, clones, dryRun: dryRun ?? false })
  else if (clones.length === 0) terminal.print('There are no old clones.')
  else
    terminal.print(`${dryRun ? 'Would move' : 'Moved'} to satchel/old-clones: ${clones.join(', ')}`)
  return EXIT.done
}
