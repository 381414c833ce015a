import { count } from './words.ts'

export const LOAD_AS = ['must', 'should', 'consider'] as const
export type LoadAs = (typeof LOAD_AS)[number]
export const MARKS: Readonly<Record<LoadAs, string>> = { must: '★', should: '▸', consider: '·' }

export const CONFIDENCES = ['high', 'medium', 'low'] as const
export type Confidence = (typeof CONFIDENCES)[number]

export const SIGNALS = ['useful', 'irrelevant', 'harmful'] as const
export type Signal = (typeof SIGNALS)[number]

/** What the user or the agent said of a skill, for one request. */
export interface SkillMark {
  readonly id: string
  readonly ts: number
  readonly name: string
  readonly signal: Signal
  /** Its start. Empty if it was not recorded, or has been cleared. */
  readonly request: string
  readonly isByAgent: boolean
}

/** `subagent` is a child that cannot delegate in its turn. */
export const MODES = ['turn', 'subagent', 'plan'] as const
export type Mode = (typeof MODES)[number]

export const CANDIDATES = 50

/** From here on, a candidate has enough of a request's words, in whatever language. */
export const GOOD_COVERAGE = 0.6

export interface Candidate {
  readonly name: string
  readonly description: string
  readonly directory: string
  readonly score: number
  /** The words of the request that it has, the weightiest first. */
  readonly matched: readonly string[]
  /** How much of the request its name and description cover, from 0 to 1. */
  readonly coverage: number
  /** By how much marks have moved its score, from -0.15 to 0.15. */
  readonly nudge?: number
}

export interface Ranking {
  readonly candidates: readonly Candidate[]
  /** Words that no skill has, and what they were read as. */
  readonly corrections: readonly { readonly typed: string; readonly read: string }[]
  /** The English words that the model gave for a request in another language. */
  readonly searchTerms?: string
  /** How many skills are in the index. */
  readonly total: number
  readonly ms: number
}

/** Where one skill stands for a request. */
export interface Standing {
  readonly name: string
  readonly description: string
  readonly directory: string
  /** From 1. Null if it shares no word with the request, or is left out. */
  readonly rank: number | null
  readonly score: number
  readonly matched: readonly string[]
  readonly missing: readonly string[]
  /** Why it is never offered. */
  readonly leftOut?: string
}

export interface SkillPick {
  readonly name: string
  readonly load_as: LoadAs
  readonly confidence: Confidence
  readonly reason: string
}

export interface ChatMessage {
  readonly role: 'system' | 'user'
  readonly content: string
}

export interface ModelCall {
  readonly model: string
  readonly prompt: readonly ChatMessage[]
  readonly answer?: string
  readonly ms: number
  /** As the server counted them, or else estimated. */
  readonly tokens: { readonly prompt: number; readonly answer: number }
  readonly isCached: boolean
  /** Names in the answer that were not candidates. */
  readonly dropped: readonly string[]
}

/** Why a model that was asked gave no choice. */
export interface ModelFailure {
  readonly summary: string
  /** In the server's own words, without keys. They may repeat the request. */
  readonly reason?: string
  /** What to do, where the cause tells. */
  readonly remedy?: string
}

export const MODEL_FAILED = 'The model failed, and the ranking alone found no skill.'

export function describeFailure({ summary, reason }: ModelFailure): string {
  return reason ? `${summary} It says: ${reason}` : summary
}

export interface Composition {
  readonly bundle: readonly SkillPick[]
  /** Exactly what Hermes gets. Empty if the bundle is. */
  readonly hint: string
  readonly source: 'model' | 'ranking'
  /** Why the model did not choose. */
  readonly note?: string
  readonly failure?: ModelFailure
  readonly missedDeadline: boolean
  readonly phases?: readonly { readonly phase: string; readonly bundle: readonly SkillPick[] }[]
  /** The phases that no skill covers. */
  readonly uncovered?: readonly string[]
  /** The earlier requests that this one was read with. */
  readonly follows?: readonly string[]
  /** Picks that are left out, since the conversation has had a hint for them. */
  readonly repeats?: readonly string[]
  readonly ranking: Ranking
  readonly call?: ModelCall
  readonly hintTokens: number
}

export type ComposeOrigin = 'hermes' | 'playground' | 'cli'

export interface LoggedCompose extends Pick<Composition, 'follows' | 'repeats'> {
  readonly ts: number
  readonly origin: ComposeOrigin
  readonly mode: Mode
  /** Empty while recording is off. */
  readonly request: string
  readonly phases?: readonly string[]
  readonly source: Composition['source']
  /** What went wrong with the model, or with the plugin's engine. */
  readonly failure?: string
  readonly suggested: readonly string[]
  /** Those of them that Hermes then loaded. */
  readonly loaded: readonly string[]
}

/** Older failures have most likely been mended. */
const FAILURES_AMONG = 10

/** Of the composer in real use, if it has lately failed. `recent` starts with the newest. */
export function recentFailures(
  recent: readonly LoggedCompose[],
): { readonly summary: string; readonly latest: LoggedCompose } | undefined {
  const last = recent.filter(({ origin }) => origin === 'hermes').slice(0, FAILURES_AMONG)
  const failed = last.filter(({ failure }) => failure)
  const [latest] = failed
  const which =
    last.length === 1
      ? "Hermes' last request"
      : `${failed.length} of Hermes' last ${count(last.length, 'request')}`
  return latest && { summary: `${which} got no choice from the model.`, latest }
}

/** A follow-up says too little by itself, so it comes after what it follows. */
export function wholeRequest({ request, follows = [] }: LoggedCompose): string {
  return [...follows, request].join('\n')
}

export interface TreeSkill {
  readonly name: string
  readonly description: string
  /** From the root down. */
  readonly categories: readonly string[]
  readonly url?: string
}

export interface IndexInfo {
  readonly skills: number
  readonly leftOut: readonly {
    readonly name: string
    readonly directory: string
    readonly why: string
  }[]
  readonly file: string
  readonly bytes: number
  readonly tree: { readonly source: string; readonly skills: number } | null
}

export interface ComposerSettings {
  readonly isDisabled: boolean
  readonly model: string
  readonly baseUrl: string
  readonly hasKey: boolean
  readonly temperature: number
  readonly deadlineSeconds: number
  readonly recordsQueries: boolean
  /** The model that these lead to, in a sentence. */
  readonly effective: string
  /** While Hermes goes by ranking alone, after three missed deadlines. */
  readonly pausedUntil: string | null
}

export function describePause(until: string): string {
  return `After three missed deadlines, Hermes goes by ranking alone until ${until}.`
}
