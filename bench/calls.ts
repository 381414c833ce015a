// The calls that the window makes to the engine, as the main process sees them.
import { setTimeout as sleep } from 'node:timers/promises'
import type { ElectronApplication } from '@playwright/test'
import { ENGINE_CALLS } from '../shared/ipc.ts'
import { CALL_CHANNEL } from '../shared/wire.ts'

const QUIET_MS = 250

export interface Call {
  readonly channel: string
  readonly start: number
  readonly end: number
}

export interface CallLog {
  /** Waits until no call has been under way for a while. Gives those since the last such wait. */
  untilQuiet(): Promise<Call[]>
}

type Handler = (event: unknown, call: { channel: string }) => Promise<unknown>

export async function recordCalls(app: ElectronApplication): Promise<CallLog> {
  await app.firstWindow()
  const log = await app.evaluateHandle(
    ({ ipcMain }, { wire, channels }) => {
      // Electron has no public way to listen to a channel that is handled already.
      const handlers: Map<string, Handler> = Reflect.get(ipcMain, '_invokeHandlers')
      const answer = handlers.get(wire)
      const state = { done: [] as Call[], underWay: 0 }
      handlers.set(wire, async (event, call) => {
        const { channel } = call
        if (!channels.includes(channel)) return answer?.(event, call)
        const start = Date.now()
        state.underWay += 1
        const json = await answer?.(event, call)
        state.underWay -= 1
        state.done.push({ channel, start, end: Date.now() })
        return json
      })
      return state
    },
    { wire: CALL_CHANNEL, channels: Object.keys(ENGINE_CALLS) },
  )
  return {
    async untilQuiet() {
      const calls: Call[] = []
      for (;;) {
        await sleep(QUIET_MS)
        const { done, underWay } = await log.evaluate((state) => ({
          done: state.done.splice(0),
          underWay: state.underWay,
        }))
        if (done.length + underWay === 0) return calls
        calls.push(...done)
      }
    },
  }
}

/** The most calls of which each began after the one before was answered, whether or not it had to. */
export function longestChain(calls: readonly Call[]): number {
  let [length, freeAt] = [0, 0]
  for (const { start, end } of calls.toSorted((a, b) => a.end - b.end))
    if (start >= freeAt) [length, freeAt] = [length + 1, end]
  return length
}
