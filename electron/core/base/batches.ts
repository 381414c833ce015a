import { setImmediate as yieldToEvents } from 'node:timers/promises'
import type { Task } from './task.ts'

/** Items whose files are read at once: enough to keep git busy, few enough to bound memory. */
const BATCH = 64

/** Before each batch other work gets its turn, and a task is told the progress or stopped. */
export async function* inBatches<T>(
  values: readonly T[],
  task?: Task & { readonly message: string },
): AsyncGenerator<T[]> {
  for (let start = 0; start < values.length; start += BATCH) {
    await yieldToEvents()
    task?.signal?.throwIfAborted()
    task?.onProgress?.({ message: task.message, fraction: start / values.length })
    yield values.slice(start, start + BATCH)
  }
}
