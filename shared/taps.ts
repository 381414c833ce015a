export interface Tap {
  /** `owner/name` on GitHub. */
  readonly repo: string
  /** The folder that holds its skills. */
  readonly path: string
}

export interface TapSummary extends Tap {
  readonly isTrusted: boolean
  /** Null until it has been fetched. */
  readonly fetchedAt: string | null
  readonly skillCount: number
}

export interface TapSkill {
  readonly name: string
  readonly description: string
  /** What `satchel install` takes. */
  readonly reference: string
  readonly source: string
  /** From the root of the repository. */
  readonly path: string
  readonly commit: string
  readonly trust: 'trusted' | 'community'
  readonly license: string | null
  readonly installed: boolean
  /** Its folder under `skills/`, if it is installed. */
  readonly key?: string
  /** It waits for review, or was turned down. */
  readonly held: boolean
}

export const TARGETS = ['hermes', 'claude', 'project', 'adk', 'agents'] as const
export type Target = (typeof TARGETS)[number]

export const TARGET_WORDS: Record<Target, string> = {
  hermes: 'Hermes',
  claude: 'Claude Code',
  project: 'a project',
  adk: 'adk',
  agents: '~/.agents/skills',
}

export interface InstalledSkill {
  readonly name: string
  readonly key: string
  readonly path: string
  readonly entry: string
  readonly target: Target
  readonly source: string | null
  readonly commit: string | null
  readonly trust: 'trusted' | 'community'
}

/** Aitherium's, and those built into Hermes. None is fetched until it is added. */
export const SUGGESTED_TAPS: readonly Tap[] = [
  { repo: 'Aitherium/awskills', path: 'skills/' },
  { repo: 'anthropics/skills', path: 'skills/' },
  { repo: 'openai/skills', path: 'skills/.curated/' },
  { repo: 'huggingface/skills', path: 'skills/' },
  { repo: 'NVIDIA/skills', path: 'skills/' },
  { repo: 'garrytan/gstack', path: '' },
]

/** Offered to an empty library: general-purpose skills of the suggested taps. */
export const STARTER_SET: readonly string[] = [
  'Aitherium/awskills/refactor',
  'Aitherium/awskills/security-audit',
  'anthropics/skills/skill-creator',
  'anthropics/skills/mcp-builder',
  'anthropics/skills/webapp-testing',
]
