import type { CheckForecast } from '../../shared/checks.ts'
import { describeModeChanges, MODES_NOTE } from '../../shared/modes.ts'
import { plain } from '../core/actions/prepared.ts'
import { readOnDemandState } from '../core/compose/on-demand-state.ts'
import type { ModesTransaction } from '../core/library/modes.ts'
import { runChange } from './change.ts'
import { foreseeChecks, logCheckEffects } from './check-effects.ts'
import { DRY_RUN_NOTE, EXIT, type Context, type ExitCode, type WriteFlags } from './context.ts'
import { warnUnlessInEffect } from './on-demand-warning.ts'
import { logOutcome } from './outcome.ts'

/** Makes a change of modes, unless it is a dry run, and reports it. */
export async function carryOutModes(
  context: Context,
  flags: WriteFlags,
  plan: () => ModesTransaction,
  asksOnDemand = false,
): Promise<ExitCode> {
  const [{ home, terminal }, { json, dryRun = false }] = [context, flags]
  let checks: CheckForecast | undefined
  const { view, outcome } = await runChange(context, flags, plain(plan), {
    async ask(transaction) {
      checks = await foreseeChecks(context, transaction)
      return []
    },
  })
  const { title, notes = [], changes } = view
  const files = view.files.map(({ path }) => path)

  if (!json)
    terminal.print([
      files.length > 0 ? title : 'There is nothing to change.',
      ...describeModeChanges(changes).map((line) => `  ${line}`),
      ...notes,
    ])
  logCheckEffects(terminal, checks)
  const onDemand =
    asksOnDemand || changes.some(({ to }) => to === 'on-demand')
      ? warnUnlessInEffect(context)
      : readOnDemandState(home)
  if (json)
    terminal.json({
      home: home.root,
      title,
      dryRun,
      changes,
      files,
      notes,
      onDemand,
      checks,
      outcome,
    })
  const hasFailed = logOutcome(terminal, outcome)
  if (dryRun) terminal.log('INFO', DRY_RUN_NOTE)
  else if (outcome.operation !== null)
    terminal.log('INFO', `${MODES_NOTE} To take it back: satchel undo ${outcome.operation}`)
  return hasFailed ? EXIT.failed : EXIT.done
}
