import path from 'node:path'
import { app, utilityProcess, type UtilityProcess } from 'electron'
import type { AppEvent, EngineChannel } from '../../shared/ipc.ts'
import type { Problem } from '../../shared/problem.ts'
import type { FromEngine, ToEngine } from '../engine/messages.ts'
import { loginShellVariables, systemProxyFor } from './system-settings.ts'

const STOPPED: Problem = {
  code: 'unexpected',
  message: "Satchel's engine stopped before it had finished.",
  hint: 'Nothing is lost: a change is finished or left out whole. History shows which.',
}

/** The engine limits its own wait for calls. This is for one that is blocked, as by a lost drive. */
const STOP_PATIENCE_MS = 10 * 60_000

/**
 * Left to itself, V8 keeps over 200 MB of garbage after one look at a large home. With the first
 * flag alone, it spends a third of a large sync collecting.
 */
const HEAP_FLAGS = [
  '--optimize-for-size',
  '--min-semi-space-size=8',
  '--max-semi-space-size=8',
  '--no-incremental-marking',
  '--heap-growing-percent=50',
]

/** Runs the engine of one home. After a crash the next call starts it again. */
export class EngineClient {
  readonly #home: string
  readonly #emit: (event: AppEvent) => void
  readonly #waiting = new Map<string, (json: string | null) => void>()
  #process?: UtilityProcess
  #isStopped = false

  constructor(home: string, emit: (event: AppEvent) => void) {
    this.#home = home
    this.#emit = emit
    this.#process = this.#start()
  }

  /** Null if the engine was stopped first. */
  call(task: string, channel: EngineChannel, input: unknown): Promise<string | null> {
    this.#process ??= this.#start()
    this.#send({ type: 'call', task, channel, input })
    return new Promise((resolve) => this.#waiting.set(task, resolve))
  }

  cancel(task: string): void {
    this.#send({ type: 'cancel', task })
  }

  cancelAll(): void {
    for (const task of this.#waiting.keys()) this.cancel(task)
  }

  /** Returns when the engine has finished or cancelled its work. Nothing more is heard of it. */
  async stop(): Promise<void> {
    this.#isStopped = true
    this.#answerAll(null)
    const engine = this.#process
    if (!engine) return
    this.#send({ type: 'stop' })
    const deadline = setTimeout(() => engine.kill(), STOP_PATIENCE_MS)
    await new Promise((resolve) => engine.once('exit', resolve))
    clearTimeout(deadline)
  }

  #start(): UtilityProcess {
    const script = path.join(import.meta.dirname, 'engine.js')
    const engine = utilityProcess.fork(script, [this.#home], {
      serviceName: 'Satchel engine',
      env: {
        ...process.env,
        NODE_COMPILE_CACHE: path.join(app.getPath('userData'), 'engine-cache'),
      },
      execArgv: [`--js-flags=${HEAP_FLAGS.join(' ')}`],
    })
    engine.on('message', (message: FromEngine) => void this.#receive(message))
    engine.on('exit', () => this.#noticeExit())
    void loginShellVariables().then((variables) => this.#send({ type: 'environment', variables }))
    return engine
  }

  #noticeExit(): void {
    this.#process = undefined
    if (this.#isStopped) return
    // Hermes must not be left with half a change until the user comes back to the window.
    if (this.#waiting.size > 0) {
      this.#process = this.#start()
      this.#send({ type: 'recover' })
    }
    this.#answerAll(JSON.stringify({ ok: false, problem: STOPPED }))
    this.#emit({ type: 'engine-stopped' })
  }

  async #receive(message: FromEngine): Promise<void> {
    switch (message.type) {
      case 'event':
        return this.#isStopped ? undefined : this.#emit(message.event)
      case 'find-proxy':
        return this.#send({
          type: 'proxy',
          url: message.url,
          proxy: await systemProxyFor(message.url),
        })
      case 'result':
        this.#waiting.get(message.task)?.(message.json)
        this.#waiting.delete(message.task)
    }
  }

  #answerAll(json: string | null): void {
    for (const resolve of this.#waiting.values()) resolve(json)
    this.#waiting.clear()
  }

  #send(message: ToEngine): void {
    this.#process?.postMessage(message)
  }
}
