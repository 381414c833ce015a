import type { Bridge, Channel, Input, Output } from '../shared/ipc.ts'
import type { Result } from '../shared/problem.ts'
import type { Progress } from '../shared/progress.ts'
import type { CallChannel } from './change-channels.ts'

declare global {
  interface Window {
    readonly satchel: Bridge
  }
}

export interface CallOptions {
  readonly signal?: AbortSignal
  readonly onProgress?: (progress: Progress) => void
}

/** The text that each answer was read from. */
const sources = new WeakMap<object, string>()

export function parseAnswer<C extends Channel>(json: string): Result<Output<C>> {
  const result: Result<Output<C>> = JSON.parse(json)
  sources.set(result, json)
  return result
}

/** If the answer is the same as `like`, it is that very object, so that nothing is drawn again. */
export async function send<C extends Channel>(
  channel: C,
  input: Input<C>,
  { signal, onProgress, like }: CallOptions & { like?: Result<Output<C>> } = {},
): Promise<Result<Output<C>>> {
  const task = crypto.randomUUID()
  const cancel = (): void => void call('app.cancel', { task })
  const unsubscribe =
    onProgress &&
    window.satchel.subscribe((event) => {
      if (event.type === 'progress' && event.task === task && !signal?.aborted)
        onProgress(event.progress)
    })
  signal?.addEventListener('abort', cancel)
  try {
    const json = await window.satchel.call(channel, input, task)
    return like && sources.get(like) === json ? like : parseAnswer<C>(json)
  } finally {
    unsubscribe?.()
    signal?.removeEventListener('abort', cancel)
  }
}

export const call: <C extends CallChannel>(
  ...parameters: Parameters<typeof send<C>>
) => Promise<Result<Output<C>>> = send

/** Asks in the system's own dialog. Undefined if the user backs out. */
export async function pick(what: Input<'app.pick'>['what']): Promise<string | undefined> {
  const picked = await call('app.pick', { what })
  return picked.ok ? (picked.value ?? undefined) : undefined
}

/** One piece of work at a time: starting the next cancels the last. */
export class Latest {
  #controller?: AbortController

  start(): AbortSignal {
    this.cancel()
    this.#controller = new AbortController()
    return this.#controller.signal
  }

  cancel(): void {
    this.#controller?.abort()
  }
}
