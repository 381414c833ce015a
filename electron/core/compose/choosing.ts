// Chooses the skills for a request, and records nothing.
import {
  CANDIDATES,
  GOOD_COVERAGE,
  describeFailure,
  type Composition,
  type ModelCall,
  type Ranking,
} from '../../../shared/compose.ts'
import { estimateTokens } from '../../../shared/tokens.ts'
import { hermesVariables } from '../hermes/config.ts'
import type { Home } from '../hermes/home.ts'
import { seemsForeign } from '../index/english.ts'
import type { SkillIndex } from '../index/skill-index.ts'
import type { ModelPick } from './answer.ts'
import { isSmallTalk, pickByRanking } from './by-ranking.ts'
import { Candidates, type Asker, type Marks } from './candidates.ts'
import { referredTo } from './follow-up.ts'
import { renderHint } from './hint.ts'
import { findModel, OVERRIDES, type ModelChoice } from './model-choice.ts'
import { Model, type Reply } from './model.ts'
import { cleanPhases, PhasedRanking, uniquePicks } from './phases.ts'
import { MAX_PICKS, type Setting } from './prompt.ts'
import { askForChoice, askForTerms } from './questions.ts'
import { readOptions, type Options } from './settings.ts'

export interface Circumstances extends Asker {
  readonly phases?: readonly string[]
  /** The conversation's recent requests, oldest first. They count if this one follows up on them. */
  readonly earlier?: readonly string[]
  /** Skills that the conversation has had a hint for, and which are left out of this one. */
  readonly hinted?: readonly string[]
}

interface ChoiceOptions extends Circumstances {
  /** Or else why none is asked. */
  readonly model: Model | string
  /** How many are ranked. */
  readonly candidates?: number
}

export const NOT_ASKED = 'The model was not asked.'

interface Ranked {
  readonly ranking: Ranking
  readonly phased?: PhasedRanking
}

/** Without a `value`, the ranking has to choose. */
interface Outcome extends Partial<Reply<readonly ModelPick[]>> {
  readonly note?: string
}

const SMALL_TALK: Outcome = { value: [], note: 'This is small talk.' }

export async function choose(
  index: SkillIndex,
  marks: Marks,
  request: string,
  options: ChoiceOptions,
): Promise<Composition> {
  const phases = options.phases && cleanPhases(options.phases)
  const setting = { phases, earlier: referredTo(request, options.earlier) }
  const { ranking, phased, ...outcome } = await rankAndAsk(index, marks, request, setting, options)
  const { value, failure, call } = outcome
  const all = value ?? phased?.withoutModel() ?? pickByRanking(ranking.candidates)
  const { bundle = [], repeated } = Object.groupBy(
    uniquePicks(all).slice(0, MAX_PICKS),
    ({ name }) => (options.hinted?.includes(name) ? 'repeated' : 'bundle'),
  )
  const result = {
    bundle,
    source: value && call ? ('model' as const) : ('ranking' as const),
    note: failure ? describeFailure(failure) : outcome.note,
    failure,
    missedDeadline: outcome.missedDeadline ?? false,
    ...phased?.arrange(all.filter(({ name }) => bundle.some((pick) => pick.name === name))),
    follows: setting.earlier,
    repeats: repeated?.map(({ name }) => name),
    ranking,
    call,
  }
  const hint = renderHint(result)
  return { ...result, hint, hintTokens: estimateTokens(hint) }
}

/** Or else why none can be asked. */
export function usableModel(
  home: Home,
): { choice: Exclude<ModelChoice, { type: 'none' }>; settings: Options } | string {
  const variables = hermesVariables(home)
  const [settings, choice] = [readOptions(home, variables), findModel(home, variables)]
  if (settings.isDisabled)
    return `${OVERRIDES.disable} is set: no model is asked, and Hermes gets no hints.`
  return choice.type === 'none' ? choice.why : { choice, settings }
}

async function rankAndAsk(
  index: SkillIndex,
  marks: Marks,
  request: string,
  setting: Setting,
  options: ChoiceOptions,
): Promise<Ranked & Outcome> {
  const rankBy = (goal: string, background: readonly string[]): Ranked => {
    const rank = (text: string, amount: number): Ranking =>
      new Candidates(
        index,
        marks,
        text,
        options,
        text === goal ? background.join('\n') : '',
      ).ranking(amount)
    const phased = setting.phases && new PhasedRanking(goal, setting.phases, rank)
    return { phased, ranking: phased?.ranking ?? rank(goal, options.candidates ?? CANDIDATES) }
  }
  const { earlier = [] } = setting
  let ranked = rankBy(request, earlier)
  if (!setting.phases && isSmallTalk(request)) return { ...ranked, ...SMALL_TALK }
  if (ranked.ranking.total === 0) return { ...ranked, value: [], note: 'Hermes has no skills.' }

  const { model } = options
  const matchesPoorly = !ranked.ranking.candidates.some(({ coverage }) => coverage >= GOOD_COVERAGE)
  let first: ModelCall | undefined
  if (
    model instanceof Model &&
    matchesPoorly &&
    seemsForeign(request, (word) => index.ranker.isProminent(word))
  ) {
    const { value: searchTerms, ...reply } = await askForTerms(model, request, setting)
    if (searchTerms === undefined) return { ...ranked, ...reply }
    if (searchTerms === '' && !setting.phases) return { ...ranked, ...reply, ...SMALL_TALK }
    const again = rankBy(searchTerms, [...earlier, request])
    ranked = { ...again, ranking: { ...again.ranking, searchTerms } }
    first = reply.call
  }
  const { candidates } = ranked.ranking
  if (candidates.length === 0)
    return { ...ranked, value: [], call: first, note: 'No skill shares a word with the request.' }
  if (!(model instanceof Model)) return { ...ranked, note: model }
  const reply = await askForChoice(model, request, candidates, setting)
  return { ...ranked, ...reply, call: first ? together(first, reply.call) : reply.call }
}

/** The second call, with the time and the tokens of both. */
function together(first: ModelCall, second: ModelCall): ModelCall {
  return {
    ...second,
    ms: first.ms + second.ms,
    tokens: {
      prompt: first.tokens.prompt + second.tokens.prompt,
      answer: first.tokens.answer + second.tokens.answer,
    },
    isCached: first.isCached && second.isCached,
  }
}
