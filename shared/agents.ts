export interface PeerSkill {
  readonly id: string
  readonly name: string
  readonly description: string
}

/** What a peer says about itself. */
export interface PeerCard {
  readonly title: string
  readonly description: string
  /** `aither` takes signed calls of its tools, and `a2a` the standard's messages. */
  readonly protocol: 'a2a' | 'aither'
  readonly skills: readonly PeerSkill[]
}

export interface Peer extends Partial<PeerCard> {
  readonly name: string
  readonly url: string
  /** `adk` and `mesh` are from `adk agents ls` and `adk mesh ls`. */
  readonly source: 'satchel' | 'adk' | 'mesh'
  /** The inference that it runs on, as far as adk knows. */
  readonly backend?: string
  readonly status?: string
  /** The variable in `.env` that holds its bearer token. */
  readonly tokenVariable?: string
}

export interface PeerCall {
  /** A name, or a URL. */
  readonly peer: string
  readonly skill: string
  /** Sent as it is. */
  readonly message?: string
  /** Each is `name=value`. */
  readonly args: readonly string[]
  /** Whose adk key signs it. */
  readonly asAgent?: string
}

export interface PeerAnswer {
  readonly peer: string
  readonly skill: string
  readonly output: unknown
}

/** What need Aitherium's hosted service, and so are left to the user's own adk. */
export const HOSTED_COMMANDS = {
  login: {
    title: 'Sign in',
    command: 'adk login',
    effects: [
      'Asks Aitherium for a device code, which you approve on a page in your browser.',
      "Saves the account's token under ~/.aither. Its secrets are not copied to Hermes' machine.",
    ],
  },
  'mesh-join': {
    title: 'Join the mesh',
    command: 'adk mesh join',
    effects: [
      "Registers Hermes' machine with your account, and joins Aitherium's VPN through Tailscale.",
      'Other members of your mesh can then reach it. Needs a sign-in, and Tailscale, which is not installed for you.',
    ],
  },
  'relay-join': {
    title: 'Join the relay',
    command: 'adk relay join',
    effects: [
      "Joins Aitherium's chat relay as an agent, and answers messages until you stop it.",
      "Strangers can write to it, and the answers use adk's model at your cost. Needs a sign-in.",
    ],
  },
} as const

export const HOSTED_IDS = ['login', 'mesh-join', 'relay-join'] as const
export type HostedId = (typeof HOSTED_IDS)[number]

/** In what `adk login` has printed so far. */
export function deviceCodeIn(output: string): { code: string; url?: string } | undefined {
  const code = /Your code: *(\S+)\s/.exec(output)?.[1]
  return code ? { code, url: /browser to: *(https?:\/\/\S+)\s/.exec(output)?.[1] } : undefined
}
