import { setImmediate as yieldToEvents } from 'node:timers/promises'

/** Items whose files are read at once: enough to keep git busy, few enough to bound memory. */
const BATCH = 64

/** Other work gets its turn before each batch. */
export async function* inBatches<T>(values: readonly T[]): AsyncGenerator<T[]> {
  for (let start = 0; start < values.length; start += BATCH) {
    await yieldToEvents()
    yield values.slice(start, start + BATCH)
  }
}
