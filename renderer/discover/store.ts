import { create } from 'zustand'
import type { Problem } from '../../shared/problem.ts'
import type { Progress } from '../../shared/progress.ts'
import { STARTER_SET, type Target } from '../../shared/taps.ts'
import { call, Latest, pick } from '../api.ts'
import { refresh } from '../app/store.ts'
import { announce } from '../history/announce.ts'
import { startJob } from '../plan/store.ts'
import { showProblem } from '../ui/toasts.ts'

interface DiscoverState {
  readonly query: string
  readonly selected?: string
  readonly isManagingTaps: boolean
  /** Set while taps are being fetched. */
  readonly progress?: Progress
  readonly problem?: Problem
}

export const useDiscover = create<DiscoverState>(() => ({ query: '', isManagingTaps: false }))
const fetching = new Latest()

function startFetching(): { signal: AbortSignal; onProgress: (progress: Progress) => void } {
  useDiscover.setState({ progress: { message: 'Fetching' }, problem: undefined })
  return { signal: fetching.start(), onProgress: (progress) => useDiscover.setState({ progress }) }
}

export function manageTaps(isManagingTaps: boolean): void {
  fetching.cancel()
  useDiscover.setState({ isManagingTaps, progress: undefined, problem: undefined })
}

/** True if it was added. */
export async function addTap(repo: string): Promise<boolean> {
  const options = startFetching()
  const result = await call('taps.add', { repo }, options)
  if (options.signal.aborted) return false
  useDiscover.setState({ progress: undefined, problem: result.ok ? undefined : result.problem })
  refresh()
  return result.ok
}

export async function refreshTaps(): Promise<void> {
  const options = startFetching()
  const result = await call('taps.refresh', undefined, options)
  if (options.signal.aborted) return
  useDiscover.setState({
    progress: undefined,
    problem: result.ok ? result.value[0] : result.problem,
  })
  refresh()
}

export async function removeTap(repo: string): Promise<void> {
  const result = await call('taps.remove', { repo })
  if (result.ok)
    announce(result.value, `Removed the tap ${repo}`, 'The skills that you installed from it stay.')
  else showProblem(result.problem)
}

/** `shownAt` is the commit of the version on screen, if there is one. */
export async function install(
  reference: string,
  target: Target = 'hermes',
  shownAt?: string,
): Promise<void> {
  const project = target === 'project' ? await pick('project') : undefined
  if (target === 'project' && !project) return
  await startJob({
    request: { type: 'install', references: [reference], target, project, shownAt },
    title: `Install ${reference}`,
    verb: 'Install',
    doneMessage: `Installed ${reference}`,
    idleMessage: `${reference} is installed already`,
    isImmediate: true,
  })
}

export function offerStarterSet(): Promise<void> {
  return startJob({
    request: { type: 'install', references: STARTER_SET, reviewAll: true },
    title: 'A starter set',
    verb: 'Review them',
    doneMessage: 'Fetched the starter set',
  })
}
