import { create } from 'zustand'
import type { Screen } from '../../shared/commands.ts'
import type { Theme } from '../../shared/homes.ts'
import type { Session } from '../../shared/ipc.ts'
import type { Result } from '../../shared/problem.ts'
import type { RemoteHome } from '../../shared/remote.ts'
import { call, pick } from '../api.ts'
import { showProblem, showToast } from '../ui/toasts.ts'

interface AppState {
  readonly session?: Session
  readonly screen: Screen
  readonly showsPalette?: boolean
  /** Goes up whenever the home may have changed on disk. */
  readonly revision: number
}

export const useApp = create<AppState>(() => ({ screen: 'library', revision: 0 }))

export function showScreen(screen: Screen): void {
  useApp.setState({ screen })
}

export function refresh(): void {
  useApp.setState(({ revision }) => ({ revision: revision + 1 }))
}

/** Undefined while the open home is on this computer. */
export const remoteHome = (): Session['remote'] => useApp.getState().session?.remote
export const useRemote = (): Session['remote'] => useApp((state) => state.session?.remote)

/** Where the home lies, for use in a sentence. */
export const homeComputer = (): string => remoteHome()?.machine ?? 'this computer'

/** That of the home's computer, which need not be this one's. */
export function pathSeparator(): string {
  return remoteHome() || useApp.getState().session?.userFolder.startsWith('/') ? '/' : '\\'
}

/** A path as a person would write it. */
export function shortPath(path: string): string {
  const folder = useApp.getState().session?.userFolder
  if (!folder) return path
  return path.startsWith(folder + pathSeparator()) ? `~${path.slice(folder.length)}` : path
}

/** For a message that names files. */
export function withShortPaths(text: string): string {
  // Not at every space, which a folder's name may have.
  return text
    .split(/(?<=[\s"(])(?=\/|[a-z]:\\)/i)
    .map(shortPath)
    .join('')
}

async function takeSession(pending: Promise<Result<Session>>): Promise<void> {
  const result = await pending
  if (!result.ok) return showProblem(result.problem)
  // Or every look for new profiles would draw the whole window again.
  if (JSON.stringify(result.value) !== JSON.stringify(useApp.getState().session))
    useApp.setState({ session: result.value })
}

export const loadSession = (): Promise<void> => takeSession(call('app.session', undefined))
export const openHome = (path: string): Promise<void> => takeSession(call('app.openHome', { path }))
export const openDemo = (): Promise<void> => takeSession(call('app.openDemo', undefined))
export const setTheme = (theme: Theme): Promise<void> =>
  takeSession(call('app.setTheme', { theme }))

export const setChecksForUpdates = (isOn: boolean): Promise<void> =>
  takeSession(call('app.setChecksForUpdates', { isOn }))

export const setEditor = (isChosen: boolean): Promise<void> =>
  takeSession(call('app.setEditor', { isChosen }))

export async function forgetRemote({ address, machine }: RemoteHome): Promise<void> {
  const result = await call('remote.forget', { address })
  await takeSession(Promise.resolve(result))
  if (result.ok)
    showToast({ title: `Forgot the home on ${machine}`, detail: 'Nothing there changed.' })
}

export async function pickHome(): Promise<void> {
  const picked = await pick('home')
  if (picked) await openHome(picked)
}
