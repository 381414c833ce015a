import { useEffect, useRef, useState } from 'react'
import type { Input, Output } from '../../shared/ipc.ts'
import type { Result } from '../../shared/problem.ts'
import type { Progress } from '../../shared/progress.ts'
import type { ChangeChannel } from '../change-channels.ts'
import { runChange } from './run-change.ts'

export interface Change<C extends ChangeChannel> {
  readonly run: (input: Input<C>, onDone: (value: Output<C>) => void) => void
  /** Set while it runs. */
  readonly progress?: Progress
  readonly result?: Result<Output<C>>
}

/** `runChange` for a form, which shows the progress and the problem itself. Closing it cancels. */
export function useChange<C extends ChangeChannel>(channel: C, working?: string): Change<C> {
  const [state, setState] = useState<Omit<Change<C>, 'run'>>({})
  const lifetime = useRef<AbortController>(undefined)
  useEffect(() => {
    const controller = (lifetime.current = new AbortController())
    return () => controller.abort()
  }, [])

  return {
    ...state,
    run(input, onDone) {
      if (state.progress) return
      void runChange(channel, input, {
        working,
        signal: lifetime.current?.signal,
        onProgress: (progress) => setState({ progress }),
        onProblem: (problem) => setState({ result: { ok: false, problem } }),
        onDone(value) {
          setState({ result: { ok: true, value } })
          onDone(value)
        },
      })
    },
  }
}
