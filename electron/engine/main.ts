// The utility process that does all the slow work for one Hermes home.
import { flushCompileCache } from 'node:module'
import type { Result } from '../../shared/problem.ts'
import { toProblem } from '../core/errors.ts'
import { homeAt } from '../core/hermes/home.ts'
import { Library } from '../core/library/library.ts'
import type { Task } from '../core/task.ts'
import { dispatch } from './dispatch.ts'
import { createHandlers } from './handlers.ts'
import type { FromEngine, ToEngine } from './messages.ts'

const home = homeAt(process.argv[2] ?? '')
const library = new Library(home)
const handlers = createHandlers(home, library, () =>
  send({ type: 'event', event: { type: 'home-changed' } }),
)
const running = new Map<string, AbortController>()
const proxyQuestions = new Map<string, PromiseWithResolvers<string | undefined>>()

function send(message: FromEngine): void {
  process.parentPort.postMessage(message)
}

function proxyFor(url: string): Promise<string | undefined> {
  const question = proxyQuestions.get(url) ?? Promise.withResolvers<string | undefined>()
  proxyQuestions.set(url, question)
  send({ type: 'find-proxy', url })
  return question.promise
}

async function answer({ task: id, channel, input }: ToEngine & { type: 'call' }): Promise<void> {
  const controller = new AbortController()
  running.set(id, controller)
  const task: Task = {
    signal: controller.signal,
    onProgress: (progress) =>
      send({ type: 'event', event: { type: 'progress', task: id, progress } }),
    proxyFor,
  }
  const result: Result<unknown> = await dispatch(handlers, channel, input, task).then(
    (value) => ({ ok: true, value }),
    (error: unknown) => ({ ok: false, problem: toProblem(error) }),
  )
  running.delete(id)
  send({ type: 'result', task: id, json: JSON.stringify(result) })
}

process.parentPort.on('message', ({ data }: { data: ToEngine }) => {
  switch (data.type) {
    case 'call':
      return void answer(data)
    case 'cancel':
      return running.get(data.task)?.abort()
    case 'environment':
      return void Object.assign(process.env, data.variables)
    case 'proxy':
      proxyQuestions.get(data.url)?.resolve(data.proxy)
      proxyQuestions.delete(data.url)
  }
})

// While the window is still loading, so that its first call finds the answer ready.
library.readAhead()

// The compile cache is for this process alone, which is killed before Node would save it.
delete process.env.NODE_COMPILE_CACHE
setTimeout(flushCompileCache, 500)
