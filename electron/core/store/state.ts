import type { Home } from '../hermes/home.ts'
import { findUnrecorded, withAdopted } from './adoption.ts'
import { readDatabase, type StateDatabase } from './database.ts'
import type { Outline, State } from './records.ts'

/** What is installed. It writes nothing and takes no lock. */
export function readState(home: Home): State {
  return readDatabase(home, (database) => stateOf(home, database))
}

export function readOutline(home: Home): Outline {
  return readDatabase(home, (database) => {
    const outline = database.outline()
    const { entries, items } = findUnrecorded(home, outline)
    return entries.length + items.length > 0
      ? withAdopted(database.state(), { entries, items })
      : outline
  })
}

export function readRevision(home: Home): number {
  return readDatabase(home, (database) => database.revision())
}

export function stateOf(home: Home, database: StateDatabase): State {
  const state = database.state()
  return withAdopted(state, findUnrecorded(home, state))
}
