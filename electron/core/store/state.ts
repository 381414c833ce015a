import type { Home } from '../hermes/home.ts'
import { findUnrecorded, withAdopted } from './adoption.ts'
import { readDatabase, type StateDatabase } from './database.ts'
import type { State } from './records.ts'

/** What is installed. It writes nothing and takes no lock. */
export function readState(home: Home): State {
  return readDatabase(home, (database) => stateOf(home, database))
}

export function stateOf(home: Home, database: StateDatabase): State {
  const state = database.state()
  return withAdopted(state, findUnrecorded(home, state))
}
