import { useEffect, useState } from 'react'
import type { Input, Output } from '../../shared/ipc.ts'
import type { Result } from '../../shared/problem.ts'
import { call } from '../api.ts'
import type { CallChannel } from '../change-channels.ts'
import { noteLoading } from './loading.ts'
import { useApp } from './store.ts'

/** The answer to a call, kept fresh as the home changes. Undefined until the first one arrives. */
export function useQuery<C extends CallChannel>(
  channel: C,
  input: Input<C>,
): Result<Output<C>> | undefined {
  const revision = useApp((state) => state.revision)
  const question = JSON.stringify({ input })
  const [answer, setAnswer] = useState<{ question: string; result: Result<Output<C>> }>()

  useEffect(() => {
    const controller = new AbortController()
    const asked: { input: Input<C> } = JSON.parse(question)
    void noteLoading(call(channel, asked.input, { signal: controller.signal })).then((result) => {
      if (!controller.signal.aborted) setAnswer({ question, result })
    })
    return () => controller.abort()
  }, [channel, question, revision])

  return answer?.question === question ? answer.result : undefined
}
