// The one way in which the window loads what it shows: each question is asked once for all who
// watch it, and again whenever the home may have changed.
import type { Input, Output } from '../../shared/ipc.ts'
import type { Problem, Result } from '../../shared/problem.ts'
import { call } from '../api.ts'
import type { CallChannel } from '../change-channels.ts'

const isCutOff = (result: Result<unknown>): boolean =>
  !result.ok && result.problem.code === 'disconnected'

/** In place of the connection's own words, which are about changes. */
const OUT_OF_REACH: Problem = {
  code: 'disconnected',
  message: 'This cannot be shown without the connection.',
  hint: 'It appears once that is back.',
}

class Query<C extends CallChannel> {
  result?: Result<Output<C>>
  underWay?: Promise<void>
  readonly watchers = new Set<() => void>()
  readonly lifetime = new AbortController()
  readonly #channel: C
  readonly #input: Input<C>
  #isDue = false

  constructor(channel: C, input: Input<C>) {
    this.#channel = channel
    this.#input = input
  }

  /** One call at a time, since a sync reports changes faster than a large home can be read. */
  load(): void {
    this.#isDue = true
    this.underWay ??= this.#askWhileDue().finally(() => (this.underWay = undefined))
  }

  show(result: Result<Output<C>>): void {
    if (result === this.result) return
    this.result = result
    for (const watcher of this.watchers) watcher()
  }

  async #askWhileDue(): Promise<void> {
    const { signal } = this.lifetime
    while (this.#isDue && !signal.aborted) {
      this.#isDue = false
      const result = await call(this.#channel, this.#input, { signal, like: this.result })
      if (signal.aborted) return
      if (!isCutOff(result)) this.show(result)
      // What was last known stays on screen, with whatever is being typed into it.
      else if (!this.result?.ok) this.show({ ok: false, problem: OUT_OF_REACH })
    }
  }
}

/** In the order in which they were first asked, which is the order in which the engine answers. */
const queries = new Map<string, Query<CallChannel>>()

const keyOf = (channel: string, input: unknown): string => JSON.stringify([channel, input])

function find<C extends CallChannel>(channel: C, input: Input<C>): Query<C> | undefined {
  // oxlint-disable-next-line typescript/no-unsafe-type-assertion -- the key holds the channel
  return queries.get(keyOf(channel, input)) as Query<C> | undefined
}

/** Keeps the answer fresh until the returned function is called. */
export function watchQuery<C extends CallChannel>(
  channel: C,
  input: Input<C>,
  onAnswer: () => void = () => undefined,
): () => void {
  const key = keyOf(channel, input)
  const query = queries.get(key) ?? new Query<CallChannel>(channel, input)
  queries.set(key, query)
  if (query.watchers.size === 0) query.load()
  query.watchers.add(onAnswer)
  return () => {
    query.watchers.delete(onAnswer)
    if (query.watchers.size > 0) return
    query.lifetime.abort()
    if (queries.get(key) === query) queries.delete(key)
  }
}

/** Undefined until the first one arrives, and for a question that nobody watches. */
export function answerTo<C extends CallChannel>(
  channel: C,
  input: Input<C>,
): Result<Output<C>> | undefined {
  return find(channel, input)?.result
}

/** Shown until the real answer arrives. */
export function presumeAnswer<C extends CallChannel>(
  channel: C,
  input: Input<C>,
  result: Result<Output<C>>,
): void {
  const query = find(channel, input)
  if (query && (!query.result || isCutOff(query.result))) query.show(result)
}

export function reloadQueries(): void {
  for (const query of queries.values()) query.load()
}

/** Waits until the screen has caught up. */
export async function untilLoaded(): Promise<void> {
  await Promise.all(queries.values().flatMap(({ underWay }) => (underWay ? [underWay] : [])))
}

/** For when the home is left. */
export function forgetQueries(): void {
  for (const { lifetime } of queries.values()) lifetime.abort()
  queries.clear()
}
