import { matcherFor } from '../../../shared/search.ts'
import type { Home } from '../hermes/home.ts'
import { readDatabase } from '../store/database.ts'
import type { Operation } from '../store/records.ts'
import { describeMark, isWorthListing } from '../store/summary.ts'
import { nameIn } from './operations.ts'

/** Finds entries by their title, their commits, or any skill in them. Keep one around while someone types. */
export class HistorySearch {
  readonly #home: Home
  /** By id and time, since ids start again if History is lost. */
  readonly #skills = new Map<string, string[]>()

  constructor(home: Home) {
    this.#home = home
  }

  /** The ids, newest first. */
  find(query: string): number[] {
    const matches = matcherFor(query)
    return readDatabase(this.#home, (database) =>
      database.history().flatMap(({ id, at, title, commits }) => {
        const heading = [title, ...commits.map(({ entry, to }) => `${entry} ${to ?? ''}`)].join(
          '\n',
        )
        if (matches(heading)) return [id]
        const skills = this.#skills.get(`${id} ${at}`) ?? skillsIn(database.operation(id))
        this.#skills.set(`${id} ${at}`, skills)
        return skills.some((skill) => matches(heading, skill)) ? [id] : []
      }),
    )
  }
}

function skillsIn({ skills = [], marks = [] }: Partial<Operation> = {}): string[] {
  return [
    ...skills.filter(isWorthListing).map((change) => `${nameIn(change)} ${change.after.key}`),
    ...marks.flatMap(describeMark),
  ]
}
