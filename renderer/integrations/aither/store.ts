// These commands outlive their page: the relay goes on while the user works elsewhere.
import { create } from 'zustand'
import type { HostedId } from '../../../shared/agents.ts'
import type { Problem } from '../../../shared/problem.ts'
import { call } from '../../api.ts'

export interface HostedRun {
  readonly state: 'running' | 'done' | 'stopped' | 'failed'
  readonly output: string
  readonly problem?: Problem
  readonly stop: () => void
}

export const useHosted = create<Partial<Record<HostedId, HostedRun>>>(() => ({}))

export async function runHosted(id: HostedId, url: string): Promise<void> {
  const controller = new AbortController()
  let run: HostedRun = { state: 'running', output: '', stop: () => controller.abort() }
  const update = (change: Partial<HostedRun>): void =>
    useHosted.setState({ [id]: (run = { ...run, ...change }) })
  update({})
  const { signal } = controller
  const result = await call(
    'adk.run',
    { id, url },
    { signal, onProgress: ({ detail = '' }) => update({ output: detail }) },
  )
  if (result.ok) update({ state: 'done', output: result.value })
  else update(signal.aborted ? { state: 'stopped' } : { state: 'failed', problem: result.problem })
}
