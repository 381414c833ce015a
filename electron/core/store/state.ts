import type { Home } from '../hermes/home.ts'
import { findUnrecorded, withAdopted } from './adoption.ts'
import { StateDatabase } from './database.ts'
import type { State } from './records.ts'

/** What is installed. It writes nothing and takes no lock. */
export function readState(home: Home): State {
  using database = StateDatabase.forReading(home)
  const state = database.state()
  return withAdopted(state, findUnrecorded(home, state))
}
