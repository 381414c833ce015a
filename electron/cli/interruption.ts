// Ctrl+C and its kin. The store's commit is synchronous, so a handler never runs in the middle of one.
import { ENDING_SIGNALS } from '../core/base/at-exit.ts'

/** For a command to heed the signal, clean up and report. One that is stuck is left behind. */
const GRACE_MS = 1000

export class Interruption implements Disposable {
  /** The first signal that arrived. More mean nothing: npm and wrappers pass on their own copy. */
  received?: NodeJS.Signals
  readonly #controller = new AbortController()
  readonly #givenUp = Promise.withResolvers<never>()
  #grace?: NodeJS.Timeout

  get signal(): AbortSignal {
    return this.#controller.signal
  }

  /** From now on a signal cancels `work`, instead of ending the process. */
  guard<T>(work: () => T | Promise<T>): Promise<T> {
    for (const signal of ENDING_SIGNALS) process.on(signal, this.#interrupt)
    return Promise.race([work(), this.#givenUp.promise])
  }

  [Symbol.dispose](): void {
    clearTimeout(this.#grace)
    for (const signal of ENDING_SIGNALS) process.off(signal, this.#interrupt)
  }

  readonly #interrupt = (signal: NodeJS.Signals): void => {
    if (this.received) return
    this.received = signal
    this.#controller.abort()
    const giveUp = (): void => this.#givenUp.reject(this.signal.reason)
    // No answer that comes now may be acted on.
    if (isWaitingForInput()) giveUp()
    else this.#grace = setTimeout(giveUp, GRACE_MS)
  }
}

function isWaitingForInput(): boolean {
  return ['data', 'readable'].some((event) => process.stdin.listenerCount(event) > 0)
}
