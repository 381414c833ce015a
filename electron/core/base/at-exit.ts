// What must not outlive this process, even if the work that owns it is never resumed.
import { constants } from 'node:os'

/** Ctrl+C, a request to end, and a closed terminal. */
export const ENDING_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const

const cleanUps = new Set<() => void>()

/** Runs `cleanUp` if the process ends before the result is disposed. The latest runs first. */
export function atExit(cleanUp: () => void): Disposable {
  if (cleanUps.size === 0) {
    process.on('exit', runCleanUps)
    for (const signal of ENDING_SIGNALS) process.prependListener(signal, dieUnlessHandled)
  }
  cleanUps.add(cleanUp)
  return {
    [Symbol.dispose]() {
      if (!cleanUps.delete(cleanUp) || cleanUps.size > 0) return
      process.off('exit', runCleanUps)
      for (const signal of ENDING_SIGNALS) process.off(signal, dieUnlessHandled)
    },
  }
}

/** By the signal itself where that is possible: an exit code would not stop a shell's loop. */
export function dieBy(signal: NodeJS.Signals): never {
  runCleanUps()
  process.removeAllListeners(signal)
  if (process.platform !== 'win32') process.kill(process.pid, signal)
  process.exit(128 + constants.signals[signal])
}

/** A death by signal skips `exit`. A program with a handler of its own decides when it ends. */
function dieUnlessHandled(signal: NodeJS.Signals): void {
  if (process.listenerCount(signal) === 1) dieBy(signal)
}

function runCleanUps(): void {
  for (const cleanUp of [...cleanUps].toReversed()) {
    cleanUps.delete(cleanUp)
    try {
      cleanUp()
    } catch {
      // One that fails must not keep the others from running.
    }
  }
}
