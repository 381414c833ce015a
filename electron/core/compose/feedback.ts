// Marks by the user and the agent. They nudge the ranking, within a bound.
import path from 'node:path'
import type { Signal } from '../../../shared/compose.ts'
import { stampOf } from '../base/stamp.ts'
import { appendLines, readLines } from '../base/text/json-lines.ts'
import type { Home } from '../hermes/home.ts'
import { termsOf, type Term } from '../index/terms.ts'
import { composeFolder } from './settings.ts'

export const MAX_NUDGE = 0.15
const WORTH: Readonly<Record<string, number>> = {
  useful: 1,
  irrelevant: -1,
  harmful: -2,
} satisfies Record<Signal, number>
/** What a mark counts for in a request that has nothing in common with its own. */
const ELSEWHERE = 0.15
const MAX_TERMS = 40
const MAX_MARKS = 2000

interface FeedbackMark {
  readonly name: string
  readonly worth: number
  readonly terms: readonly Term[]
}

export class Feedback {
  readonly #file: string
  #marks: { stamp: string; byName: Map<string, FeedbackMark[]> } = { stamp: '', byName: new Map() }

  constructor(home: Home) {
    this.#file = path.join(composeFolder(home), 'feedback.jsonl')
  }

  add(name: string, signal: Signal, request: string): void {
    appendLines(this.#file, [
      {
        ts: Date.now() / 1000,
        name,
        signal,
        terms: [...new Set(termsOf(request))].slice(0, MAX_TERMS),
      },
    ])
  }

  /** The factor for each skill that has marks. */
  nudges(request: readonly Term[]): Map<string, number> {
    const asked = new Set(request)
    const weight = ({ worth, terms }: FeedbackMark): number =>
      worth *
      Math.max(ELSEWHERE, terms.filter((term) => asked.has(term)).length / (terms.length || 1))
    return new Map(
      [...this.#read()].map(([name, marks]) => [
        name,
        1 + MAX_NUDGE * Math.tanh(marks.reduce((sum, mark) => sum + weight(mark), 0)),
      ]),
    )
  }

  #read(): Map<string, FeedbackMark[]> {
    const stamp = stampOf(this.#file)
    if (stamp === this.#marks.stamp) return this.#marks.byName
    const marks = readLines(this.#file)
      .slice(-MAX_MARKS)
      .map(({ name, signal, terms }): FeedbackMark => ({
        name: String(name),
        worth: WORTH[String(signal)] ?? 0,
        terms: Array.isArray(terms) ? terms : [],
      }))
    // Marking a skill again for the same request is a change of mind.
    const latest = new Map(marks.map((mark) => [`${mark.name} ${mark.terms.join()}`, mark]))
    this.#marks = { stamp, byName: Map.groupBy(latest.values(), ({ name }) => name) }
    return this.#marks.byName
  }
}
