import type { BundledUpdate } from '../../../shared/changes.ts'
import { failuresOf } from '../../../shared/plan.ts'
import { someOf } from '../../../shared/words.ts'
import { plain } from '../../core/actions/prepared.ts'
import { planBundledSync } from '../../core/changes/bundled/sync.ts'
import { runChange } from '../change.ts'
import {
  DRY_RUN_NOTE,
  EXIT,
  RELOAD_NOTE,
  type Context,
  type ExitCode,
  type WriteFlags,
} from '../context.ts'
import { logOutcome } from '../outcome.ts'
import { pasteable } from '../pasteable.ts'

const TALLY: Record<BundledUpdate['action'], string> = {
  update: 'updated',
  merge: 'merged',
  conflict: 'in conflict',
  'no-upstream': 'without upstream',
  skip: 'left for the next sync',
  unchanged: 'unchanged',
  fail: 'failed',
}

export async function syncBundled(
  context: Context,
  names: readonly string[],
  flags: WriteFlags,
): Promise<ExitCode> {
  const [{ home, task, terminal }, { json, dryRun = false }] = [context, flags]
  const plan = plain(() => planBundledSync(home, names, { ...task, dryRun }))
  const { view, outcome } = await runChange(context, flags, plan)
  const failures = failuresOf(outcome)
  const skills = view.updates.map((one): BundledUpdate =>
    failures.has(one.key) ? { ...one, action: 'fail', notes: [], files: [] } : one,
  )

  const { notes: remarks = [] } = view
  if (json) terminal.json({ home: home.root, dryRun, skills, notes: remarks, outcome })
  else
    terminal.print([
      ...(skills.length > 0 || remarks.length === 0 ? describe(skills) : []),
      ...remarks,
    ])
  for (const { action, key, notes, files } of skills) {
    if (action !== 'conflict' && action !== 'no-upstream' && action !== 'skip') continue
    const changed = files.length > 0 ? ` (${someOf(files.map(({ path }) => path))})` : ''
    const next = pasteable`satchel diff ${key}`
    terminal.log('WARNING', `${key}${changed}: ${notes.join(' ')} See: ${next}`)
  }
  const hasFailed = logOutcome(terminal, outcome)
  if (dryRun) terminal.log('INFO', DRY_RUN_NOTE)
  else if (outcome.operation !== null)
    terminal.log('INFO', `${RELOAD_NOTE} To take it back: satchel undo ${outcome.operation}`)
  return hasFailed ? EXIT.failed : EXIT.done
}

function describe(skills: readonly BundledUpdate[]): string[] {
  const tally = Object.entries(TALLY).flatMap(([action, word]) => {
    const amount = skills.filter((one) => one.action === action).length
    return amount > 0 ? [`${amount} ${word}`] : []
  })
  return [
    `Bundled skills: ${tally.join(', ') || 'this home has none'}`,
    ...skills
      .filter(({ action }) => action === 'update' || action === 'merge')
      .flatMap(({ action, name, notes }) => [
        `  ${action.toUpperCase().padEnd(7)} ${name}`,
        ...notes.map((note) => `${' '.repeat(10)}${note}`),
      ]),
  ]
}
