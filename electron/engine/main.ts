// The process that does all the slow work for one Hermes home, on the machine where that lies.
import { flushCompileCache } from 'node:module'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Result } from '../../shared/problem.ts'
import { recover } from '../core/actions/run.ts'
import { logBug } from '../core/app/error-log.ts'
import { HermesFollower } from '../core/app/hermes-follower.ts'
import { atExit, ENDING_SIGNALS } from '../core/base/at-exit.ts'
import { onBug, toProblem } from '../core/base/errors.ts'
import type { Task } from '../core/base/task.ts'
import { homeAt } from '../core/hermes/home.ts'
import { Library } from '../core/library/library.ts'
import { sweepTransfers, TRANSFERS_KEPT_MS } from '../core/remote/transfers.ts'
import { dropAbandonedCaches } from '../core/requests/unused-caches.ts'
import { dispatch } from './dispatch.ts'
import { createHandlers } from './handlers.ts'
import type { ToEngine } from './messages.ts'
import { port } from './ports.ts'
import { closeSources } from './source-browser.ts'

/** For calls to heed their signal and clean up. One that is stuck is left behind. */
const GRACE_MS = 2000

/** These start no program and use no network, so a slow login shell does not hold them up. */
const NEEDS_NO_SHELL =
  /^(library|changes|history|review|trust)\.|^(home\.(info|watch|lookAfresh)|(plugins|taps)\.list|activity\.count)$/

/** These name or judge skills, so they wait until a Hermes that has changed is asked. */
const NEEDS_FACTS =
  /^(doctor\..+|plan\.make|source\.forecast|library\.(budget|propose)|changes\.syncBundled|hermes\.report)$/

/** The window's first lists come before it. */
const FIRST_QUESTION_MS = 1500

const home = homeAt(process.argv[2] ?? '')
const library = new Library(home)
const follower = new HermesFollower(home, reportChange)
const handlers = createHandlers(home, library, follower, reportChange)
const running = new Map<string, { controller: AbortController; done: Promise<void> }>()
const shellVariables = Promise.withResolvers<void>()
const proxyQuestions = new Map<string, PromiseWithResolvers<string | undefined>>()
let isStopping = false

function reportChange(): void {
  port.send({ type: 'event', event: { type: 'home-changed' } })
}

/** The window reloads if that brings news. */
function followHermes(): void {
  shellVariables.promise.then(() => follower.catchUp()).catch(toProblem)
}

function proxyFor(url: string): Promise<string | undefined> {
  const question = proxyQuestions.get(url) ?? Promise.withResolvers<string | undefined>()
  proxyQuestions.set(url, question)
  port.send({ type: 'find-proxy', url })
  return question.promise
}

type Call = ToEngine & { type: 'call' }

function start(call: Call): void {
  const controller = new AbortController()
  const done = answer(call, controller.signal).finally(() => running.delete(call.task))
  running.set(call.task, { controller, done })
}

async function answer({ task: id, channel, input }: Call, signal: AbortSignal): Promise<void> {
  const task: Task = {
    signal,
    onProgress: (progress) =>
      port.send({ type: 'event', event: { type: 'progress', task: id, progress } }),
    proxyFor: port.isFar ? undefined : proxyFor,
  }
  const perform = async (): Promise<unknown> => {
    if (!NEEDS_NO_SHELL.test(channel)) await shellVariables.promise
    if (NEEDS_FACTS.test(channel)) await shellVariables.promise.then(() => follower.catchUp(task))
    // The window has the focus again, and Hermes may have been upgraded meanwhile.
    if (channel === 'home.lookAfresh') followHermes()
    signal.throwIfAborted()
    return dispatch(handlers, channel, input, task)
  }
  const result: Result<unknown> = await perform().then(
    (value) => ({ ok: true, value }),
    (error: unknown) => ({ ok: false, problem: toProblem(error) }),
  )
  port.send({ type: 'result', task: id, json: JSON.stringify(result) })
}

/** The store's commit is synchronous, so neither this nor its timer runs in the middle of one. */
async function stop(): Promise<void> {
  if (isStopping) return
  isStopping = true
  const calls = [...running.values()]
  for (const { controller } of calls) controller.abort()
  follower[Symbol.dispose]()
  shellVariables.resolve()
  const finished = Promise.all([...calls.map(({ done }) => done), closeSources()])
  await Promise.race([finished, sleep(GRACE_MS)])
  await dropAbandonedCaches(home)
  process.exit()
}

onBug((error) => logBug(home, 'engine', error))
process.on('uncaughtExceptionMonitor', (error) => logBug(home, 'engine', error))

// Ctrl+C in a terminal, and a logout, reach this process as well as the main one.
for (const signal of ENDING_SIGNALS) process.on(signal, () => void stop())

function obey(data: ToEngine): void {
  switch (data.type) {
    case 'call':
      return start(data)
    case 'cancel':
      return running.get(data.task)?.controller.abort()
    case 'recover':
      // The next call that needs the store tries again, and reports what is wrong.
      return void recover(home).catch(() => undefined)
    case 'stop':
      // Last of all, since a change that is still landing may name an upload.
      if (port.isFar) atExit(() => sweepTransfers(home, (made) => made > performance.timeOrigin))
      return void stop()
    case 'environment':
      Object.assign(process.env, data.variables)
      return shellVariables.resolve()
    case 'proxy':
      proxyQuestions.get(data.url)?.resolve(data.proxy)
      proxyQuestions.delete(data.url)
  }
}

port.listen(obey, () => void stop())

if (port.isFar) {
  shellVariables.resolve()
  // Nobody saw how the last engine ended.
  obey({ type: 'recover' })
  sweepTransfers(home, (madeAt) => madeAt < Date.now() - TRANSFERS_KEPT_MS)
}

// While the window is still loading, so that its first call finds the answer ready. On another
// machine that answer could be stale, since the last engine may still be finishing its change.
if (!port.isFar) library.readAhead()
setTimeout(followHermes, FIRST_QUESTION_MS)

// The compile cache is for this process alone, and is saved now in case that does not end in order.
delete process.env.NODE_COMPILE_CACHE
setTimeout(flushCompileCache, 500)
