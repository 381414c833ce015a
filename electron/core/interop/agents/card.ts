import type { PeerCard } from '../../../../shared/agents.ts'
import { SatchelError } from '../../base/errors.ts'
import { asFields, asText, asTextList, parseFields, type Fields } from '../../base/text/json.ts'
import type { Exchange } from '../exchange.ts'

const CARD_PATHS = ['/.well-known/agent-card.json', '/.well-known/agent.json']

/** A peer at its address, for the length of one exchange. */
export interface Contact {
  readonly name: string
  readonly url: string
  readonly token?: string
  readonly exchange: Exchange
}

export function requireWebUrl(text: string): string {
  const url = URL.parse(text.trim())
  if (url && /^https?:$/.test(url.protocol) && !url.username && !url.password)
    return url.href.replace(/\/$/, '')
  throw new SatchelError(
    'bad-input',
    'That is not a web address.',
    'Give one that starts with https:// or http://, without a password.',
  )
}

/** The address of a peer, given that of its card or its endpoint. */
export function baseUrlOf(text: string): string {
  return requireWebUrl(text).replace(/\/\.well-known\/agent(?:-card)?\.json$/, '')
}

/** The token goes to the origin that the user gave, and to no other that a card names. */
export function fetchFor({ url, token, exchange }: Contact): typeof fetch {
  return (input, init) => {
    const headers = new Headers(init?.headers)
    const { origin } = new URL(input instanceof Request ? input.url : input)
    if (token && origin === new URL(url).origin) headers.set('authorization', `Bearer ${token}`)
    return exchange.fetch(input, { ...init, headers })
  }
}

export async function fetchCard(contact: Contact): Promise<Fields> {
  const bases = new Set([contact.url, contact.url.replace(/\/a2a$/, '')])
  for (const url of [...bases].flatMap((base) => CARD_PATHS.map((file) => base + file))) {
    const response = await fetchFor(contact)(url, { headers: { 'A2A-Version': '1.0' } })
    const card = parseFields(await response.text())
    if (response.status === 404) continue
    if (response.ok && asText(card.name) && Array.isArray(card.skills ?? [])) return card
    throw new Error('its agent card is malformed')
  }
  throw new SatchelError(
    'not-found',
    `${contact.url} has no agent card.`,
    'Give the address of an A2A agent.',
  )
}

export function describeCard(card: Fields): PeerCard {
  // `interfaces` is adk's own: the standard has had two other names for it.
  const isAither = Array.isArray(card.interfaces) && !card.supportedInterfaces
  return {
    title: asText(card.name) ?? '',
    description: asText(card.description)?.slice(0, 2000) ?? '',
    protocol:
      isAither ||
      (asFields(card.provider).organization === 'Aitherium' && !card.supportedInterfaces)
        ? 'aither'
        : 'a2a',
    skills: skillsOf(card).flatMap((skill) => {
      const id = asText(skill.id) ?? asText(skill.name)
      return id
        ? [
            {
              id,
              name: asText(skill.name) ?? id,
              description: asText(skill.description)?.slice(0, 2000) ?? '',
            },
          ]
        : []
    }),
  }
}

/** An adk agent lists what it can talk about beside its tools. */
export function isConversational(card: Fields, id: string): boolean {
  return skillsOf(card).some(
    (skill) =>
      skill.id === id && Array.isArray(skill.tags) && !asTextList(skill.tags).includes('tool'),
  )
}

function skillsOf({ skills }: Fields): Fields[] {
  return Array.isArray(skills) ? skills.map(asFields) : []
}
