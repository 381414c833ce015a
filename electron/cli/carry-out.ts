import { failuresOf, type Committed } from '../../shared/plan.ts'
import { plain, type PlanTransaction } from '../core/actions/prepared.ts'
import { compareTrees } from '../core/base/tree.ts'
import type { Transaction } from '../core/store/transaction.ts'
import { runChange } from './change.ts'
import {
  DRY_RUN_NOTE,
  EXIT,
  RELOAD_NOTE,
  type Context,
  type ExitCode,
  type WriteFlags,
} from './context.ts'
import { logOutcome } from './outcome.ts'
import { pasteable } from './pasteable.ts'

/** Makes a change to skills, unless it is a dry run, and reports it. */
export async function carryOut(
  context: Context,
  flags: WriteFlags,
  plan: PlanTransaction,
  options?: ReportOptions,
): Promise<ExitCode> {
  const { view, outcome } = await runChange(context, flags, plain(plan))
  return reportChange(context, flags, view, outcome, options)
}

interface ReportOptions {
  readonly isOtherHome?: boolean
  /** When Hermes sees the change, where that is not on reloading the skills. */
  readonly whenSeen?: string
  /** Lines for under the title. */
  readonly details?: readonly string[]
}

export function reportChange(
  { home, attendance, terminal }: Context,
  { json, dryRun = false }: WriteFlags,
  transaction: Pick<Transaction, 'title' | 'notes'> & Partial<Pick<Transaction, 'skills'>>,
  outcome: Committed,
  { isOtherHome = false, whenSeen, details = [] }: ReportOptions = {},
): ExitCode {
  const { title, notes = [] } = transaction
  const failures = failuresOf(outcome)
  const skills = (transaction.skills ?? [])
    .filter(({ before }) => !failures.has(before.key))
    .map(({ before, after }) => ({
      key: after.key,
      files: compareTrees(before.tree ?? [], after.tree ?? []),
    }))
    .filter(({ files }) => files.length > 0)

  if (json)
    terminal.json({
      home: home.root,
      title,
      dryRun,
      skills,
      notes: notes.concat(whenSeen ?? []),
      outcome,
    })
  else {
    const lines = skills.flatMap(({ key, files }) =>
      files.map(({ change, path }) => `  ${change.padEnd(8)} ${key}/${path}`),
    )
    const share = lines.length > 0 ? 'Done in part' : 'Not done'
    terminal.print([
      failures.size > 0 ? `${share}: ${title}` : title,
      ...lines,
      ...details.map((line) => `  ${line}`),
    ])
  }
  for (const note of notes) terminal.log('WARNING', note)
  const hasFailed = logOutcome(terminal, outcome)
  if (dryRun) terminal.log('INFO', DRY_RUN_NOTE)
  else if (outcome.operation !== null) {
    const undo = isOtherHome
      ? pasteable`satchel --hermes-home ${attendance?.addressOf(home.root) ?? home.root} undo ${outcome.operation}`
      : `satchel undo ${outcome.operation}`
    const seen = whenSeen ?? (skills.length > 0 && RELOAD_NOTE)
    terminal.log('INFO', `${seen ? `${seen} ` : ''}To take it back: ${undo}`)
  }
  return hasFailed ? EXIT.failed : EXIT.done
}
