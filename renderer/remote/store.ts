// Adding a home on a server: say where, see what would be copied, connect.
import { create } from 'zustand'
import type { Problem } from '../../shared/problem.ts'
import type { Progress } from '../../shared/progress.ts'
import type { RemoteLook } from '../../shared/remote.ts'
import { call, Latest } from '../api.ts'
import { useApp } from '../app/store.ts'

interface AddingState {
  readonly isOpen?: boolean
  /** Of the machine that was reached. */
  readonly look?: RemoteLook
  readonly progress?: Progress
  readonly problem?: Problem
}

export const useAdding = create<AddingState>(() => ({}))
const work = new Latest()

function show(state: AddingState): void {
  useAdding.setState({ isOpen: true, ...state }, true)
}

export function startAdding(): void {
  work.cancel()
  show({})
}

export function closeAdding(): void {
  work.cancel()
  useAdding.setState({}, true)
}

/** Writes nothing there. A home that has the engine already is opened at once. */
export async function lookAt(address: string): Promise<void> {
  const signal = work.start()
  const onProgress = (progress: Progress): void => show({ progress })
  onProgress({ message: 'Connecting' })
  const result = await call('remote.look', { address }, { signal, onProgress })
  if (signal.aborted) return
  if (!result.ok) return show({ problem: result.problem })
  if (result.value.copy) askToCopy(result.value)
  else await connectTo(result.value)
}

export function askToCopy(look: RemoteLook): void {
  show({ look })
}

/** For a look with a `copy`, this is the user's consent. */
export async function connectTo(look: RemoteLook): Promise<void> {
  const request = { address: look.home.address, mayCopy: look.copy !== undefined }
  const signal = work.start()
  const onProgress = (progress: Progress): void => show({ look, progress })
  onProgress({ message: 'Connecting' })
  const result = await call('remote.open', request, { signal, onProgress })
  // Even if it was cancelled too late: the window must show the home that its calls go to.
  if (result.ok) useApp.setState({ session: result.value })
  if (signal.aborted) return
  if (result.ok) closeAdding()
  else show({ look, problem: result.problem })
}
