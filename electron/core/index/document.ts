// One skill as the index keeps it.
import { hashOf, termsOf } from './terms.ts'

/** Later text says little about when a skill applies. */
const BODY_LENGTH = 8000
/** A position has twelve bits in a posting. */
export const MAX_FIELD_TERMS = 4000
const MENTION_TERMS = 30

export interface Analysis {
  readonly name: Uint32Array
  readonly description: Uint32Array
  readonly body: Uint32Array
  /** Sentences of the description that say what it is not for. They count only as mentions. */
  readonly disclaimers: Uint32Array
  /**
   * Sentences that may name another skill, in threes: the hash of that name, then where the
   * sentence starts and ends in the description, disclaimers and body, counted on end.
   */
  readonly mentions: Uint32Array
}

const SENTENCE_END = /[.!?;]["')]*\s+|\n/
const DISCLAIMER =
  /^\W*(?:do not|don't|never|not for|not to|not when|skip|avoid)\b|^for .*\b(?:see|use)\b|\binstead\W*$/i
/** A hyphenated word, or a single one that is set off as names are. */
const POSSIBLE_NAME =
  /\b[a-z\d]+(?:-[a-z\d]+)+|(?<=\buse |\bsee |[`:/[]|\*\*)[a-z]\w+(?=[`*)\]]|\W{0,3}(?:$|instead|for|skill))/g
const MAY_HOLD_NAME = /[a-z\d]-[a-z\d]|(?:[`:/[*]|use |see )[a-z]/

export function analyse(name: string, description: string, body: string): Analysis {
  const sentences = description.split(/(?<=[.!?])["')]*\s+/)
  const isDisclaimer = (sentence: string, index: number): boolean =>
    index > 0 && DISCLAIMER.test(sentence)
  const mentions: number[] = []
  let offset = 0

  function field(text: string): Uint32Array {
    const terms: number[] = []
    for (const sentence of text.split(SENTENCE_END)) {
      const own = termsOf(sentence)
      own.length = Math.min(own.length, MAX_FIELD_TERMS - terms.length)
      const start = offset + terms.length
      const others = MAY_HOLD_NAME.test(sentence) && sentence.match(POSSIBLE_NAME)
      for (const other of others ? new Set(others) : [])
        mentions.push(hashOf(other), start, start + Math.min(own.length, MENTION_TERMS))
      for (const term of own) terms.push(term)
    }
    offset += terms.length
    return new Uint32Array(terms)
  }

  return {
    name: Uint32Array.from(termsOf(shortName(name))),
    description: field(sentences.filter((one, index) => !isDisclaimer(one, index)).join(' ')),
    disclaimers: field(sentences.filter(isDisclaimer).join(' ')),
    body: field(body.slice(0, BODY_LENGTH)),
    mentions: new Uint32Array(mentions),
  }
}

/** `kit/agent/reviewer` is known as `reviewer`. */
export function shortName(name: string): string {
  return name.slice(name.lastIndexOf('/') + 1)
}

/** Adds the terms of each sentence that names a skill to that skill's list, if it has one. */
export function collectMentions(
  { description, disclaimers, body, mentions }: Analysis,
  listOf: (nameHash: number) => number[] | undefined,
): void {
  const bodyStart = description.length + disclaimers.length
  for (let at = 0; at < mentions.length; at += 3) {
    const list = listOf(mentions[at] ?? 0)
    if (!list) continue
    for (let place = mentions[at + 1] ?? 0; place < (mentions[at + 2] ?? 0); place += 1)
      list.push(
        (place >= bodyStart
          ? body[place - bodyStart]
          : (description[place] ?? disclaimers[place - description.length])) ?? 0,
      )
  }
}

const PARTS = ['name', 'description', 'disclaimers', 'body', 'mentions'] as const

/** The lengths of the parts, then the parts. */
export function packAnalysis(analysis: Analysis): Buffer {
  const parts = PARTS.map((part) => analysis[part])
  return Buffer.concat(
    [Uint32Array.from(parts, ({ length }) => length), ...parts].map((part) =>
      Buffer.from(part.buffer, part.byteOffset, part.byteLength),
    ),
  )
}

export function unpackAnalysis(data: Buffer): Analysis {
  const numbers = new Uint32Array(data.buffer.slice(data.byteOffset, data.byteOffset + data.length))
  let [part, offset]: [number, number] = [0, PARTS.length]
  const next = (): Uint32Array => numbers.subarray(offset, (offset += numbers[part++] ?? 0))
  return { name: next(), description: next(), disclaimers: next(), body: next(), mentions: next() }
}
