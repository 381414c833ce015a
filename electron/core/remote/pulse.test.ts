import { PassThrough } from 'node:stream'
import { expect, onTestFinished, test, vi } from 'vitest'
import { keepPulse } from './pulse.ts'

test('a minute of silence ends a link, and any byte puts that off', () => {
  vi.useFakeTimers()
  onTestFinished(() => void vi.useRealTimers())
  const [input, beat, onSilence] = [new PassThrough(), vi.fn<() => void>(), vi.fn<() => void>()]
  using _ = keepPulse(input, beat, onSilence)
  vi.advanceTimersByTime(60_000)
  input.emit('data', 'a part of a long answer')
  vi.advanceTimersByTime(60_000)
  expect(beat).toHaveBeenCalledTimes(24)
  expect(onSilence).not.toHaveBeenCalled()
  vi.advanceTimersByTime(60_000)
  expect(onSilence).toHaveBeenCalledOnce()
})
