// Searches skills and plugins that are not installed, with the ranker that picks among those that are.
import { isExactly, wordsOf } from '../../../shared/search.ts'
import { namesSource, type PluginPart, type TapEntry } from '../../../shared/taps.ts'
import { compareText } from '../../../shared/words.ts'
import { analyse, type Analysis } from '../index/document.ts'
import { Ranker } from '../index/ranker.ts'
import { Haystack } from './haystack.ts'

export interface Searchable {
  readonly kind: TapEntry['kind']
  readonly name: string
  readonly description: string
  readonly reference: string
  readonly keywords?: readonly string[]
  readonly contents?: readonly PluginPart[] | null
}

interface Analysed<T> {
  readonly entry: T
  readonly name: string
  readonly analysis: Analysis
}

/** The ranker scores whatever shares one word with a need, so its long tail is cut off. */
const MOST_RANKED = 30
const LEAST_SHARE_OF_BEST = 0.15

export class EntrySearch<T extends Searchable> {
  readonly #all: readonly T[]
  readonly #ranker = new Ranker<Analysed<T>>()
  readonly #names: Haystack<T>
  readonly #texts: Haystack<T>
  readonly #references: Haystack<T>

  constructor(entries: readonly T[]) {
    const all = entries.toSorted((a, b) => compareText(a.name.toLowerCase(), b.name.toLowerCase()))
    this.#all = all
    this.#ranker.update(all.map(analysed))
    this.#names = new Haystack(all, ({ name }) => wordStarts(name).join(''))
    this.#texts = new Haystack(all, plainText)
    this.#references = new Haystack(all, ({ reference }) => reference.toLowerCase())
  }

  /** The very name, then names that are half typed, the ranker's best, and whatever has every word. */
  find(query: string, allows: (entry: T) => boolean = () => true): T[] {
    const inOrder = (...lists: (readonly T[])[]): T[] => [...new Set(lists.flat())].filter(allows)
    const words = wordsOf(query)
    if (words.length === 0) return this.#all.filter(allows)
    const literal = this.#texts.withAll(words)
    // The parts of an address are no words: `https` would match half of everything.
    // But `ci/cd` is one, since descriptions have it.
    const addressed = namesSource(query) ? this.#references.withAll(words) : undefined
    if (addressed && (addressed.length > 0 || literal.length === 0))
      return inOrder(addressed, literal)

    const ranked = this.#ranked(query, allows)
    const begun = addressed ? literal : this.#names.withAll(wordStarts(query))
    return inOrder(
      this.#named(query),
      ranked.filter((entry) => begun.includes(entry)),
      begun,
      ranked,
      literal,
    )
  }

  /** Also in `plugin@marketplace`. A skill leads its namesake, as it does for `install`. */
  #named(query: string): T[] {
    const name = query.replace(/(?<=\S)@[\w.-]+\s*$/, '')
    const isAsked = isExactly(name)
    const leading = name === query ? 'skill' : 'plugin'
    return this.#names
      .withAll(wordStarts(name))
      .filter((entry) => isAsked(entry.name))
      .toSorted((a, b) => Number(b.kind === leading) - Number(a.kind === leading))
  }

  #ranked(query: string, allows: (entry: T) => boolean): T[] {
    const top = this.#ranker
      .search(query)
      .top(MOST_RANKED, { allows: ({ entry }) => allows(entry) })
    const least = (top[0]?.score ?? 0) * LEAST_SHARE_OF_BEST
    return top.filter(({ score }) => score >= least).map(({ item }) => item.entry)
  }
}

function summaryOf({ description, keywords = [] }: Searchable): string {
  return [keywords.join(', '), description].filter(Boolean).join('. ')
}

function analysed<T extends Searchable>(entry: T): Analysed<T> {
  const [name, summary] = [entry.name, summaryOf(entry)]
  const parts = (entry.contents ?? []).map((part) => `${part.name}: ${part.description}`)
  // With the summary in every body, one whose contents are unknown is not at a loss.
  return { entry, name, analysis: analyse(name, summary, [summary, ...parts].join('\n')) }
}

function plainText(entry: Searchable): string {
  const parts = (entry.contents ?? []).map(({ name }) => name)
  return [entry.name, summaryOf(entry), ...parts].join('\n').toLowerCase()
}

/** Each word after a space, so that it matches only where a word begins. */
function wordStarts(text: string): string[] {
  return (text.toLowerCase().match(/[\p{L}\p{N}+#]+/gu) ?? []).map((word) => ` ${word}`)
}
