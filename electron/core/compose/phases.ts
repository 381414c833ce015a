// A plan's phases: one list of candidates for them all, and a bundle for each.
import {
  CANDIDATES,
  type Candidate,
  type Composition,
  type Ranking,
} from '../../../shared/compose.ts'
import { SatchelError } from '../base/errors.ts'
import type { ModelPick } from './answer.ts'
import { pickByRanking } from './by-ranking.ts'
import { oneLine } from './prompt.ts'

const MAX_PHASES = 12
const PICKS_PER_PHASE = 3

export type Rank = (request: string, amount: number) => Ranking

export function cleanPhases(phases: readonly string[]): string[] {
  const cleaned = [...new Set(phases.map((phase) => oneLine(phase, 60)).filter(Boolean))]
  if (cleaned.length > 0 && cleaned.length <= MAX_PHASES) return cleaned
  throw new SatchelError(
    'bad-input',
    `A plan has from 1 to ${MAX_PHASES} phases.`,
    'For example: design,build,test',
  )
}

export class PhasedRanking {
  /** The goal's best and each phase's, in turns. */
  readonly ranking: Ranking
  readonly #byPhase: ReadonlyMap<string, readonly Candidate[]>

  constructor(goal: string, phases: readonly string[], rank: Rank) {
    const start = performance.now()
    const overall = rank(goal, 4 * CANDIDATES)
    const relevance = (name: string): number =>
      (overall.candidates.find((one) => one.name === name)?.score ?? 0) /
      (overall.candidates[0]?.score ?? 1)
    // A skill has to fit the phase; fitting the goal as well can make it four times as good.
    const forPhase = (phase: string): Candidate[] =>
      rank(phase, 2 * CANDIDATES)
        .candidates.map((one) => ({ ...one, score: one.score * (1 + 3 * relevance(one.name)) }))
        .toSorted((a, b) => b.score - a.score)
    this.#byPhase = new Map(phases.map((phase) => [phase, forPhase(phase)]))
    const lists = [overall.candidates, ...this.#byPhase.values()]
    const inTurns = Array.from({ length: CANDIDATES }, (_, place) =>
      lists.flatMap((list) => list[place] ?? []),
    ).flat()
    const candidates = inTurns
      .filter(({ name }, at) => inTurns.findIndex((one) => one.name === name) === at)
      .slice(0, CANDIDATES)
    this.ranking = { ...overall, candidates, ms: performance.now() - start }
  }

  withoutModel(): ModelPick[] {
    return [...this.#byPhase].flatMap(([phase, candidates]) =>
      pickByRanking(candidates)
        .slice(0, PICKS_PER_PHASE)
        .map((pick) => ({ ...pick, phase })),
    )
  }

  arrange(choices: readonly ModelPick[]): Pick<Composition, 'phases' | 'uncovered'> {
    const phases = [...this.#byPhase.keys()].map((phase) => {
      const own = choices.filter((choice) => this.#phaseOf(choice) === phase)
      return { phase, bundle: uniquePicks(own) }
    })
    return {
      phases,
      uncovered: phases.filter(({ bundle }) => bundle.length === 0).map(({ phase }) => phase),
    }
  }

  /** A choice that names no phase goes to the one that ranks it highest. */
  #phaseOf({ name, phase }: ModelPick): string | undefined {
    const places = [...this.#byPhase].map(([own, candidates]) => {
      const place = candidates.findIndex((one) => one.name === name)
      return {
        own,
        place:
          own.toLowerCase() === phase?.trim().toLowerCase()
            ? -1
            : place < 0
              ? candidates.length + 2 * CANDIDATES
              : place,
      }
    })
    return places.toSorted((a, b) => a.place - b.place)[0]?.own
  }
}

export function uniquePicks(choices: readonly ModelPick[]): Composition['bundle'] {
  return choices
    .filter(({ name }, at) => choices.findIndex((one) => one.name === name) === at)
    .map(({ name, load_as, confidence, reason }) => ({ name, load_as, confidence, reason }))
}
