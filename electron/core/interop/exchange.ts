// A talk with a server that cannot be relied on to answer, or to stop.
import { byteSize } from '../../../shared/words.ts'
import { errorCode, errorMessage } from '../base/errors.ts'
import { LIMITS } from '../base/limits.ts'

const CAUSES: Readonly<Record<string, string>> = {
  ECONNREFUSED: 'nothing is listening there',
  ENOTFOUND: 'no such host is known',
  EAI_AGAIN: 'no such host is known',
}

export class Exchange {
  /** Aborts at the deadline, and when the user cancels. */
  readonly signal: AbortSignal
  /** Of the last answer. */
  status?: number
  #failure?: string
  readonly #deadline: AbortSignal
  readonly #seconds: number

  constructor(seconds: number, cancel?: AbortSignal) {
    this.#seconds = seconds
    this.#deadline = AbortSignal.timeout(Math.ceil(seconds * 1000))
    this.signal = AbortSignal.any([this.#deadline, ...(cancel ? [cancel] : [])])
  }

  /** What went wrong on the way, to follow the server's name. SDKs hide that in errors of their own. */
  get failure(): string | undefined {
    return (
      this.#failure ??
      (this.#deadline.aborted ? `did not answer within ${this.#seconds} seconds` : undefined)
    )
  }

  /** For work that does not heed the signal itself. */
  within<T>(work: Promise<T>): Promise<T> {
    const { promise, reject } = Promise.withResolvers<never>()
    this.signal.addEventListener('abort', () => reject(this.signal.reason))
    return Promise.race([work, promise])
  }

  /** Follows a redirect only within the origin, so that no key goes elsewhere, and reads only so much. */
  readonly fetch = async (
    input: string | URL | Request,
    init: RequestInit = {},
    hops = 0,
  ): Promise<Response> => {
    const url = new URL(input instanceof Request ? input.url : input)
    const signal = AbortSignal.any([this.signal, ...(init.signal ? [init.signal] : [])])
    const response = await fetch(url, { ...init, signal, redirect: 'manual' }).catch(
      (error: unknown) => {
        if (!signal.aborted) this.#failure ??= `cannot be reached: ${causeOf(error)}`
        throw error
      },
    )
    const next = URL.parse(response.headers.get('location') ?? '', url)
    if (response.status >= 300 && response.status < 400 && next) {
      await response.body?.cancel()
      if (next.origin === url.origin && hops < 3) return this.fetch(next, init, hops + 1)
      throw new Error((this.#failure ??= `redirects to ${next.origin}`))
    }
    this.status = response.status
    let size = 0
    const counter = new TransformStream<Uint8Array, Uint8Array>({
      transform: (chunk, controller) => {
        size += chunk.length
        if (size <= LIMITS.replyBytes) return controller.enqueue(chunk)
        throw new Error(
          (this.#failure ??= `sent more than the limit of ${byteSize(LIMITS.replyBytes)}`),
        )
      },
    })
    return new Response(response.body?.pipeThrough(counter), response)
  }
}

export function causeOf(error: unknown): string {
  const cause = error instanceof Error && error.cause instanceof Error ? error.cause : error
  return CAUSES[errorCode(cause) ?? ''] ?? errorMessage(cause)
}
