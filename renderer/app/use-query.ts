import { useCallback, useSyncExternalStore } from 'react'
import type { Input, Output } from '../../shared/ipc.ts'
import type { Result } from '../../shared/problem.ts'
import type { CallChannel } from '../change-channels.ts'
import { answerTo, watchQuery } from './queries.ts'

/** The answer to a call, kept fresh as the home changes. Undefined until the first one arrives. */
export function useQuery<C extends CallChannel>(
  channel: C,
  input: Input<C>,
): Result<Output<C>> | undefined {
  // As text, so that an equal input is the same question.
  const question = JSON.stringify({ input })
  const subscribe = useCallback(
    (onAnswer: () => void) => {
      const asked: { input: Input<C> } = JSON.parse(question)
      return watchQuery(channel, asked.input, onAnswer)
    },
    [channel, question],
  )
  return useSyncExternalStore(subscribe, () => answerTo(channel, input))
}
