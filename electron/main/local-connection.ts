import path from 'node:path'
import { app, utilityProcess, type UtilityProcess } from 'electron'
import type { Problem } from '../../shared/problem.ts'
import type { FromEngine, ToEngine } from '../engine/messages.ts'
import type { EngineConnection, EngineListener } from './engine-client.ts'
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

/** Runs the engine as a utility process. After a crash the next call starts it again. */
export class LocalConnection implements EngineConnection {
  readonly #home: string
  readonly #listener: EngineListener
  #process?: UtilityProcess
  #isStopped = false

  constructor(home: string, listener: EngineListener) {
    this.#home = home
    this.#listener = listener
    this.#process = this.#start()
  }

  send(message: ToEngine): void {
    if (message.type === 'call') this.#process ??= this.#start()
    this.#process?.postMessage(message)
  }

  async stop(): Promise<void> {
    this.#isStopped = true
    const engine = this.#process
    if (!engine) return
    this.send({ type: 'stop' })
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
    void loginShellVariables().then((variables) => this.send({ type: 'environment', variables }))
    return engine
  }

  #noticeExit(): void {
    this.#process = undefined
    if (this.#isStopped) return
    // Hermes must not be left with half a change until the user comes back to the window.
    if (this.#listener.lose(STOPPED) > 0) {
      this.#process = this.#start()
      this.send({ type: 'recover' })
    }
    this.#listener.receive({ type: 'event', event: { type: 'engine-stopped' } })
  }

  async #receive(message: FromEngine): Promise<void> {
    if (message.type !== 'find-proxy') return this.#listener.receive(message)
    this.send({ type: 'proxy', url: message.url, proxy: await systemProxyFor(message.url) })
  }
}
