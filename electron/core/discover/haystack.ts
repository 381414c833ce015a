/** Many texts as one string, in which a word is found several times faster than text by text. */
export class Haystack<T> {
  readonly #all: string
  readonly #texts: readonly { readonly owner: T; readonly text: string }[]
  readonly #ends: Uint32Array

  constructor(owners: readonly T[], textOf: (owner: T) => string) {
    this.#texts = owners.map((owner) => ({ owner, text: textOf(owner) }))
    this.#all = this.#texts.map(({ text }) => `${text}\n`).join('')
    let end = 0
    this.#ends = Uint32Array.from(this.#texts, ({ text }) => (end += text.length + 1))
  }

  /** In their order, those whose text holds every word. With no words, none. */
  withAll(words: readonly string[]): T[] {
    // The longest word rules out the most.
    const [longest, ...others] = words.toSorted((a, b) => b.length - a.length)
    if (!longest) return []
    const found: T[] = []
    let place = 0
    for (let at = this.#all.indexOf(longest); at >= 0;) {
      while ((this.#ends[place] ?? Infinity) <= at) place += 1
      const holder = this.#texts[place]
      if (holder && others.every((word) => holder.text.includes(word))) found.push(holder.owner)
      at = this.#all.indexOf(longest, this.#ends[place])
    }
    return found
  }
}
