// The one call to a model.
import type { ChatMessage } from '../../../shared/compose.ts'
import { errorMessage } from '../base/errors.ts'
import { asFields, asText } from '../base/text/json.ts'
import type { Endpoint } from './model-choice.ts'

export interface ModelQuestion {
  readonly messages: readonly ChatMessage[]
  readonly temperature: number
  readonly maxTokens: number
  readonly seconds: number
}

export interface ModelAnswer {
  readonly text: string
  /** Some servers put the whole answer here. */
  readonly reasoning?: string
  readonly promptTokens?: number
  readonly answerTokens?: number
}

export type Ask = (question: ModelQuestion, signal: AbortSignal) => Promise<ModelAnswer>

const STATUS_WORDS: Readonly<Record<number, string>> = {
  401: 'refused the key',
  403: 'refused the key',
  404: 'does not know that model or path',
  429: 'is limiting requests',
}

export function askDirectly(model: string, { baseUrl, apiKey }: Endpoint): Ask {
  return async ({ messages, temperature, maxTokens }, signal) => {
    const { OpenAI, APIError } = await import('openai')
    // Whatever is left unset here would be read from OPENAI_* variables, which belong to another host.
    const client = new OpenAI({
      baseURL: baseUrl,
      apiKey: apiKey ?? 'none',
      adminAPIKey: null,
      organization: null,
      project: null,
      maxRetries: 0,
      logLevel: 'off',
      defaultHeaders: {
        ...withoutAmbientHeaders(),
        Authorization: apiKey ? `Bearer ${apiKey}` : null,
      },
    })
    const send = (options: object): Promise<unknown> =>
      client.chat.completions.create({ model, messages: [...messages], ...options }, { signal })
    try {
      return answerIn(
        await send({ temperature, max_tokens: maxTokens }).catch((error: unknown) => {
          // OpenAI's reasoning models accept neither.
          if (
            error instanceof APIError &&
            error.status === 400 &&
            /max_tokens|temperature/.test(error.message)
          )
            return send({})
          throw error
        }),
      )
    } catch (error) {
      // A server's own words are left out, as they may repeat the key.
      const status: unknown = error instanceof APIError ? error.status : undefined
      const host = URL.parse(baseUrl)?.host ?? 'The endpoint'
      const cause =
        typeof status === 'number'
          ? `${STATUS_WORDS[status] ?? 'failed'} (${status})`
          : error instanceof APIError
            ? 'cannot be reached'
            : `gave no usable reply (${error instanceof Error ? error.name : errorMessage(error)})`
      throw new Error(`${host} ${cause}.`, { cause: error })
    }
  }
}

function withoutAmbientHeaders(): Record<string, null> {
  const names = process.env.OPENAI_CUSTOM_HEADERS?.match(/^[^:\n]+(?=:)/gm) ?? []
  return Object.fromEntries(names.map((name) => [name.trim(), null]))
}

function answerIn(reply: unknown): ModelAnswer {
  const { choices, usage } = asFields(reply)
  const { content, reasoning_content, reasoning } = asFields(
    asFields(Array.isArray(choices) ? choices[0] : undefined).message,
  )
  const { prompt_tokens, completion_tokens } = asFields(usage)
  const parts: unknown[] = Array.isArray(content)
    ? content.map((part) => asFields(part).text)
    : [content]
  return {
    text: parts.map((part) => asText(part) ?? '').join(''),
    reasoning: asText(reasoning_content) ?? asText(reasoning),
    promptTokens: Number(prompt_tokens) || undefined,
    answerTokens: Number(completion_tokens) || undefined,
  }
}

/** Reads what a Python helper passes on from Hermes' own model. */
export function borrowedAnswer(reply: unknown): ModelAnswer {
  const { text, reasoning, error, promptTokens, answerTokens } = asFields(reply)
  if (typeof text !== 'string')
    throw new Error(`Hermes' model failed: ${asText(error) ?? 'no reply'}.`)
  return {
    text,
    reasoning: asText(reasoning),
    promptTokens: Number(promptTokens) || undefined,
    answerTokens: Number(answerTokens) || undefined,
  }
}
