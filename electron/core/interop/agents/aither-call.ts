// Aither's own method and signature, which are not part of A2A.
import { randomBytes } from 'node:crypto'
import { SatchelError } from '../../base/errors.ts'
import { asFields, asText, isFields, parseFields, type Fields } from '../../base/text/json.ts'
import { redactAndTruncate } from '../../base/text/quoting.ts'
import { fetchFor, type Contact } from './card.ts'
import { failedAt } from './failures.ts'
import type { Signer } from './keys.ts'

const RPC_ADVICE: Readonly<Record<string, string>> = {
  '-32601': 'Its card lists tools that it does not expose, too. Ask its owner to expose this one.',
  '-32602': 'Check the name of the skill against its card.',
}

export async function invokeTool(
  contact: Contact,
  signer: Signer,
  skill: string,
  args: Fields,
): Promise<unknown> {
  const result = await request(contact, signer, 'skills/invoke', { skill, args })
  if (!('output' in result)) throw new Error('it has no output')
  return result.output
}

/** adk reads only parts that have a `type`, which no version of the standard's SDK sends. */
export async function sendText(contact: Contact, signer: Signer, text: string): Promise<unknown> {
  const parts = [{ kind: 'text', type: 'text', text }]
  const { message, task } = await request(contact, signer, 'message/send', {
    message: { role: 'user', parts },
  })
  const answer = asFields(message).parts
  if (Array.isArray(answer))
    return answer.map((part) => asText(asFields(part).text) ?? '').join('\n')
  throw failedAt(contact, asFields(task).status ?? 'no answer')
}

async function request(
  contact: Contact,
  signer: Signer,
  method: string,
  params: Fields,
): Promise<Fields> {
  const stamp = { ts: Math.floor(Date.now() / 1000), nonce: randomBytes(16).toString('hex') }
  const body = JSON.stringify({ jsonrpc: '2.0', method, params, id: 1, ...stamp })
  const response = await fetchFor(contact)(`${contact.url.replace(/\/a2a$/, '')}/a2a`, {
    method: 'POST',
    headers: {
      'content-type': 'application/json',
      'x-signature': signer.sign(body),
      'x-public-key': signer.publicKey,
    },
    body,
  })
  const { result, error, reason } = parseFields(await response.text())
  if (response.status === 403) {
    const cause = redactAndTruncate(asText(reason) ?? asText(error) ?? 'no reason given')
    throw new SatchelError(
      'no-access',
      `${contact.name} refused the call: ${cause}.`,
      /timestamp|stale|skew/i.test(cause)
        ? 'The two clocks must agree within five minutes.'
        : `Its owner must trust your public key: add ${signer.publicKey} to AITHER_A2A_TRUSTED_KEYS there, and restart it.`,
    )
  }
  if (error) throw failedAt(contact, error, RPC_ADVICE[String(asFields(error).code)])
  if (response.ok && isFields(result)) return result
  throw new Error('it is not JSON-RPC')
}
