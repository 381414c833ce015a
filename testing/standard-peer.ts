// An agent built on the official A2A SDK.
import { randomUUID } from 'node:crypto'
import { AgentCard, Message, Task } from '@a2a-js/sdk'
import { AgentEvent, DefaultRequestHandler, InMemoryTaskStore } from '@a2a-js/sdk/server'
import { agentCardHandler, jsonRpcHandler, UserBuilder } from '@a2a-js/sdk/server/express'
import express from 'express'
import { serve, type LoopbackServer } from './server.ts'

/** `echo` answers with a message, `report` with a finished task, and `fail` with a failed one. */
export async function standardPeer(token?: string): Promise<LoopbackServer> {
  const app = express()
  const server = await serve(app)
  const card = AgentCard.fromJSON({
    name: 'Parrot',
    description: 'Repeats what it is told.',
    version: '1',
    capabilities: {},
    supportedInterfaces: [
      { url: `${server.url}/rpc`, protocolBinding: 'JSONRPC', protocolVersion: '1.0' },
    ],
    skills: ['echo', 'report', 'fail'].map((id) => ({
      id,
      name: id,
      description: `Knows how to ${id}.`,
    })),
  })
  const requestHandler = new DefaultRequestHandler(card, new InMemoryTaskStore(), {
    async execute({ userMessage, taskId: id, contextId }, bus) {
      const [text, data] = userMessage.parts.map(({ content }) => content?.value)
      const say = (words: string) => ({
        messageId: randomUUID(),
        role: 'ROLE_AGENT',
        parts: [{ text: words }],
      })
      const task = (status: object, artifacts: object[] = []) =>
        AgentEvent.task(Task.fromJSON({ id, contextId, status, artifacts }))
      const events = {
        echo: AgentEvent.message(Message.fromJSON(say(`You said: ${text}`))),
        report: task({ state: 'TASK_STATE_COMPLETED' }, [
          { artifactId: 'a', parts: [{ data: { got: data } }] },
        ]),
        fail: task({ state: 'TASK_STATE_FAILED', message: say('out of crackers') }),
      }
      bus.publish(events[userMessage.metadata?.skillId])
      bus.finished()
    },
    cancelTask: async () => undefined,
  })
  app.use('/.well-known/agent-card.json', agentCardHandler({ agentCardProvider: requestHandler }))
  app.use('/rpc', (request, response, next) =>
    token && request.headers.authorization !== `Bearer ${token}`
      ? response.sendStatus(401)
      : next(),
  )
  app.use('/rpc', jsonRpcHandler({ requestHandler, userBuilder: UserBuilder.noAuthentication }))
  return server
}
