// Searches skills and plugins that are not installed, with the ranker that picks among those that are.
import { isExactly, wordsOf } from '../../../shared/search.ts'
import { namesSource, type PluginPart } from '../../../shared/taps.ts'
import { compareText } from '../../../shared/words.ts'
import { analyse, type Analysis } from '../index/document.ts'
import { Ranker } from '../index/ranker.ts'

export interface Searchable {
  readonly name: string
  readonly description: string
  readonly reference: string
  readonly keywords?: readonly string[]
  readonly contents?: readonly PluginPart[] | null
}

interface Prepared<T> {
  readonly entry: T
  readonly name: string
  /** The words of its name, each after a space. */
  readonly nameWords: string
  readonly text: string
  readonly reference: string
  readonly analysis: Analysis
}

/** The ranker scores whatever shares one word with a need, so its long tail is cut off. */
const MOST_RANKED = 30
const LEAST_SHARE_OF_BEST = 0.15

export class EntrySearch<T extends Searchable> {
  readonly #all: readonly Prepared<T>[]
  readonly #ranker = new Ranker<Prepared<T>>()

  constructor(entries: readonly T[]) {
    this.#all = entries.map(prepare).toSorted((a, b) => compareText(a.name, b.name))
    this.#ranker.update(this.#all)
  }

  /** The very name, then names that are half typed, the ranker's best, and whatever has every word. */
  find(query: string, allows: (entry: T) => boolean = () => true): T[] {
    const allThat = (test: (one: Prepared<T>) => boolean): Prepared<T>[] =>
      this.#all.filter((one) => test(one) && allows(one.entry))
    // The longest word rules out the most.
    const words = wordsOf(query).toSorted((a, b) => b.length - a.length)
    const hasWords = (text: string): boolean => words.every((word) => text.includes(word))
    // The parts of an address are no words: `https` would match half of everything.
    if (words.length === 0 || namesSource(query))
      return entriesOf(allThat(({ text, reference }) => hasWords(text) || hasWords(reference)))

    const ranked = this.#ranked(query, allows)
    const starts = spaced(query)
      .split(/(?= )/)
      .filter(Boolean)
      .toSorted((a, b) => b.length - a.length)
    const isBegun = ({ nameWords }: Prepared<T>): boolean =>
      starts.length > 0 && starts.every((start) => nameWords.includes(start))
    const named = [...ranked.filter(isBegun), ...allThat(isBegun)]
    const isAsked = isExactly(query)
    return entriesOf([
      ...named.filter(({ name }) => isAsked(name)),
      ...named,
      ...ranked,
      ...allThat(({ text }) => hasWords(text)),
    ])
  }

  #ranked(query: string, allows: (entry: T) => boolean): Prepared<T>[] {
    const top = this.#ranker
      .search(query)
      .top(MOST_RANKED, { allows: ({ entry }) => allows(entry) })
    const least = (top[0]?.score ?? 0) * LEAST_SHARE_OF_BEST
    return top.filter(({ score }) => score >= least).map(({ item }) => item)
  }
}

function entriesOf<T>(found: readonly Prepared<T>[]): T[] {
  return Array.from(new Set(found), ({ entry }) => entry)
}

function prepare<T extends Searchable>(entry: T): Prepared<T> {
  const { name, description, reference, keywords = [], contents } = entry
  const summary = [keywords.join(', '), description].filter(Boolean).join('. ')
  const parts = (contents ?? []).map((part) => `${part.name}: ${part.description}`)
  return {
    entry,
    name: name.toLowerCase(),
    nameWords: spaced(name),
    reference: reference.toLowerCase(),
    text: [name, summary, ...(contents ?? []).map((part) => part.name)].join('\n').toLowerCase(),
    // With the summary in every body, one whose contents are unknown is not at a loss.
    analysis: analyse(name, summary, [summary, ...parts].join('\n')),
  }
}

function spaced(text: string): string {
  return (text.toLowerCase().match(/[\p{L}\p{N}+#]+/gu) ?? []).map((word) => ` ${word}`).join('')
}
