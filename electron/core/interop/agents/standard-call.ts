// A call in standard A2A, version 1.0 or 0.3, through the official SDK.
import { randomUUID } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import { Role, TaskState, type Message, type Part, type Task } from '@a2a-js/sdk'
import {
  ClientFactory,
  DefaultAgentCardResolver,
  JsonRpcTransportFactory,
  RestTransportFactory,
} from '@a2a-js/sdk/client'
import { parseFields, type Fields } from '../../base/text/json.ts'
import { fetchFor, type Contact } from './card.ts'
import { failedAt } from './failures.ts'

const POLL_MS = 400
const UNDER_WAY = new Set([TaskState.TASK_STATE_SUBMITTED, TaskState.TASK_STATE_WORKING])
const OWN_MACHINE = /^(?:localhost|127\.[\d.]+|0\.0\.0\.0|\[::1?\])$/

/** A2A has no call of a skill: the message names it, and carries the arguments as text and as data. */
export async function sendMessage(
  contact: Contact,
  given: Fields,
  skill: string,
  text: string,
  args: Fields,
): Promise<unknown> {
  const settings = { fetchImpl: fetchReportingErrors(contact), legacyCompat: { enabled: true } }
  const cardResolver = new DefaultAgentCardResolver(settings)
  const card = cardResolver.normalizeAgentCard(given)
  const client = await new ClientFactory({
    // oxlint-disable-next-line no-unsafe-class-instance-assignment -- the SDK declares its options as classes
    transports: [new JsonRpcTransportFactory(settings), new RestTransportFactory(settings)],
    cardResolver,
  }).createFromAgentCard({
    ...card,
    supportedInterfaces: card.supportedInterfaces.map((one) => ({
      ...one,
      url: endpointOf(one.url, contact.url),
    })),
  })
  const contents: Part['content'][] = [{ $case: 'text', value: text }]
  if (Object.keys(args).length > 0) contents.push({ $case: 'data', value: args })
  const message: Message = {
    messageId: randomUUID(),
    contextId: '',
    taskId: '',
    role: Role.ROLE_USER,
    parts: contents.map((content) => ({
      content,
      metadata: undefined,
      filename: '',
      mediaType: '',
    })),
    metadata: { skillId: skill },
    extensions: [],
    referenceTaskIds: [],
  }
  const answer = await client.sendMessage({
    tenant: '',
    message,
    configuration: undefined,
    metadata: undefined,
  })
  if ('parts' in answer) return outputOf(answer.parts)

  let task: Task = answer
  while (task.status && UNDER_WAY.has(task.status.state)) {
    await sleep(POLL_MS, undefined, { signal: contact.exchange.signal })
    task = await client.getTask({ tenant: '', id: task.id })
  }
  const said = task.status?.message?.parts ?? []
  const produced = task.artifacts.flatMap(({ parts }) => parts)
  if (task.status?.state === TaskState.TASK_STATE_COMPLETED)
    return outputOf(produced.length > 0 ? produced : said)
  const state = (TaskState[task.status?.state ?? 0] ?? '')
    .replace('TASK_STATE_', '')
    .replace('_', ' ')
    .toLowerCase()
  const hint = state.endsWith('required')
    ? 'Satchel cannot go on with a task. Call again, with what it asks for.'
    : undefined
  throw failedAt(
    contact,
    `${state}${said.length > 0 ? `, ${JSON.stringify(outputOf(said))}` : ''}`,
    hint,
  )
}

/** The SDK throws alike for a peer's error and for a reply that it cannot read. */
function fetchReportingErrors(contact: Contact): typeof fetch {
  return async (...request) => {
    const response = await fetchFor(contact)(...request)
    const text = await response.text()
    const { error } = parseFields(text)
    if (error && response.ok) throw failedAt(contact, error)
    return new Response(text || null, response)
  }
}

/** A card that says "localhost" means the peer's machine, and must not make Satchel call this one. */
function endpointOf(named: string, peer: string): string {
  const [url, base] = [new URL(named, peer), new URL(peer)]
  const isRemote = OWN_MACHINE.test(url.hostname) && url.hostname !== base.hostname
  return isRemote ? base.origin + url.pathname : url.href
}

function outputOf(parts: readonly Part[]): unknown {
  const values = parts.map(({ content, filename }): unknown =>
    content?.$case === 'raw'
      ? { filename, base64: content.value.toString('base64') }
      : content?.value,
  )
  if (values.every((value) => typeof value === 'string')) return values.join('\n')
  return values.length === 1 ? values[0] : values
}
