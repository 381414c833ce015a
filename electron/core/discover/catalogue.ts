// All that the taps offer, kept ready for one search after another.
import type { TapEntry, TapProblem } from '../../../shared/taps.ts'
import { stampOf } from '../base/stamp.ts'
import type { Home } from '../hermes/home.ts'
import { readRevision, readState } from '../store/state.ts'
import { Holdings, listedIn, type Listed } from '../taps/entries.ts'
import { LISTS, tapsFile, type KnownTap } from '../taps/file.ts'
import { knownTaps } from '../taps/known.ts'
import { listingFile } from '../taps/listing.ts'
import { completeListings } from './complete.ts'
import { EntrySearch } from './search.ts'

export interface SearchOptions {
  readonly kind?: TapEntry['kind']
  readonly limit?: number
}

export class Catalogue {
  readonly #home: Home
  #known?: { stamp: string; taps: readonly KnownTap[]; holdings: Holdings }
  #index?: { stamp: string; search: EntrySearch<Listed> }
  #completion?: { stamp: string; problems: Promise<TapProblem[]> }

  constructor(home: Home) {
    this.#home = home
  }

  /** Fills in what the listings lack. It gives the taps for which that failed. */
  async complete(): Promise<TapProblem[]> {
    const stamp = (): string => {
      const known = this.#current()
      return `${known.stamp} ${this.#stampOfListings(known.taps)}`
    }
    if (this.#completion?.stamp !== stamp()) {
      const earlier = this.#completion?.problems.catch(() => undefined)
      const problems = Promise.resolve(earlier).then(() => completeListings(this.#home))
      this.#completion = { stamp: stamp(), problems }
    }
    return this.#completion.problems
  }

  /** The best first. `total` counts those past the limit too. */
  search(
    query: string,
    { kind, limit }: SearchOptions = {},
  ): { entries: TapEntry[]; total: number } {
    const { taps, holdings } = this.#current()
    const stamp = this.#stampOfListings(taps)
    if (this.#index?.stamp !== stamp) {
      this.#index = { stamp, search: new EntrySearch(listedIn(this.#home, taps)) }
    }
    const found = this.#index.search.find(query, (one) => !kind || one.kind === kind)
    return { entries: found.slice(0, limit).map((one) => holdings.rowOf(one)), total: found.length }
  }

  #current(): { stamp: string; taps: readonly KnownTap[]; holdings: Holdings } {
    const home = this.#home
    const stamp = [readRevision(home), ...LISTS.map((list) => stampOf(tapsFile(home, list)))].join()
    if (this.#known?.stamp !== stamp) {
      const state = readState(home)
      this.#known = { stamp, taps: knownTaps(home, state), holdings: new Holdings(home, state) }
    }
    return this.#known
  }

  #stampOfListings(taps: readonly KnownTap[]): string {
    return taps.map((tap) => `${tap.repo} ${stampOf(listingFile(this.#home, tap))}`).join()
  }
}
