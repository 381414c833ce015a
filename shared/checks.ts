// Saved requests, with the skills that they should and should not get.
import type { ModelFailure } from './compose.ts'
import type { SkillDraft } from './library.ts'
import type { ModeChoice } from './modes.ts'
import { abridge, count } from './words.ts'

export const CHECK_LIMITS = { checks: 2000, requestLength: 24_000, skills: 50 } as const

export interface Check {
  readonly request: string
  readonly expect: readonly string[]
  readonly avoid: readonly string[]
  /** It should get no skill at all. */
  readonly none?: boolean
  /** It is asked as the goal of a child that cannot delegate. */
  readonly subagent?: boolean
  /** The model that wrote the request. */
  readonly proposedBy?: string
}

/** `ranking` is for a skill that is offered, and was not picked. */
export type MissCause = 'ranking' | 'off' | 'not-installed' | 'not-offered' | 'unwanted'

export interface Miss {
  readonly skill: string
  readonly cause: MissCause
  readonly reason: string
  readonly remedy: string
  readonly directory?: string
  /** Hermes' index does not list it either. */
  readonly isOnDemand?: boolean
}

export interface CheckResult {
  readonly check: Check
  readonly passes: boolean
  /** The skills of the hint, in its order. */
  readonly got: readonly string[]
  /** Of each skill in `expect`, from 1. Null if it has none. */
  readonly ranks: readonly (number | null)[]
  readonly misses: readonly Miss[]
  /** Names in `avoid` that Hermes has no skill for, and that therefore test nothing. */
  readonly unknown: readonly string[]
  /** The model was asked and gave no choice, so nothing is known of misses. */
  readonly failure?: ModelFailure
}

export interface CheckRun {
  readonly file: string
  /** Without it, the ranking alone chose. */
  readonly model?: string
  readonly results: readonly CheckResult[]
}

/** A change that is not made yet. A plan goes by the id that `plan.make` gave. */
export type PendingChange =
  | { readonly type: 'description'; readonly directory: string; readonly description: string }
  | ({ readonly type: 'draft' } & SkillDraft)
  | { readonly type: 'modes'; readonly choices: readonly ModeChoice[] }
  | { readonly type: 'plan'; readonly id: string; readonly accept: readonly string[] }

/** A check is `worse` with any new miss. One that `slips` or `rises` has only other ranks. */
export const TRENDS = ['worse', 'better', 'slips', 'rises'] as const
export type Trend = (typeof TRENDS)[number]

export interface CheckEffect {
  readonly trend: Trend
  /** What happens to each skill concerned, a sentence each. */
  readonly changes: readonly string[]
  readonly after: CheckResult
}

export interface CheckForecast {
  readonly total: number
  readonly passing: { readonly before: number; readonly after: number }
  /** The worst first. */
  readonly effects: readonly CheckEffect[]
  /** How many skills would first wait in Review. They are counted as allowed. */
  readonly held: number
}

export interface Proposed<T> {
  readonly model: string
  readonly value: T
}

export const TREND_LABELS: Readonly<Record<Trend, string>> = {
  worse: 'Worse',
  better: 'Better',
  slips: 'Slips',
  rises: 'Rises',
}

export const ON_DEMAND_MISS = "It is on demand, so Hermes' index does not list it either."

export function isSameRequest(
  a: Pick<Check, 'request' | 'subagent'>,
  b: Pick<Check, 'request' | 'subagent'>,
): boolean {
  const words = ({ request }: typeof a): string => request.trim().replace(/\s+/g, ' ')
  return words(a) === words(b) && !a.subagent === !b.subagent
}

/** What makes it no check, if anything does. */
export function checkFault({ request, expect, avoid, none }: Check): string | undefined {
  const { requestLength, skills } = CHECK_LIMITS
  const named = [...expect, ...avoid]
  const both = expect.find((name) => avoid.includes(name))
  const path = named.find((name) => /^(?:~?[/\\]|[a-z]:[/\\])/i.test(name))
  if (request.trim() === '') return 'The check has no request.'
  if (request.length > requestLength)
    return `The request is longer than ${count(requestLength, 'character')}.`
  if (named.length > skills) return `The check names more than ${skills} skills.`
  if (named.some((name) => name.trim() === '')) return 'The name of a skill is empty.'
  if (path) return `${path} is a path, and a check knows a skill by its name.`
  if (both) return `${both} is both expected and to be avoided.`
  if (none && expect.length > 0) return `The check expects ${expect[0]}, and also no skill at all.`
  return none || named.length > 0 ? undefined : 'The check says nothing of what the request gets.'
}

export function describeWishes({ expect, avoid, none }: Check): string {
  if (none) return 'no skill at all'
  return [...expect, ...avoid.map((name) => `not ${name}`)].join(', ')
}

export function describePassing(passing: number, total: number): string {
  if (total === 1) return passing === 1 ? 'The check passes' : 'The check does not pass'
  return passing === total
    ? `All ${count(total, 'check')} pass`
    : `${passing} of ${count(total, 'check')} ${passing === 1 ? 'passes' : 'pass'}`
}

export function describeForecast({ effects, total, passing, held }: CheckForecast): {
  title: string
  detail: string
} {
  const { worse = [], better = [] } = Object.groupBy(effects, ({ trend }) => trend)
  const getting = ({ length }: readonly CheckEffect[], how: string): string[] =>
    length === 0 ? [] : [`${count(length, 'check')} ${length === 1 ? 'gets' : 'get'} ${how}`]
  const title = [...getting(worse, 'worse'), ...getting(better, 'better')].join(', and ')
  const detail = [
    `Passing: ${passing.before} of ${total} now, ${passing.after} after this.`,
    ...(held > 0 ? [`That is once you have allowed ${count(held, 'item')} in Review.`] : []),
  ]
  return { title: `${title || 'No check gets better or worse'}.`, detail: detail.join(' ') }
}

/** On one line. */
export function shortRequest({ request }: Pick<Check, 'request'>, length = 100): string {
  return abridge(request, length)
}
