import { create } from 'zustand'
import { suggestedIds, type Survey } from '../../shared/move-in.ts'
import type { Result } from '../../shared/problem.ts'
import { call, Latest } from '../api.ts'
import { answerTo, untilLoaded } from '../app/queries.ts'
import { homeComputer } from '../app/store.ts'
import { startJob } from '../plan/store.ts'
import { topDialog } from '../ui/dialog-stack.ts'
import { showToast } from '../ui/toasts.ts'

interface MoveInState {
  readonly isOpen: boolean
  /** Undefined while Satchel is looking. */
  readonly survey?: Result<Survey>
  readonly ticked: readonly string[]
  /** This home has had its one offer. */
  readonly wasOffered: boolean
}

export const useMoveIn = create<MoveInState>(() => ({
  isOpen: false,
  ticked: [],
  wasOffered: false,
}))
const looking = new Latest()

function show(survey?: Result<Survey>): void {
  const ticked = survey?.ok ? suggestedIds(survey.value) : []
  useMoveIn.setState({ isOpen: true, survey, ticked })
}

export async function startMoveIn(): Promise<void> {
  const signal = looking.start()
  show()
  const survey = await call('moveIn.survey', undefined, { signal })
  if (!signal.aborted) show(survey)
}

/** Once for each home, and only if there is something to bring. */
export async function offerMoveIn(): Promise<void> {
  if (useMoveIn.getState().wasOffered) return
  const signal = looking.start()
  await untilLoaded()
  if (signal.aborted) return
  const survey = await call('moveIn.survey', undefined, { signal })
  if (signal.aborted || !survey.ok) return
  useMoveIn.setState({ wasOffered: true })
  if (suggestedIds(survey.value).length === 0) return
  const list = answerTo('plugins.list', undefined)
  if (list?.ok && list.value.plugins.length === 0 && !topDialog()) return show(survey)
  showToast({
    title: `Other agents on ${homeComputer()} have things for Hermes`,
    action: { label: 'Move in…', run: () => void startMoveIn() },
  })
}

export function closeMoveIn(): void {
  looking.cancel()
  useMoveIn.setState({ isOpen: false })
}

export function setTicked(ids: readonly string[], isTicked: boolean): void {
  useMoveIn.setState(({ ticked }) => {
    const others = ticked.filter((id) => !ids.includes(id))
    return { ticked: isTicked ? [...others, ...ids] : others }
  })
}

/** The list stays open beneath the plan, so that Cancel leads back to the ticks. */
export function planMoveIn(): Promise<void> {
  return startJob({
    request: { type: 'move-in', ids: useMoveIn.getState().ticked },
    title: 'Move in',
    verb: 'Move in',
    doneMessage: 'Moved in',
    onApplied: closeMoveIn,
  })
}
