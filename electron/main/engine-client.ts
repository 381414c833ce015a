import type { AppEvent, EngineChannel } from '../../shared/ipc.ts'
import type { Problem } from '../../shared/problem.ts'
import type { Report, ToEngine } from '../engine/messages.ts'

/** The way to an engine, which it starts, and starts again. */
export interface EngineConnection {
  send(message: ToEngine): void
  /** Returns when this process need not stay for the engine any longer. */
  stop(): Promise<void>
}

export interface EngineListener {
  receive(report: Report): void
  /** No call that waits will be answered. Gives their number. */
  lose(problem: Problem): number
}

/** Calls the engine of one home, on this computer or another. */
export class EngineClient {
  readonly connection: EngineConnection
  readonly #emit: (event: AppEvent) => void
  readonly #waiting = new Map<string, (json: string | null) => void>()
  #isStopped = false

  constructor(
    connect: (listener: EngineListener) => EngineConnection,
    emit: (event: AppEvent) => void,
  ) {
    this.#emit = emit
    this.connection = connect({
      receive: (report) => this.#receive(report),
      lose: (problem) => this.#answerAll(JSON.stringify({ ok: false, problem })),
    })
  }

  /** Null if the engine was stopped first. */
  call(task: string, channel: EngineChannel, input: unknown): Promise<string | null> {
    return new Promise((resolve) => {
      this.#waiting.set(task, resolve)
      this.connection.send({ type: 'call', task, channel, input })
    })
  }

  cancel(task: string): void {
    if (this.#waiting.has(task)) this.connection.send({ type: 'cancel', task })
  }

  cancelAll(): void {
    for (const task of this.#waiting.keys()) this.cancel(task)
  }

  /** The engine finishes or cancels its work. Nothing more is heard of it. */
  stop(): Promise<void> {
    this.#isStopped = true
    this.#answerAll(null)
    return this.connection.stop()
  }

  #receive(report: Report): void {
    if (this.#isStopped) return
    if (report.type === 'event') return this.#emit(report.event)
    this.#waiting.get(report.task)?.(report.json)
    this.#waiting.delete(report.task)
  }

  #answerAll(json: string | null): number {
    const { size } = this.#waiting
    for (const resolve of this.#waiting.values()) resolve(json)
    this.#waiting.clear()
    return size
  }
}
