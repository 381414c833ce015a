// The index of skills that Hermes puts into every turn.
import { estimateTokens } from './tokens.ts'
import { count } from './words.ts'

const SHOWN_LENGTH = 60

/** All of a description that the model sees. */
export function shownDescription(description: string): string {
  const letters = Array.from(
    description
      .trim()
      .replace(/^['"]+|['"]+$/g, '')
      .slice(0, 4 * SHOWN_LENGTH),
  )
  return letters.length > SHOWN_LENGTH
    ? `${letters.slice(0, SHOWN_LENGTH - 3).join('')}...`
    : letters.join('')
}

export function indexLine(name: string, description: string): string {
  const shown = shownDescription(description)
  return `    - ${name}${shown && `: ${shown}`}\n`
}

/** For previews, which must not wait for a tokenizer. */
export function estimateCost(items: readonly { name: string; description: string }[]): number {
  return items.reduce(
    (sum, { name, description }) => sum + estimateTokens(indexLine(name, description).trim()),
    0,
  )
}

export function costSentence(tokens: number): string {
  return `Adds about ${count(tokens, 'token')} to every turn.`
}

export interface SkillCost {
  readonly name: string
  readonly directory: string
  readonly source: string
  readonly shown: string
  readonly tokens: number
  readonly uses: number
  /** Worth turning off: Hermes has not used it for long, or ever. */
  readonly isIdle: boolean
}

export interface SourceCost {
  readonly name: string
  readonly skills: number
  readonly tokens: number
  readonly uses: number
  readonly idleSkills: number
  readonly idleTokens: number
}

/** Both lists start with the most costly. */
export interface Budget {
  readonly tokens: number
  /** Of those, what Hermes' own instructions and the category headings take. */
  readonly overhead: number
  /** Without a record of use, no skill counts as idle. */
  readonly hasUsage: boolean
  readonly sources: readonly SourceCost[]
  readonly skills: readonly SkillCost[]
}
