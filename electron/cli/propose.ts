import { describeUser } from '../../shared/names.ts'
import { failuresOf, type Committed } from '../../shared/plan.ts'
import type { Proposal } from '../../shared/proposal.ts'
import { asProposal, type PlanTransaction } from '../core/actions/prepared.ts'
import { unifiedDiff } from '../core/changes/unified-diff.ts'
import { isEmpty } from '../core/store/records.ts'
import { runChange } from './change.ts'
import { DRY_RUN_NOTE, EXIT, type Context, type ExitCode, type WriteFlags } from './context.ts'
import { logOutcome } from './outcome.ts'

export interface Done extends Pick<Proposal, 'title' | 'notes' | 'users'> {
  readonly home: string
  readonly dryRun: boolean
  readonly files: readonly string[]
  readonly outcome: Committed
}

function hunksOf(before: string, after: string): string[] {
  const diff = unifiedDiff('', { data: Buffer.from(before) }, { data: Buffer.from(after) })
  if (!diff.includes('@@')) return ['    The text stays the same.']
  return diff
    .slice(diff.indexOf('@@'))
    .trimEnd()
    .split(/\r?\n/)
    .map((line) => `    ${line}`)
}

/** Shows a change to files, and makes it unless this is a dry run. The caller prints the JSON. */
export async function propose(
  context: Context,
  flags: WriteFlags,
  plan: PlanTransaction,
  whenSeen = 'A running Hermes sees this after a restart.',
): Promise<Done> {
  const [{ home, terminal }, { json, dryRun = false }] = [context, flags]
  const { view, transaction, outcome } = await runChange(context, flags, asProposal(home, plan))
  const { title, notes, files, users } = view
  const lines = files.flatMap(({ path, before, after }) =>
    before === null || after === null
      ? `  ${after === null ? 'delete' : 'add'} ${path}`
      : [`  change ${path}`, ...hunksOf(before, after)],
  )
  const heading = failuresOf(outcome).size > 0 ? `Done in part: ${title}` : title
  if (!json)
    terminal.print([
      transaction && !isEmpty(transaction) ? heading : 'There is nothing to change.',
      ...lines,
      ...(users ?? []).map(describeUser),
      ...notes,
    ])
  logOutcome(terminal, outcome)
  if (dryRun) terminal.log('INFO', DRY_RUN_NOTE)
  else if (outcome.operation !== null)
    terminal.log('INFO', `${whenSeen} To take it back: satchel undo ${outcome.operation}`)
  return {
    home: home.root,
    title,
    notes,
    users,
    dryRun,
    files: files.map(({ path }) => path),
    outcome,
  }
}

export async function proposeAndReport(
  context: Context,
  flags: WriteFlags,
  plan: PlanTransaction,
): Promise<ExitCode> {
  const done = await propose(context, flags, plan)
  if (flags.json) context.terminal.json(done)
  return done.outcome.missed.length > 0 ? EXIT.failed : EXIT.done
}
