// Cuts text into terms. A term is the hash of a stem, so that processes need no shared vocabulary.
import { crc32 } from 'node:zlib'
import { stem } from 'porter2'

export type Term = number

const STOP_WORDS = new Set(
  `a about after all also am an and any are as at be been being but by can could d did do does don
  for from had has have he her here him his how i if in into is it its just let ll m me my no not of
  on or our ours please re s should so some t than that the their them then there these they this
  those to too us ve very was we were what when where which while who will with would you your`.split(
    /\s+/,
  ),
)

/** Roughly every letter and digit, and the signs that end C++ and C#. `partsOf` is the exact judge. */
const WORD = /[A-Za-z\d+#\xC0-\u1FFF\u2C00-\u2DFF\u3005\u3041-\uD7FF\uF900-\uFDFF\uFF10-\uFF9F]+/g
/** Scripts that put no spaces between words, and Korean, whose words carry their endings. */
const UNSPACED =
  /([\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Hangul}\p{Script=Thai}ー]+)/u
const SPACED = /\b[cf](?:\+\+|#)(?![a-z])|[\p{L}\p{M}\p{N}]+/giu
const CAMEL_HUMP = /(?<=[a-z]{3})(?=[A-Z])|(?<=[A-Z]{2})(?=[A-Z][a-z]{3})/
const MAX_WORD = 40

const IS_IN_WORD = new Uint8Array(2 ** 16)
/** Recent words, found by one hash of their letters and confirmed by another. */
const CACHE_BITS = 17
const cachedChecks = new Int32Array(2 ** CACHE_BITS)
const cachedTerms = new Int32Array(2 ** CACHE_BITS)
const STOP_WORD = -1

/** The same as `wordsOf(text).map(termOf)`, and five times as fast, as a known word is never cut out. */
export function termsOf(text: string): Term[] {
  const terms: Term[] = []
  let [start, place, check] = [0, 0, 1]
  for (let at = 0; at <= text.length; at += 1) {
    const code = at < text.length ? text.charCodeAt(at) : 32
    if ((IS_IN_WORD[code] ||= String.fromCharCode(code).match(WORD) ? 1 : 2) === 1) {
      place = Math.imul(place ^ code, 0x9e_37_79_b1)
      check = (Math.imul(check, 0x01_00_01_93) ^ code) | 0
      continue
    }
    if (at > start) {
      const slot = place >>> (32 - CACHE_BITS)
      if (cachedChecks[slot] === check) {
        if (cachedTerms[slot] !== STOP_WORD) terms.push(cachedTerms[slot] ?? 0)
      } else {
        const own = partsOf(text.slice(start, at)).map(termOf)
        for (const term of own) terms.push(term)
        if (own.length < 2) [cachedChecks[slot], cachedTerms[slot]] = [check, own[0] ?? STOP_WORD]
      }
    }
    start = at + 1
    place = 0
    check = 1
  }
  return terms
}

/** The words that `termsOf` makes its terms from, in the same order. */
export function wordsOf(text: string): string[] {
  return (text.match(WORD) ?? []).flatMap(partsOf)
}

export function termOf(word: string): Term {
  return hashOf(stem(word))
}

/** Thirty bits, which V8 keeps unboxed. */
export function hashOf(text: string): number {
  return crc32(text) >>> 2
}

function partsOf(word: string): string[] {
  return word
    .normalize('NFKC')
    .split(UNSPACED)
    .flatMap((run, index) =>
      index % 2 === 1 ? characterPairs(run) : (run.match(SPACED) ?? []).flatMap(spacedParts),
    )
}

/** An identifier counts whole, and by its parts. */
function spacedParts(run: string): string[] {
  const plain = run.normalize('NFD').replace(/[\u0300-\u036F]/g, '')
  const humps = plain.split(CAMEL_HUMP)
  return (humps.length > 1 ? [plain, ...humps] : humps)
    .map((part) => part.toLowerCase())
    .filter((part) => part !== '' && part.length <= MAX_WORD && !STOP_WORDS.has(part))
}

function characterPairs(run: string): string[] {
  return run.length === 1
    ? [run]
    : Array.from({ length: run.length - 1 }, (_, at) => run.slice(at, at + 2))
}
