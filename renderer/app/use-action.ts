import { useEffect, useState } from 'react'
import type { Input, Output } from '../../shared/ipc.ts'
import type { Result } from '../../shared/problem.ts'
import type { Progress } from '../../shared/progress.ts'
import { call, Latest } from '../api.ts'
import type { CallChannel } from '../change-channels.ts'

export interface Action<C extends CallChannel> {
  /** Gives undefined if it was cancelled. */
  readonly run: (input: Input<C>) => Promise<Result<Output<C>> | undefined>
  readonly cancel: () => void
  /** Set while it runs. */
  readonly progress?: Progress
  readonly result?: Result<Output<C>>
}

/** A call that the user starts. It is cancelled by the next one, and when its view goes. */
export function useAction<C extends CallChannel>(channel: C, message = 'Working'): Action<C> {
  const [latest] = useState(() => new Latest())
  const [state, setState] = useState<Pick<Action<C>, 'progress' | 'result'>>({})
  useEffect(() => () => latest.cancel(), [latest])

  return {
    ...state,
    cancel() {
      latest.cancel()
      setState({})
    },
    async run(input) {
      const signal = latest.start()
      setState({ progress: { message } })
      const result = await call(channel, input, {
        signal,
        onProgress: (progress) => setState({ progress }),
      })
      if (signal.aborted) return undefined
      setState({ result })
      return result
    },
  }
}
