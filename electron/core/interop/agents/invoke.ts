import type { Peer, PeerAnswer, PeerCall } from '../../../../shared/agents.ts'
import { someOf } from '../../../../shared/words.ts'
import { SatchelError } from '../../base/errors.ts'
import type { Task } from '../../base/task.ts'
import { asFields, parseExactJson, parseFields, type Fields } from '../../base/text/json.ts'
import type { Home } from '../../hermes/home.ts'
import { findAdk } from '../../sources/adk.ts'
import { adkAgents } from '../adk/directory.ts'
import { Exchange } from '../exchange.ts'
import { invokeTool, sendText } from './aither-call.ts'
import { baseUrlOf, describeCard, fetchCard, isConversational, type Contact } from './card.ts'
import { explaining, failedAt } from './failures.ts'
import { signerFor } from './keys.ts'
import { isNamed, listPeers, tokenOf, unknownPeer } from './peers.ts'
import { sendMessage } from './standard-call.ts'

const DEFAULT_SECONDS = 30
const TEXT_KEYS = ['text', 'message', 'prompt']

export async function invokePeer(
  home: Home,
  call: PeerCall,
  { seconds = DEFAULT_SECONDS, signal, onProgress }: Task & { seconds?: number } = {},
): Promise<PeerAnswer> {
  const args = parseArguments(call.args)
  if (call.message && Object.hasOwn(args, 'text'))
    throw new SatchelError(
      'bad-input',
      'There is both a message and an argument named "text".',
      'Give one of them.',
    )
  const peer = await findPeer(home, call.peer, signal)
  const contact = {
    name: peer.name,
    url: baseUrlOf(peer.url),
    token: tokenOf(home, peer),
    exchange: new Exchange(seconds, signal),
  }
  onProgress?.({ message: `Waiting for ${peer.name}` })
  const output = await explaining(contact, signal, () => send(contact, peer, call, args))
  const error = [output]
    .flat()
    .map((part) => (typeof part === 'string' ? parseFields(part) : asFields(part)).error)
    .find(Boolean)
  if (error) throw failedAt(contact, error)
  return { peer: peer.name, skill: call.skill, output }
}

async function send(
  contact: Contact,
  peer: Peer,
  { skill, message, asAgent }: PeerCall,
  args: Fields,
): Promise<unknown> {
  const card = await fetchCard(contact).catch((error: unknown) => {
    // adk calls its peers without asking for a card.
    if (peer.source === 'adk' && contact.exchange.status === 404) return undefined
    throw error
  })
  const { protocol = 'aither', skills = [] } = card ? describeCard(card) : {}
  const text = message || textFor(skill, args)
  if (!card || protocol === 'aither')
    return card && isConversational(card, skill)
      ? sendText(contact, signerFor(asAgent), message ? withArguments(message, args) : text)
      : invokeTool(contact, signerFor(asAgent), skill, message ? { ...args, text } : args)

  const id = skills.find((one) => [one.id, one.name].includes(skill))?.id
  if (id || skills.length === 0) return sendMessage(contact, card, id ?? skill, text, args)
  throw new SatchelError(
    'not-found',
    `${peer.name} has no skill "${skill}".`,
    `It has ${someOf(
      skills.map((one) => one.id),
      8,
    )}.`,
  )
}

function textFor(skill: string, args: Fields): string {
  const [key = '', ...more] = Object.keys(args)
  const value = args[key]
  return more.length === 0 && TEXT_KEYS.includes(key) && typeof value === 'string'
    ? value
    : `Use your skill "${skill}"${key ? ` with ${JSON.stringify(args)}` : ''}.`
}

/** For a peer that takes text alone. */
function withArguments(message: string, args: Fields): string {
  return Object.keys(args).length > 0 ? `${message}\n\n${JSON.stringify(args)}` : message
}

/** A value is JSON where it parses, and otherwise text. */
function parseArguments(pairs: readonly string[]): Fields {
  return Object.fromEntries(
    pairs.map((pair) => {
      const [, name, value = ''] = /^([^=]+)=(.*)$/s.exec(pair) ?? []
      if (!name)
        throw new SatchelError(
          'bad-input',
          `The argument "${pair}" has no name.`,
          'Write it as name=value, or give it as the message.',
        )
      try {
        return [name.trim(), parseExactJson(value)]
      } catch {
        return [name.trim(), value]
      }
    }),
  )
}

async function findPeer(home: Home, name: string, signal?: AbortSignal): Promise<Peer> {
  if (/^https?:\/\//i.test(name)) return { name: baseUrlOf(name), url: name, source: 'satchel' }
  const own = listPeers(home)
  const isOwn = own.some((peer) => isNamed(peer, name))
  const peers = isOwn || !findAdk() ? own : [...own, ...(await adkAgents(signal)).peers]
  const found = peers.find((peer) => isNamed(peer, name))
  if (found) return found
  throw unknownPeer(name, peers)
}
