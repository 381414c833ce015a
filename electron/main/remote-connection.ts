import type { Problem } from '../../shared/problem.ts'
import type { Connection } from '../../shared/remote.ts'
import { SatchelError, toProblem } from '../core/base/errors.ts'
import type { Task } from '../core/base/task.ts'
import { machineOf, type Address } from '../core/remote/address.ts'
import { provideEngine, type Sighting } from '../core/remote/far-engine.ts'
import type { ToEngine } from '../engine/messages.ts'
import type { EngineConnection, EngineListener } from './engine-client.ts'
import { openLink, type Link } from './link.ts'

const FIRST_PAUSE_MS = 500
const LONGEST_PAUSE_MS = 30_000
/** A link that ends sooner than this does not count as a success, so the pauses still grow. */
const STEADY_MS = 10_000

type Look = (address: Address, task: Task) => Promise<Sighting>

/** Runs the engine on another machine, keeps it at this version, and connects again by itself. */
export class RemoteConnection implements EngineConnection {
  readonly #address: Address
  readonly #look: Look
  readonly #listener: EngineListener
  #state: Connection = { state: 'connecting' }
  #sighting?: Sighting
  #link?: Link
  #attempt?: { readonly controller: AbortController; readonly done: Promise<void> }
  /** What was said while it connects. */
  #held: ToEngine[] = []
  #pauseMs = FIRST_PAUSE_MS
  #retry?: NodeJS.Timeout
  #isStopped = false

  constructor(address: Address, look: Look, listener: EngineListener) {
    this.#address = address
    this.#look = look
    this.#listener = listener
  }

  get state(): Connection {
    return this.#state
  }

  /** What was last seen of the machine. */
  get sighting(): Sighting | undefined {
    return this.#sighting
  }

  /** For work that goes past the engine. */
  requireConnected(): Sighting {
    if (this.#link && this.#sighting) return this.#sighting
    throw this.#notConnected()
  }

  /** Does nothing while it is connected, or is about to be. `seen` saves it the look. */
  connect(seen?: Sighting): void {
    if (this.#link || this.#attempt || this.#isStopped) return
    clearTimeout(this.#retry)
    const controller = new AbortController()
    this.#attempt = { controller, done: this.#try(controller.signal, seen) }
  }

  send(message: ToEngine): void {
    if (this.#link) this.#link.send(message)
    else if (!this.#attempt) this.#listener.lose(toProblem(this.#notConnected()))
    else if (message.type === 'cancel') this.#withdraw(message.task)
    else this.#held.push(message)
  }

  async stop(): Promise<void> {
    this.#isStopped = true
    clearTimeout(this.#retry)
    this.#attempt?.controller.abort()
    await this.#attempt?.done
    await this.#link?.stop()
  }

  async #try(signal: AbortSignal, seen?: Sighting): Promise<void> {
    const task: Task = {
      signal,
      onProgress: (progress) => this.#enter({ state: 'connecting', progress }),
    }
    this.#enter({ state: 'connecting' })
    try {
      const sighting = await (seen ?? this.#look(this.#address, task))
      this.#sighting = sighting
      if (sighting.look.copy) return this.#endAttempt({ state: 'asking', look: sighting.look })
      await provideEngine(sighting, task)
      this.#use(await openLink(sighting, (report) => this.#listener.receive(report), signal))
    } catch (error) {
      const problem = toProblem(error)
      // A key that is refused again and again gets this computer banned.
      const retryAt = problem.code === 'network' ? this.#planRetry() : undefined
      this.#endAttempt({ state: 'lost', problem, retryAt })
    }
  }

  #use(link: Link): void {
    const openedAt = Date.now()
    this.#link = link
    for (const message of this.#held) link.send(message)
    this.#endAttempt({ state: 'connected' })
    this.#listener.receive({ type: 'event', event: { type: 'session-changed' } })
    void link.ended.then((cause) => {
      this.#link = undefined
      if (Date.now() - openedAt > STEADY_MS) this.#pauseMs = FIRST_PAUSE_MS
      this.#enter({ state: 'lost', problem: toProblem(cause), retryAt: this.#planRetry() })
      return this.#listener.lose(this.#cutOff())
    })
  }

  #endAttempt(state: Connection): void {
    this.#attempt = undefined
    this.#held = []
    this.#enter(state)
    if (!this.#link) this.#listener.lose(toProblem(this.#notConnected()))
  }

  #planRetry(): number {
    const pause = this.#pauseMs
    this.#pauseMs = Math.min(pause * 2, LONGEST_PAUSE_MS)
    if (!this.#isStopped) this.#retry = setTimeout(() => this.connect(), pause)
    return Date.now() + pause
  }

  #withdraw(task: string): void {
    this.#held = this.#held.filter((message) => !('task' in message && message.task === task))
    const json = JSON.stringify({ ok: false, problem: toProblem(AbortSignal.abort().reason) })
    this.#listener.receive({ type: 'result', task, json })
  }

  #enter(connection: Connection): void {
    this.#state = connection
    this.#listener.receive({ type: 'event', event: { type: 'connection', connection } })
  }

  #notConnected(): SatchelError {
    return new SatchelError(
      'disconnected',
      // It may still be on screen when the connection is back.
      `There was no connection to ${machineOf(this.#address)}.`,
      'Nothing was changed. Try again when connected.',
    )
  }

  #cutOff(): Problem {
    return {
      code: 'disconnected',
      message: `The connection to ${machineOf(this.#address)} was lost before it had answered.`,
      hint: 'Nothing is lost: a change is finished or left out whole. History shows which.',
    }
  }
}
