import { create } from 'zustand'
import { changesHome, type BackupRequest } from '../../shared/backup.ts'
import type { MoveInRequest } from '../../shared/move-in.ts'
import {
  changesFiles,
  hasNews,
  type Outcome,
  type Plan,
  type PlanRequest,
} from '../../shared/plan.ts'
import type { Problem, Result } from '../../shared/problem.ts'
import type { Progress } from '../../shared/progress.ts'
import { count, someOf } from '../../shared/words.ts'
import { call, Latest, type CallOptions } from '../api.ts'
import { runChange } from '../app/run-change.ts'
import { refresh } from '../app/store.ts'
import { showInChanges } from '../changes/store.ts'
import { announce, RELOAD_NOTE } from '../history/announce.ts'
import { showInReview } from '../review/store.ts'

/** Something that the user asked for, and the words for it. */
export interface Job {
  readonly request: PlanRequest | MoveInRequest | BackupRequest
  readonly title: string
  /** On the button that applies the plan. */
  readonly verb: string
  readonly doneMessage: string
  /** When there was nothing to do. */
  readonly idleMessage?: string
  /** Apply without showing the plan, unless it has a problem or leaves a user without its skill. An Undo is offered instead. */
  readonly isImmediate?: boolean
  readonly onPlanned?: (plan: Plan) => void
  readonly onApplied?: (plan: Plan) => void
}

export type PlanFlow = { readonly job: Job } & (
  | { readonly step: 'planning' | 'applying'; readonly progress: Progress }
  | { readonly step: 'ready'; readonly id: string; readonly plan: Plan }
  | { readonly step: 'failed'; readonly problem: Problem }
)

export const usePlan = create<{ readonly flow?: PlanFlow }>(() => ({}))
const work = new Latest()

function show(flow: PlanFlow | undefined): void {
  usePlan.setState({ flow })
}

export async function startJob(job: Job): Promise<void> {
  const signal = work.start()
  const onProgress = (progress: Progress): void => show({ job, step: 'planning', progress })
  onProgress({ message: 'Working out what would change' })
  const { request } = job
  const result = await makePlan(request, { signal, onProgress })
  if (signal.aborted) return
  if (!result.ok) {
    refresh()
    return show({ job, step: 'failed', problem: result.problem })
  }

  const { id, plan } = result.value
  job.onPlanned?.(plan)
  const hasTrouble = plan.entries.some(
    ({ problems, questions, items }) =>
      problems.length + questions.length > 0 || items.some(({ problem }) => problem),
  )
  const isNews =
    request.type === 'move-in' ||
    request.type === 'backup' ||
    plan.entries.some((entry) => entry.compatibility !== undefined || hasNews(entry))
  const concernsOthers = (plan.users ?? []).some(
    ({ kind, isCarried }) => kind !== 'setting' && !isCarried,
  )
  // Part of a reference may have had no effect.
  const hasWarning = job.request.type === 'install' && plan.warnings.length > 0
  if (hasTrouble || hasWarning || concernsOthers || (isNews && !job.isImmediate))
    show({ job, step: 'ready', id, plan })
  else await applyPlan(job, id, plan, [])
}

/** What the user is still looking at is not applied for them. */
export function renewPlan(): void {
  const { flow } = usePlan.getState()
  if (flow?.step === 'ready') void startJob({ ...flow.job, isImmediate: false })
}

function makePlan(
  request: Job['request'],
  options: CallOptions,
): Promise<Result<{ id: string; plan: Plan }>> {
  if (request.type === 'move-in') return call('moveIn.plan', { ids: request.ids }, options)
  if (request.type !== 'backup') return call('plan.make', { request }, options)
  return call('backup.plan', { from: request.from, isMine: request.isMine }, options)
}

/** The plan is made again, since other items' mentions depend on who keeps the name. */
export async function keepName(job: Job, key: string, isKept: boolean): Promise<void> {
  const { request } = job
  if (request.type !== 'sync') return
  const others = (request.keepNames ?? []).filter((other) => other !== key)
  await startJob({ ...job, request: { ...request, keepNames: isKept ? [...others, key] : others } })
}

export async function applyPlan(
  job: Job,
  id: string,
  plan: Plan,
  accept: readonly string[],
): Promise<void> {
  await runChange(
    'plan.apply',
    { id, accept },
    {
      working: 'Applying',
      onProgress: (progress) => show({ job, step: 'applying', progress }),
      onProblem: (problem) => show({ job, step: 'failed', problem }),
      onDone(outcome) {
        show(undefined)
        job.onApplied?.(plan)
        report(job, plan, outcome)
      },
    },
  )
}

export function closePlan(): void {
  work.cancel()
  show(undefined)
}

function report(job: Job, plan: Plan, outcome: Outcome): void {
  const { held } = outcome
  const items = plan.entries.flatMap((entry) => entry.items)
  const kept = items.filter(({ action }) => action === 'skip' || action === 'merge').length
  const archived = items.filter(({ action }) => action === 'archived').length
  const conflicts = items.filter(({ action }) => action === 'conflict')
  const extensions = plan.entries.flatMap((entry) => entry.extensions)
  const { hold: heldExtensions = [], remove: gone = [] } = Object.groupBy(
    extensions,
    ({ action }) => action,
  )
  const { brought = [], secrets = [] } = plan.backup ?? {}
  const changesSkills = items.some(changesFiles) || brought.some(changesHome)
  const hasChanges =
    changesSkills ||
    gone.length > 0 ||
    plan.settings !== undefined ||
    plan.entries.some(({ takenNames }) => takenNames)
  const heldItems = items.filter(({ action }) => action === 'hold')
  const waiting = [...heldItems, ...heldExtensions, ...brought.flatMap((one) => one.held ?? [])]
  const refused = items.find(({ action }) => action === 'refuse')
  const failed = plan.entries.flatMap(({ name, problems }) => (problems.length > 0 ? name : []))
  const failure = failed.length > 0 && `Failed: ${someOf(failed, 3)}.`
  if (waiting.length > 0 && !hasChanges) {
    announce(
      outcome,
      `Waiting for your review: ${count(waiting.length, 'item')}`,
      [failure, 'Hermes gets nothing until you allow it.'].filter(Boolean).join(' '),
    )
    return showInReview(heldItems.length > 1 ? undefined : waiting[0]?.key)
  }
  if (refused && job.request.type === 'install') return showInReview(refused.key)
  const staying = job.request.type === 'uninstall' && items.find(({ action }) => action === 'skip')
  if (staying)
    return announce(
      outcome,
      `${staying.name} stays as your own, since it has edits`,
      'It gets no more updates. To be rid of it, delete it in the Library.',
    )
  const details = [
    failure,
    conflicts.length > 0 && `To resolve in Changes: ${count(conflicts.length, 'skill')}.`,
    waiting.length > 0 && `Waiting in Review: ${count(waiting.length, 'item')}.`,
    archived > 0 && `Left in Hermes' archive: ${count(archived, 'skill')}.`,
    kept > 0 && `Your edits to ${count(kept, 'skill')} were kept.`,
    held.length > 0 &&
      `${count(held.length, 'change')} that you did not confirm still ${held.length === 1 ? 'waits' : 'wait'}.`,
    gone.some(({ kind }) => kind === 'hooks') && 'Its hooks have stopped.',
    gone.some(({ kind }) => kind === 'server') && 'Its MCP servers go after /reload-mcp.',
    secrets.length > 0 &&
      `To fill in, in Hermes' .env: ${someOf(secrets.map(({ variable }) => variable))}.`,
    changesSkills && RELOAD_NOTE,
    (!!plan.settings?.servers.length ||
      brought.some((one) => one.kind === 'server' && changesHome(one))) &&
      'The MCP servers start after /reload-mcp.',
  ]
  const quietTitle = conflicts.length > 0 ? 'The update waits for you' : job.idleMessage
  const title = !hasChanges && !plan.editsConfig && quietTitle
  announce(
    title ? { ...outcome, operation: null } : outcome,
    title || job.doneMessage,
    details.filter(Boolean).join(' '),
  )
  const isImport = job.request.type === 'import' || job.request.type === 'dependency'
  if (conflicts[0]) showInChanges(conflicts[0].key)
  else if (['move-in', 'backup'].includes(job.request.type) && waiting.length > 0)
    showInReview(undefined)
  // A trusted source's skills are in, and the import would look finished without its hooks.
  else if (isImport && heldExtensions[0]) showInReview(heldExtensions[0].key)
}
