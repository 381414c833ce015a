import { useState } from 'react'
import type { Input, Output } from '../../shared/ipc.ts'
import type { Result } from '../../shared/problem.ts'
import { useQuery } from '../app/use-query.ts'

interface Answer {
  /** What the result is for, which lags behind what is typed. */
  readonly query: string
  readonly result: Result<Output<'taps.search'>>
}

/** The last answer stays until the next arrives, so that the list does not blink with every key. */
export function useSearch(input: Input<'taps.search'>): Answer | undefined {
  const result = useQuery('taps.search', input)
  const [last, setLast] = useState<Answer>()
  if (result && result !== last?.result) setLast({ query: input.query, result })
  return last
}
