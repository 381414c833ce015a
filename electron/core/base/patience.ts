import { errorCode } from './errors.ts'

/** What a virus scanner, an indexer or a sync client causes while it looks at a file. */
const PASSING_ERRORS = ['EPERM', 'EACCES', 'EBUSY']
const PAUSES_MS = [10, 20, 40, 80, 160, 320, 640, 1280]
const TOTAL_MS = 8000

/** Retries with a back-off. The total is shared, so a thousand stuck files cost no more than three. */
export class Patience {
  #leftMs: number

  constructor(totalMs = TOTAL_MS) {
    this.#leftMs = totalMs
  }

  retry<T>(call: () => T, codes: readonly string[] = PASSING_ERRORS): T {
    for (const pause of PAUSES_MS) {
      try {
        return call()
      } catch (error) {
        if (!codes.includes(errorCode(error) ?? '') || pause > this.#leftMs) throw error
      }
      this.#leftMs -= pause
      // The store's steps are synchronous, so that nothing else in this process runs between them.
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, pause)
    }
    return call()
  }
}

/** For a step that puts things right, which gets another try whatever the error was. */
export function twice<T>(work: () => T): T {
  try {
    return work()
  } catch {
    return work()
  }
}
