// What other agents have on this computer, and what of it can come to Hermes.

export const BELONGING_KINDS = {
  plugin: 'Plugins',
  personal: 'Your own',
  skill: 'Skills from elsewhere',
  server: 'MCP servers',
  project: 'Projects',
} as const

export type BelongingKind = keyof typeof BELONGING_KINDS

/** One thing that can come, or has. It holds no secret. */
export interface Belonging {
  /** Its kind and name, as in `plugin:review-kit@team`. */
  readonly id: string
  readonly kind: BelongingKind
  readonly name: string
  /** Where it comes from, or what it runs. */
  readonly detail: string
  readonly note?: string
  /** An `optional` one comes only if it is chosen. Its note says why. */
  readonly state: 'suggested' | 'optional' | 'here'
}

export interface Staying {
  readonly what: string
  readonly why: string
}

export interface Survey {
  readonly belongings: readonly Belonging[]
  readonly staying: readonly Staying[]
}

export interface MoveInRequest {
  readonly type: 'move-in'
  readonly ids: readonly string[]
}

export function suggestedIds({ belongings }: Survey): string[] {
  return belongings.filter(({ state }) => state === 'suggested').map(({ id }) => id)
}
