// From a request to a bundle. The playground, the command line and Hermes all come through here.
import {
  CANDIDATES,
  type ComposeOrigin,
  type Composition,
  type ModelCall,
  type Signal,
} from '../../../shared/compose.ts'
import { estimateTokens } from '../../../shared/tokens.ts'
import { errorMessage, SatchelError } from '../base/errors.ts'
import { hermesVariables } from '../hermes/config.ts'
import type { Home } from '../hermes/home.ts'
import { askHermes } from '../hermes/program.ts'
import { LiveIndex } from '../index/live-index.ts'
import { AnswerCache } from './answer-cache.ts'
import { readAnswer, type ModelPick } from './answer.ts'
import { isSmallTalk, pickByRanking } from './by-ranking.ts'
import { Candidates, type Asker } from './candidates.ts'
import { Feedback } from './feedback.ts'
import { renderHint } from './hint.ts'
import { logCompose, logUse } from './log.ts'
import {
  askDirectly,
  borrowedAnswer,
  type ModelAnswer,
  type Ask,
  type ModelQuestion,
} from './model-call.ts'
import { findModel, OVERRIDES, type ModelChoice } from './model-choice.ts'
import { cleanPhases, PhasedRanking, uniquePicks } from './phases.ts'
import { buildPrompt, MAX_PICKS, promptTokens } from './prompt.ts'
import { readOptions } from './settings.ts'

export interface ComposeOptions extends Asker {
  readonly phases?: readonly string[]
  /** Skills that the conversation has had a hint for, and which are left out of this one. */
  readonly hinted?: readonly string[]
  /** Go by the ranking alone. */
  readonly offline?: boolean
  /** Ask even if this was asked before. */
  readonly fresh?: boolean
  /** How long the model may take. */
  readonly seconds?: number
  readonly signal?: AbortSignal
  readonly origin?: ComposeOrigin
  readonly session?: string
  /** Hermes' own model, for a caller that has it at hand. */
  readonly borrow?: Ask
}

/** A person who is watching waits longer than Hermes does. */
const PATIENCE_SECONDS = 30
const ANSWER_TOKENS = 1500

interface ComposeOutcome {
  /** Undefined if the ranking has to choose. */
  readonly choices?: readonly ModelPick[]
  readonly note?: string
  readonly call?: ModelCall
  readonly missedDeadline?: boolean
}

export class Composer implements Disposable {
  readonly index: LiveIndex
  readonly #home: Home
  readonly #feedback: Feedback
  readonly #cache: AnswerCache

  constructor(home: Home) {
    this.#home = home
    this.index = new LiveIndex(home)
    this.#feedback = new Feedback(home)
    this.#cache = new AnswerCache(home)
  }

  async candidates(request: string, asker: Asker = {}): Promise<Candidates> {
    return new Candidates(await this.index.current(), this.#feedback, request, asker)
  }

  /** Only a cancellation or bad phases make it throw. Whatever else goes wrong, the ranking chooses. */
  async compose(request: string, options: ComposeOptions = {}): Promise<Composition> {
    const deadline = Date.now() + (options.seconds ?? PATIENCE_SECONDS) * 1000
    const phases = options.phases && cleanPhases(options.phases)
    const index = await this.index.current()
    const rank = (text: string, amount: number) =>
      new Candidates(index, this.#feedback, text, options).ranking(amount)
    const phased = phases && new PhasedRanking(request, phases, rank)
    const ranking = phased?.ranking ?? rank(request, CANDIDATES)

    const outcome: ComposeOutcome =
      !phases && isSmallTalk(request)
        ? { choices: [], note: 'This is small talk.' }
        : ranking.candidates.length === 0
          ? {
              choices: [],
              note:
                ranking.total === 0
                  ? 'Hermes has no skills.'
                  : 'No skill shares a word with the request.',
            }
          : await this.#consult(request, ranking.candidates, { ...options, phases }, deadline)
    const all = outcome.choices ?? phased?.withoutModel() ?? pickByRanking(ranking.candidates)
    const bundle = uniquePicks(all)
      .slice(0, MAX_PICKS)
      .filter(({ name }) => !options.hinted?.includes(name))
    const result = {
      bundle,
      source: outcome.choices && outcome.call ? ('model' as const) : ('ranking' as const),
      note: outcome.note,
      missedDeadline: outcome.missedDeadline ?? false,
      ...phased?.arrange(all.filter(({ name }) => bundle.some((pick) => pick.name === name))),
      ranking,
      call: outcome.call,
    }
    const hint = renderHint(result)
    const composition = { ...result, hint, hintTokens: estimateTokens(hint) }
    const { origin = 'cli', session, mode = 'turn' } = options
    logCompose(
      this.#home,
      { origin, session, mode: phases ? 'plan' : mode, request: this.#recordable(request) },
      composition,
    )
    return composition
  }

  async giveFeedback(
    name: string,
    signal: Signal,
    request: string,
    session?: string,
  ): Promise<void> {
    if (!(await this.index.current()).find(name))
      throw new SatchelError(
        'not-found',
        `Hermes has no skill "${name}".`,
        'Give its name as the hint spells it.',
      )
    this.#feedback.add(name, signal, this.#recordable(request))
    logUse(this.#home, name, { session, signal })
  }

  /** Says which model answered, and how quickly. */
  async testModel(signal?: AbortSignal): Promise<string> {
    const choice = findModel(this.#home, hermesVariables(this.#home))
    if (choice.type === 'none')
      throw new SatchelError('bad-config', choice.why, "Set one here, or in Hermes' config.")
    const start = performance.now()
    const question = {
      messages: [{ role: 'user' as const, content: 'Reply with OK.' }],
      temperature: 0,
      maxTokens: 16,
      seconds: PATIENCE_SECONDS,
    }
    await within(question, this.#askerOf(choice), signal).catch((error: unknown) => {
      signal?.throwIfAborted()
      throw new SatchelError(
        'network',
        errorMessage(error),
        'Check the endpoint, the model and the key.',
      )
    })
    return `${choice.model} answered in ${((performance.now() - start) / 1000).toFixed(1)} s.`
  }

  [Symbol.dispose](): void {
    this.index[Symbol.dispose]()
  }

  #recordable(request: string): string {
    return readOptions(this.#home).recordsQueries ? request : ''
  }

  #askerOf(choice: ModelChoice, borrow?: Ask): Ask {
    if (choice.type === 'direct') return askDirectly(choice.model, choice)
    return (
      borrow ??
      (async (question, signal) =>
        borrowedAnswer(await askHermes(this.#home, 'complete', question, { signal })))
    )
  }

  async #consult(
    request: string,
    candidates: Composition['ranking']['candidates'],
    options: ComposeOptions,
    deadline: number,
  ): Promise<ComposeOutcome> {
    const variables = hermesVariables(this.#home)
    const { isDisabled, temperature, recordsQueries } = readOptions(this.#home, variables)
    const choice = findModel(this.#home, variables)
    if (options.offline) return { note: 'The model was not asked.' }
    if (isDisabled)
      return { note: `${OVERRIDES.disable} is set: no model is asked, and Hermes gets no hints.` }
    if (choice.type === 'none') return { note: choice.why }

    const messages = buildPrompt(request, candidates, options.phases)
    const key = AnswerCache.keyOf(
      messages,
      temperature,
      choice.model,
      choice.type === 'direct' && choice.baseUrl,
    )
    const cached = options.fresh ? undefined : this.#cache.get(key)
    const start = performance.now()
    const callOf = (answer?: ModelAnswer, dropped: string[] = []): ModelCall => ({
      model: choice.model,
      prompt: messages,
      answer: answer && [answer.reasoning, answer.text].filter(Boolean).join('\n\n'),
      ms: performance.now() - start,
      tokens: {
        prompt: answer?.promptTokens ?? promptTokens(messages),
        answer: answer?.answerTokens ?? estimateTokens(answer?.text ?? ''),
      },
      isCached: cached !== undefined,
      dropped,
    })

    let answer: ModelAnswer
    try {
      const question = {
        messages,
        temperature,
        maxTokens: ANSWER_TOKENS,
        seconds: Math.max(0, deadline - Date.now()) / 1000,
      }
      answer =
        cached ?? (await within(question, this.#askerOf(choice, options.borrow), options.signal))
    } catch (error) {
      options.signal?.throwIfAborted()
      return {
        note: errorMessage(error),
        call: callOf(),
        missedDeadline: error instanceof MissedDeadline,
      }
    }

    const read = readAnswer(answer)
    const spelled = (name: string): string | undefined =>
      (
        candidates.find((one) => one.name === name) ??
        candidates.find((one) => one.name.toLowerCase() === name.toLowerCase())
      )?.name
    const choices = read
      ?.flatMap((one) => ({ ...one, name: spelled(one.name) ?? '' }))
      .filter(({ name }) => name)
    const call = callOf(
      answer,
      read?.map(({ name }) => name).filter((name) => !spelled(name)),
    )
    if (!read || !choices) return { note: "The model's answer could not be read.", call }
    if (read.length > 0 && choices.length === 0)
      return { note: 'The model named none of the candidates.', call }
    if (!cached) this.#cache.set(key, answer, recordsQueries)
    return { choices, call }
  }
}

class MissedDeadline extends Error {}

/** Ends at the deadline even if `ask` takes no notice of its signal. */
async function within(
  question: ModelQuestion,
  ask: Ask,
  outer?: AbortSignal,
): Promise<ModelAnswer> {
  const controller = new AbortController()
  const signal = outer ? AbortSignal.any([outer, controller.signal]) : controller.signal
  const late = Promise.withResolvers<never>()
  const timer = setTimeout(
    () => late.reject(new MissedDeadline('The model did not answer in time.')),
    question.seconds * 1000,
  )
  try {
    return await Promise.race([ask(question, signal), late.promise])
  } finally {
    clearTimeout(timer)
    controller.abort()
  }
}

/** One request, for a program that does not stay. */
export async function compose(
  home: Home,
  request: string,
  options?: ComposeOptions,
): Promise<Composition> {
  using composer = new Composer(home)
  return await composer.compose(request, options)
}
