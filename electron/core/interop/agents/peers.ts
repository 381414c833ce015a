// The peers that the user has added, in `satchel/agents.json`.
import path from 'node:path'
import { z } from 'zod'
import type { Peer } from '../../../../shared/agents.ts'
import { someOf } from '../../../../shared/words.ts'
import { SatchelError } from '../../base/errors.ts'
import { readIfExists } from '../../base/files.ts'
import type { Task } from '../../base/task.ts'
import { readOptionalJson } from '../../base/text/json.ts'
import { hermesVariables } from '../../hermes/config.ts'
import type { Home } from '../../hermes/home.ts'
import { fileTransaction } from '../../store/file-changes.ts'
import type { Transaction } from '../../store/transaction.ts'
import { slug } from '../../sync/naming/candidates.ts'
import { Exchange } from '../exchange.ts'
import { SecretVariables } from '../secret-variables.ts'
import { baseUrlOf, describeCard, fetchCard } from './card.ts'
import { explaining } from './failures.ts'

const CARD_SECONDS = 10

const schema = z.object({
  version: z.literal(1),
  peers: z.array(
    z.looseObject({
      name: z.string(),
      url: z.string(),
      tokenVariable: z.string().optional(),
      title: z.string().optional(),
      description: z.string().optional(),
      protocol: z.enum(['a2a', 'aither']).optional(),
      skills: z
        .array(z.object({ id: z.string(), name: z.string(), description: z.string() }))
        .optional(),
    }),
  ),
})

function peersFile(home: Home): string {
  return path.join(home.satchel, 'agents.json')
}

export function listPeers(home: Home): Peer[] {
  const file = peersFile(home)
  if (!readIfExists(file)) return []
  const peers = schema.safeParse(readOptionalJson(file)).data?.peers
  if (peers) return peers.map((peer) => ({ ...peer, source: 'satchel' }))
  throw new SatchelError(
    'bad-config',
    `${file} cannot be read.`,
    'Correct it, or move it away and add the peers again.',
  )
}

export function isNamed(peer: Peer, name: string): boolean {
  return peer.name.toLowerCase() === name.toLowerCase()
}

export interface NewPeer {
  readonly url: string
  /** By default that on its card. */
  readonly name?: string
  readonly token?: string
}

/** Adding one again, at the same address, reads its card anew. */
export async function planAddPeer(
  home: Home,
  given: NewPeer,
  { signal }: Task = {},
): Promise<Transaction & { peer: Peer }> {
  const [url, peers] = [baseUrlOf(given.url), listPeers(home)]
  const known = peers.find((peer) => peer.url === url && (!given.name || isNamed(peer, given.name)))
  const token = given.token?.trim() || tokenOf(home, known)
  const contact = {
    name: given.name || url,
    url,
    token,
    exchange: new Exchange(CARD_SECONDS, signal),
  }
  const card = describeCard(await explaining(contact, signal, () => fetchCard(contact)))
  const name = known?.name ?? (given.name?.trim() || slug(card.title).slice(0, 64))
  if (!/^[\p{L}\p{N}][\p{L}\p{N} ._-]{0,63}$/u.test(name))
    throw new SatchelError(
      'bad-input',
      `"${name}" cannot be the name of a peer.`,
      'Use up to 64 letters, digits and hyphens.',
    )
  if (!known && peers.some((peer) => isNamed(peer, name)))
    throw new SatchelError(
      'in-the-way',
      `There is a peer "${name}" already.`,
      'Give this one another name. Nothing was changed.',
    )

  const variables = new SecretVariables(home)
  const tokenVariable =
    token && variables.nameFor(token, ['a2a', name, 'token'], known?.tokenVariable)
  const peer: Peer = { name, url, source: 'satchel', tokenVariable, ...card }
  const all = known ? peers.map((one) => (one === known ? peer : one)) : [...peers, peer]
  return {
    ...save(home, `Add the peer ${name}`, all),
    peer,
    secrets: variables.added,
    notes: variables.notes,
  }
}

export function planRemovePeer(home: Home, name: string): Transaction {
  const peers = listPeers(home)
  if (!peers.some((peer) => isNamed(peer, name))) throw unknownPeer(name, peers)
  return save(
    home,
    `Remove the peer ${name}`,
    peers.filter((peer) => !isNamed(peer, name)),
  )
}

export function tokenOf(home: Home, peer?: Peer): string | undefined {
  return hermesVariables(home)[peer?.tokenVariable ?? '']
}

export function unknownPeer(name: string, peers: readonly Peer[]): SatchelError {
  return new SatchelError(
    'not-found',
    `There is no peer "${name}".`,
    peers.length > 0
      ? `Known: ${someOf(peers.map((peer) => peer.name))}.`
      : 'Add it by its URL first.',
  )
}

function save(home: Home, title: string, peers: readonly Peer[]): Transaction {
  const stored = { version: 1, peers: peers.map((peer) => ({ ...peer, source: undefined })) }
  return fileTransaction(home, title, [
    { path: peersFile(home), data: Buffer.from(`${JSON.stringify(stored, null, 2)}\n`) },
  ])
}
