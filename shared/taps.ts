import type { Compatibility } from './compatibility.ts'
import type { ExtensionKind } from './extensions.ts'
import { hasInstallCommand } from './pasted.ts'
import type { Problem } from './problem.ts'
import type { ItemKind, LeftOut } from './sources.ts'
import { count } from './words.ts'

export interface Tap {
  /** `owner/name` on GitHub, or else its address or folder. */
  readonly repo: string
  /** The folder that holds its skills. */
  readonly path: string
}

/** Whose list has it: the one shared with Hermes, Satchel's own, or the list of sources. */
export type TapOrigin = 'hermes' | 'satchel' | 'imported'

export interface TapSummary extends Tap {
  readonly origin: TapOrigin
  readonly isTrusted: boolean
  /** Null until it has been fetched. */
  readonly fetchedAt: string | null
  readonly skillCount: number
  readonly pluginCount: number
  /** What its marketplace lists, and Satchel cannot import. */
  readonly leftOut: readonly LeftOut[]
}

interface TapRow {
  readonly name: string
  readonly description: string
  /** What `satchel install` takes. */
  readonly reference: string
  /** The `repo` of its tap. */
  readonly source: string
  /** From the root of the repository. */
  readonly path: string
  /** The tap's. Empty if that is no repository. */
  readonly commit: string
  readonly trust: 'trusted' | 'community'
  readonly license: string | null
  /** What it would add to every turn. Null while its contents are unknown. */
  readonly tokens: number | null
  /** As judged when it was fetched. */
  readonly compatibility: Compatibility | null
  readonly installed: boolean
  /** It waits for review, or was turned down. */
  readonly held: boolean
}

export interface TapSkill extends TapRow {
  readonly kind: 'skill'
  /** Its folder under `skills/`, if it is installed. */
  readonly key?: string
}

export interface PluginPart {
  readonly kind: ItemKind | ExtensionKind
  readonly name: string
  readonly description: string
}

export interface TapPlugin extends TapRow {
  readonly kind: 'plugin'
  /** Its category, keywords and tags. */
  readonly keywords: readonly string[]
  /** Where it lives, if that is not in its marketplace. */
  readonly remote: string | null
  /** Null for a remote one, until the user has it fetched. */
  readonly contents: readonly PluginPart[] | null
  /** The name of the entry that imports it. */
  readonly entry?: string
}

/** "2 skills, 1 agent, hooks". */
export function describeContents({ contents }: Pick<TapPlugin, 'contents'>): string {
  if (!contents) return 'contents not fetched'
  const parts = Array.from(
    Map.groupBy(contents, ({ kind }) => kind),
    ([kind, { length }]) =>
      kind === 'hooks' ? kind : count(length, kind === 'server' ? 'MCP server' : kind),
  )
  return parts.join(', ') || 'nothing that Hermes can use'
}

export type TapEntry = TapSkill | TapPlugin

export type TapProblem = Problem & { readonly repo: string }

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

/** None is fetched until the user asks. A newcomer is offered the first. */
export const SUGGESTED_MARKETPLACES = [
  { repo: 'anthropics/claude-plugins-official', about: 'The official directory' },
  { repo: 'anthropics/knowledge-work-plugins', about: 'Sales, legal, finance, support' },
  { repo: 'wshobson/agents', about: 'Languages and infrastructure' },
  { repo: 'obra/superpowers-marketplace', about: 'Planning, testing, debugging' },
  { repo: 'EveryInc/compound-engineering-plugin', about: 'Plan, work and review' },
] as const

/** Those of the suggestions that are not among the taps. */
export function notAdded<T extends Pick<Tap, 'repo'>>(
  suggested: readonly T[],
  taps: readonly Tap[],
): T[] {
  const added = new Set(taps.map(({ repo }) => repo.toLowerCase()))
  return suggested.filter(({ repo }) => !added.has(repo.toLowerCase()))
}

/** Whether a text is an address, a path or a command, rather than words to search for. */
export function namesSource(text: string): boolean {
  return (
    hasInstallCommand(text) ||
    /^["'<]?(?:~?[/\\]|\.\.?[/\\]|[a-z]:[/\\]|file:)/i.test(text.trim()) ||
    /^(?:\S+[/\\]\S*|(?:npm|well-known):\S+|\S+@\S+:\S+|\S+\.(?:zip|skill|tgz|tar|tar\.gz))$/i.test(
      text.trim(),
    )
  )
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
