import { create } from 'zustand'
import type { Problem } from '../../shared/problem.ts'
import type { Progress } from '../../shared/progress.ts'
import { STARTER_SET, type TapEntry, type Target } from '../../shared/taps.ts'
import { Latest } from '../api.ts'
import { runChange, type ChangeOptions } from '../app/run-change.ts'
import { showScreen } from '../app/store.ts'
import { announce, announcing } from '../history/announce.ts'
import { startJob } from '../plan/store.ts'
import { pickForHome } from '../remote/files.ts'
import { showToast } from '../ui/toasts.ts'

interface DiscoverState {
  readonly query: string
  readonly kind?: TapEntry['kind']
  readonly selected?: string
  readonly isManagingTaps: boolean
  /** Set while taps are being fetched. */
  readonly progress?: Progress
  readonly problem?: Problem
}

export const useDiscover = create<DiscoverState>(() => ({ query: '', isManagingTaps: false }))
const fetching = new Latest()

/** The view that asked shows the progress and the problem, and can cancel. */
function shownInPlace(): Omit<ChangeOptions<'taps.add'>, 'onDone'> {
  const signal = fetching.start()
  return {
    working: 'Fetching',
    signal,
    onProgress(progress) {
      if (!signal.aborted) useDiscover.setState({ progress, problem: undefined })
    },
    onProblem: endFetching,
  }
}

function endFetching(problem?: Problem): void {
  useDiscover.setState({ progress: undefined, problem })
}

export function cancelFetching(): void {
  fetching.cancel()
  endFetching()
}

export function manageTaps(isManagingTaps: boolean): void {
  cancelFetching()
  useDiscover.setState({ isManagingTaps })
}

export function searchFor(query: string, selected?: string): void {
  useDiscover.setState({ query, selected, kind: undefined })
  showScreen('discover')
}

/** The address in a line that only adds a marketplace or tap. Any other text is left as it is. */
export function tapNamedBy(text: string): string {
  return /^[^;&]*\b(?:market(?:place)?|tap)\s+add\s+([^\s;&]+)\s*$/.exec(text)?.[1] ?? text
}

/** True if it was added. */
export async function addTap(repo: string): Promise<boolean> {
  if (useDiscover.getState().progress) return false
  return runChange(
    'taps.add',
    { repo },
    {
      ...shownInPlace(),
      onDone(outcome) {
        endFetching()
        const done = outcome.operation === null ? 'Fetched' : 'Added'
        announce(outcome, `${done} the tap ${tapNamedBy(repo)}`)
      },
    },
  )
}

export function refreshTaps(): Promise<boolean> {
  return runChange('taps.refresh', undefined, {
    ...shownInPlace(),
    onDone([problem]) {
      endFetching(problem)
      if (!problem) showToast({ title: 'Fetched all taps again' })
    },
  })
}

export function removeTap(repo: string): Promise<boolean> {
  const onDone = announcing(`Removed the tap ${repo}`, 'What you installed from it stays.')
  return runChange('taps.remove', { repo }, { onDone })
}

/** `commit` is that of the version on screen, if there is one. */
export async function install(
  { reference, name = reference, commit }: { reference: string; name?: string; commit?: string },
  target: Target = 'hermes',
): Promise<void> {
  const project = target === 'project' ? await pickForHome('project') : undefined
  if (target === 'project' && !project) return
  await startJob({
    request: {
      type: 'install',
      references: [reference],
      target,
      project,
      shownAt: commit || undefined,
    },
    title: `Install ${name}`,
    verb: 'Install',
    doneMessage: `Installed ${name}`,
    idleMessage: `${name} is installed already`,
    isImmediate: true,
  })
}

export function uninstall(key: string, name: string): Promise<void> {
  return startJob({
    request: { type: 'uninstall', key },
    title: `Uninstall ${name}`,
    verb: 'Uninstall',
    doneMessage: `Uninstalled ${name}`,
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
