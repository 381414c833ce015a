// Reads a model's choice out of whatever it wrapped it in.
import { CONFIDENCES, LOAD_AS, type SkillPick } from '../../../shared/compose.ts'
import { asText, parseFields, type Fields } from '../text/json.ts'
import type { Answer } from './model-call.ts'
import { oneLine } from './prompt.ts'

export interface Choice extends SkillPick {
  readonly phase?: string
}

const REASON_LENGTH = 140
const MAX_LENGTH = 60_000
/** An object with no other inside it. Reading these one by one survives an answer that is cut short. */
const FLAT_OBJECT = /\{(?:[^{}"]|"(?:[^"\\\n]|\\.)*")*\}/g
const EMPTY_LIST = /"(?:skills|bundle)"\s*:\s*\[\s*\]|^\s*(?:```\w*\s*)?\[\s*\]/m

/** Undefined if it holds no choice, not even that of none. */
export function readAnswer({ text, reasoning }: Answer): Choice[] | undefined {
  return (
    choicesIn(
      text
        .replace(/^[^]*<\/(?:think|thinking|reasoning)>/i, '')
        .replace(/<think(?:ing)?>[^]*$/i, ''),
    ) ?? choicesIn(reasoning ?? '')
  )
}

function choicesIn(text: string): Choice[] | undefined {
  // A model that thinks aloud may draft a list first. The last one counts.
  const lists = text.slice(-MAX_LENGTH).split(/(?=\{\s*"(?:skills|bundle)"\s*:)|(?=```)/)
  for (const list of lists.toReversed()) {
    const choices = [...list.matchAll(FLAT_OBJECT)].flatMap(([json]) =>
      choicesOf(parseFields(json.replace(/,\s*\}$/, '}'))),
    )
    if (choices.length > 0) return choices
    if (EMPTY_LIST.test(list)) return []
  }
  return undefined
}

function choicesOf(fields: Fields): Choice[] {
  if (Array.isArray(fields.skills))
    return fields.skills.flatMap((name: unknown) => choicesOf({ name, phase: fields.phase }))
  const name = asText(fields.name)?.trim()
  const among = <T extends string>(words: readonly T[], value: unknown): T | undefined =>
    words.find((word) => word === asText(value)?.trim().toLowerCase())
  if (!name || ('description' in fields && !('load_as' in fields))) return []
  return [
    {
      name,
      load_as: among(LOAD_AS, fields.load_as) ?? 'consider',
      confidence: among(CONFIDENCES, fields.confidence) ?? 'low',
      reason:
        oneLine((asText(fields.reason) ?? '').replace(/[<>[\]`★▸·]/g, ''), REASON_LENGTH) ||
        'Chosen by the model',
      phase: asText(fields.phase),
    },
  ]
}
