import path from 'node:path'
import { app, utilityProcess, type UtilityProcess } from 'electron'
import type { AppEvent, EngineChannel } from '../../shared/ipc.ts'
import type { Problem } from '../../shared/problem.ts'
import type { FromEngine, ToEngine } from '../engine/messages.ts'
import { loginShellVariables, systemProxyFor } from './system-settings.ts'

const STOPPED: Problem = {
  code: 'unexpected',
  message: "Satchel's engine stopped before it had finished.",
  hint: 'Nothing was lost. Try again.',
}

/** Runs the engine of one home. After a crash the next call starts it again. */
export class EngineClient {
  readonly home: string
  readonly #emit: (event: AppEvent) => void
  readonly #waiting = new Map<string, (json: string) => void>()
  #process?: UtilityProcess
  #isStopped = false

  constructor(home: string, emit: (event: AppEvent) => void) {
    this.home = home
    this.#emit = emit
    this.#process = this.#start()
  }

  call(task: string, channel: EngineChannel, input: unknown): Promise<string> {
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

  stop(): void {
    this.#isStopped = true
    this.#process?.kill()
  }

  #start(): UtilityProcess {
    const script = path.join(import.meta.dirname, 'engine.js')
    const engine = utilityProcess.fork(script, [this.home], {
      serviceName: 'Satchel engine',
      env: {
        ...process.env,
        NODE_COMPILE_CACHE: path.join(app.getPath('userData'), 'engine-cache'),
      },
      // Left to itself, V8 keeps over 200 MB of garbage after one look at a large home.
      execArgv: ['--js-flags=--optimize-for-size'],
    })
    engine.on('message', (message: FromEngine) => void this.#receive(message))
    engine.on('exit', () => {
      this.#process = undefined
      for (const resolve of this.#waiting.values())
        resolve(JSON.stringify({ ok: false, problem: STOPPED }))
      this.#waiting.clear()
      if (!this.#isStopped) this.#emit({ type: 'engine-stopped' })
    })
    void loginShellVariables().then((variables) => this.#send({ type: 'environment', variables }))
    return engine
  }

  async #receive(message: FromEngine): Promise<void> {
    switch (message.type) {
      case 'event':
        return this.#emit(message.event)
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

  #send(message: ToEngine): void {
    this.#process?.postMessage(message)
  }
}
