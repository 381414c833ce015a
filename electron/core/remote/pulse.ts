import type { Readable } from 'node:stream'

const BEAT_MS = 5000
/** Generous, since a large commit keeps an engine silent. ssh notices a dead network sooner. */
const MAX_SILENT_BEATS = 12

/**
 * Both ends of a link beat, and listen for any sign of the other. Beats are counted, not seconds,
 * so that an end which was busy or asleep itself does not blame the other.
 */
export function keepPulse(input: Readable, beat: () => void, onSilence: () => void): Disposable {
  let silentBeats = 0
  input.on('data', () => (silentBeats = 0))
  const timer = setInterval(() => {
    silentBeats += 1
    if (silentBeats <= MAX_SILENT_BEATS) return beat()
    clearInterval(timer)
    onSilence()
  }, BEAT_MS).unref()
  return { [Symbol.dispose]: () => clearInterval(timer) }
}
