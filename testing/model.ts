// An OpenAI-compatible model on the loopback interface, which says what a script tells it to.
import { json } from 'node:stream/consumers'
import { serve, type LoopbackServer } from './server.ts'

export interface ChatRequest {
  messages: { role: string; content: string }[]
  stream?: boolean
  tools?: unknown[]
}

export type Reply = string | { tool: string; input: object }

export async function scriptedModel(
  script: (request: ChatRequest) => Reply,
): Promise<LoopbackServer & { requests: ChatRequest[] }> {
  const requests: ChatRequest[] = []
  const server = await serve((incoming, response) => {
    if (!incoming.url?.endsWith('/chat/completions')) return void response.writeHead(404).end()
    // oxlint-disable-next-line no-explicit-any -- the body is whatever Hermes sent
    void json(incoming).then((request: any) => {
      requests.push(request)
      const reply = script(request)
      const message = messageOf(reply, requests.length)
      const finish_reason = typeof reply === 'string' ? 'stop' : 'tool_calls'
      const envelope = { id: 'chat', created: 0, model: 'scripted' }
      if (!request.stream) {
        response.setHeader('content-type', 'application/json')
        response.end(
          JSON.stringify({ ...envelope, choices: [{ index: 0, message, finish_reason }] }),
        )
        return
      }
      const chunk = { ...envelope, choices: [{ index: 0, delta: message, finish_reason }] }
      response.setHeader('content-type', 'text/event-stream')
      response.end(`data: ${JSON.stringify(chunk)}\n\ndata: [DONE]\n\n`)
    })
  })
  return { ...server, url: `${server.url}/v1`, requests }
}

function messageOf(reply: Reply, number: number): object {
  if (typeof reply === 'string') return { role: 'assistant', content: reply }
  const call = { name: reply.tool, arguments: JSON.stringify(reply.input) }
  return {
    role: 'assistant',
    tool_calls: [{ index: 0, id: `call-${number}`, type: 'function', function: call }],
  }
}
