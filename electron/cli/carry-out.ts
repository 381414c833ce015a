import { failuresOf } from '../../shared/plan.ts'
import { compareTrees } from '../core/base/tree.ts'
import { commit, type Transaction } from '../core/store/store.ts'
import { EXIT, RELOAD_NOTE, type Context, type ExitCode, type WriteFlags } from './context.ts'
import { logOutcome } from './outcome.ts'
import { pasteable } from './pasteable.ts'

/** Commits one transaction, unless it is a dry run, and reports it. */
export async function carryOut(
  { home, terminal, task }: Context,
  { json, dryRun = false }: WriteFlags,
  transaction: Transaction & { notes?: readonly string[] },
  { isOtherHome = false }: { isOtherHome?: boolean } = {},
): Promise<ExitCode> {
  terminal.log('INFO', `Hermes home: ${home.root}`)
  const { title, notes = [] } = transaction
  const outcome = dryRun
    ? { operation: null, missed: transaction.missed ?? [] }
    : await commit(home, transaction, task)
  const failures = failuresOf(outcome)
  const skills = transaction.skills
    .filter(({ before }) => !failures.has(before.key))
    .map(({ before, after }) => ({
      key: after.key,
      files: compareTrees(before.tree ?? [], after.tree ?? []),
    }))
    .filter(({ files }) => files.length > 0)

  if (json) terminal.json({ home: home.root, title, dryRun, skills, notes, outcome })
  else {
    const lines = skills.flatMap(({ key, files }) =>
      files.map(({ change, path }) => `  ${change.padEnd(8)} ${key}/${path}`),
    )
    const share = lines.length > 0 ? 'Done in part' : 'Not done'
    terminal.print([failures.size > 0 ? `${share}: ${title}` : title, ...lines])
  }
  for (const note of notes) terminal.log('WARNING', note)
  const hasFailed = logOutcome(terminal, outcome)
  if (dryRun) terminal.log('INFO', 'This was a dry run: nothing was changed.')
  else if (outcome.operation !== null) {
    const undo = isOtherHome
      ? pasteable`satchel --hermes-home ${home.root} undo ${outcome.operation}`
      : `satchel undo ${outcome.operation}`
    terminal.log('INFO', `${skills.length > 0 ? `${RELOAD_NOTE} ` : ''}To take it back: ${undo}`)
  }
  return hasFailed ? EXIT.failed : EXIT.done
}
