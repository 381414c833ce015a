import { abridge } from '../../../shared/words.ts'
import { forgetRequests } from '../../core/compose/forget.ts'
import { recentComposes } from '../../core/compose/log.ts'
import { nameHome } from '../change.ts'
import { EXIT, type Context, type ExitCode, type WriteFlags } from '../context.ts'
import { printTable } from '../terminal.ts'

const SHOWN_LENGTH = 60

export function recent(
  context: Context,
  { json, clear, dryRun = false }: WriteFlags & { clear?: boolean },
): ExitCode {
  const { home, terminal } = context
  nameHome(context)
  if (clear) {
    if (!dryRun) forgetRequests(home)
    if (json) terminal.json({ home: home.root, dryRun })
    else terminal.print(`${dryRun ? 'Would clear' : 'Cleared'} the recent requests.`)
    return EXIT.done
  }
  const all = recentComposes(home)
  if (json) terminal.json(all)
  else if (all.length === 0) terminal.print('No request is on record.')
  else
    printTable(terminal, [
      ['FROM', 'REQUEST', 'SKILLS', ''],
      ...all.map(({ origin, request, suggested, failure = '' }) => [
        origin,
        requestCell(request),
        suggested.join(', '),
        failure,
      ]),
    ])
  return EXIT.done
}

export function requestCell(request: string): string {
  return abridge(request, SHOWN_LENGTH) || '(not on record)'
}
