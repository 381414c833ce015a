// Plan, ask, apply and report: the part that `sync`, `add` and `clear` share.
import { changesHome } from '../../shared/backup.ts'
import type { CheckForecast } from '../../shared/checks.ts'
import { changesFiles, hasNews, type Outcome, type Plan, type Question } from '../../shared/plan.ts'
import type { RunResult } from '../core/actions/run.ts'
import { fromPlan, outcomeOf } from '../core/actions/sync.ts'
import { planAsApplied, transactionOf } from '../core/sync/answering.ts'
import type { PreparedPlan } from '../core/sync/plan.ts'
import { describeBackupPlan, logBackupPlan } from './backup-report.ts'
import { runChange } from './change.ts'
import { foreseeChecks, logCheckEffects } from './check-effects.ts'
import {
  DRY_RUN_NOTE,
  EXIT,
  RELOAD_NOTE,
  type Context,
  type ExitCode,
  type WriteFlags,
} from './context.ts'
import { logOutcome } from './outcome.ts'
import { describeEntry, describeSettings, logTrouble } from './plan-report.ts'

export interface AnswerFlags extends WriteFlags {
  readonly yes?: boolean
  readonly allowCommunity?: boolean
  readonly replaceUnmanaged?: boolean
  readonly mergeUnmanaged?: boolean
  /** The digest of a lock. */
  readonly approve?: string
  /** What to give that to. */
  readonly lockCommand?: string
}

const ANSWERS: Record<
  Exclude<Question['kind'], 'lock'>,
  readonly [flag: keyof AnswerFlags, spelling: string]
> = {
  'mass-removal': ['yes', '--yes'],
  'nothing-found': ['yes', '--yes'],
  unmanaged: ['replaceUnmanaged', '--merge-unmanaged or --replace-unmanaged'],
}

/** `extra` are further fields for the JSON. */
export async function execute(
  context: Context,
  flags: AnswerFlags,
  plan: () => Promise<PreparedPlan>,
  extra: object = {},
): Promise<ExitCode> {
  const asApplied = ({
    view,
    answers = [],
    outcome: committed,
  }: RunResult<PreparedPlan>): [Plan, Outcome] => {
    const outcome = outcomeOf(view, answers, committed)
    return [flags.dryRun ? view.plan : planAsApplied(view, answers, outcome), outcome]
  }
  let checks: CheckForecast | undefined
  const result = await runChange(context, flags, fromPlan(plan), {
    async ask(prepared) {
      const answers = await answer(context, flags, prepared.plan)
      const isNews = prepared.plan.entries.some((entry) => entry.mode ?? hasNews(entry))
      checks = isNews ? await foreseeChecks(context, transactionOf(prepared, answers)) : undefined
      return answers
    },
    onPartlyDone(part) {
      if (!flags.json) printPlan(context, ...asApplied(part))
      const missed = part.outcome.missed.filter(({ wasChanged }) => wasChanged)
      logOutcome(context.terminal, { ...part.outcome, missed })
      context.terminal.log('INFO', 'Something changed meanwhile; planning again.')
    },
  })
  return report(context, flags, ...asApplied(result), { ...extra, checks })
}

async function answer({ terminal }: Context, flags: AnswerFlags, plan: Plan): Promise<string[]> {
  const accepted: string[] = []
  for (const entry of plan.entries) {
    for (const { id, kind, message, alternative, digest } of entry.questions) {
      if (kind === 'lock') {
        const question = [...plan.entries.flatMap(describeEntry), `${message} Allow them all?`]
        const mayAsk = terminal.isInteractive && !flags.dryRun
        if (flags.approve === digest || (mayAsk && (await terminal.confirm(question))))
          accepted.push(id)
      } else if (alternative && flags.mergeUnmanaged) accepted.push(alternative)
      else if (flags[ANSWERS[kind][0]]) accepted.push(id)
      else if (!terminal.isInteractive || flags.dryRun) continue
      else if (!alternative) {
        if (await terminal.confirm([...describeEntry(entry), `${message} Go ahead?`]))
          accepted.push(id)
      } else if (await terminal.confirm(`${message} Keep it as your edited copy?`))
        accepted.push(alternative)
      else if (await terminal.confirm('Replace it, then?')) accepted.push(id)
    }
  }
  return accepted
}

async function report(
  context: Context,
  flags: AnswerFlags,
  plan: Plan,
  outcome: Outcome,
  { checks, ...extra }: { checks?: CheckForecast },
): Promise<ExitCode> {
  const { terminal } = context
  if (flags.json)
    terminal.json({ ...plan, ...extra, dryRun: flags.dryRun ?? false, checks, outcome })
  else printPlan(context, plan, flags.dryRun ? undefined : outcome)

  logCheckEffects(terminal, checks)
  if (plan.editsConfig && outcome.operation !== null)
    terminal.log('INFO', 'The list of sources was updated.')
  if (plan.entries.some(({ mode }) => mode === 'on-demand'))
    (await import('./on-demand-warning.ts')).warnUnlessInEffect(context)
  const isIncomplete = plan.backup !== undefined && logBackupPlan(terminal, plan.backup)
  const hasFailures = logTrouble(plan, terminal) || isIncomplete
  const told = new Set(plan.entries.flatMap(({ items }) => items.map(({ problem }) => problem)))
  logOutcome(terminal, {
    ...outcome,
    missed: outcome.missed.filter(({ problem }) => !told.has(problem)),
  })
  for (const { kind, message, digest } of outcome.held) {
    terminal.log(
      'WARNING',
      kind === 'lock'
        ? [`Held back: ${message} To approve it:`, `  ${flags.lockCommand} --approve ${digest}`]
        : `Held back: ${message} To go ahead, run again with ${ANSWERS[kind][1]}.`,
    )
  }
  if (plan.isFrozen && outcome.operation === null && (hasFailures || outcome.held.length > 0))
    terminal.log('ERROR', 'The lock was not installed, and nothing was changed.')
  if (flags.dryRun) terminal.log('INFO', DRY_RUN_NOTE)
  else if (
    outcome.operation !== null &&
    (plan.backup?.brought.some(changesHome) ||
      plan.entries.some(({ items, takenNames }) => takenNames ?? items.some(changesFiles)))
  ) {
    terminal.log('INFO', `${RELOAD_NOTE} To take it back: satchel undo ${outcome.operation}`)
  } else if (outcome.operation !== null && (plan.settings ?? plan.backup))
    terminal.log('INFO', `To take it back: satchel undo ${outcome.operation}`)
  const addsServer = plan.backup?.brought.some((one) => one.kind === 'server' && changesHome(one))
  if (outcome.operation !== null && (addsServer ?? plan.settings?.servers.length))
    terminal.log('INFO', 'A running Hermes starts the MCP servers after /reload-mcp.')
  // What is behind an open question has not been recorded, so it cannot be approved yet.
  const offered = plan.entries
    .filter(
      ({ questions }) =>
        !questions.some((question) => !question.key && outcome.held.includes(question)),
    )
    .flatMap(({ items }) => items.filter(({ action }) => action === 'hold'))
  const waiting = [
    ...offered,
    ...(plan.backup?.brought.flatMap(({ name, held }) => (held ? { name, ...held } : [])) ?? []),
  ]
  const left =
    waiting.length > 0
      ? await (await import('./review-prompt.ts')).offerReview(context, flags, waiting)
      : 0
  return hasFailures || left + outcome.held.length + outcome.missed.length > 0
    ? EXIT.failed
    : EXIT.done
}

function printPlan({ terminal }: Context, plan: Plan, outcome?: Outcome): void {
  for (const entry of plan.entries) {
    const isHeld = outcome?.held.some(
      (question) => plan.isFrozen ?? (!question.key && entry.questions.includes(question)),
    )
    const [heading = '', ...details] = describeEntry(entry)
    terminal.print([isHeld ? `Held back, not applied: ${heading}` : heading, ...details])
  }
  if (plan.settings) terminal.print(describeSettings(plan.settings))
  if (plan.backup) terminal.print(describeBackupPlan(plan.backup))
}
