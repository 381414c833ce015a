import { SatchelError } from '../errors.ts'
import type { Home } from '../hermes/home.ts'
import { StateDatabase } from './database.ts'
import type { Change } from './records.ts'
import { commit, recover, type Committed, type Transaction } from './store.ts'

function reversed<T extends Change<unknown>>(change: T): T {
  return { ...change, before: change.after, after: change.before }
}

/** Undoes the last operation. Given an id, only if that is still the last. */
export function planUndo(home: Home, id?: number): Transaction {
  using database = StateDatabase.forReading(home)
  const operation = database.operation(id ?? database.state().revision)
  if (!operation)
    throw new SatchelError('not-found', 'There is nothing to undo.', 'Nothing was changed.')
  return {
    title: `Undo: ${operation.title}`,
    undoes: operation.id,
    revision: operation.id,
    contents: new Map(),
    skills: operation.skills.map(reversed),
    entries: operation.entries.map(reversed),
    files: operation.files.map(reversed),
    moves: operation.moves.map(reversed),
  }
}

export async function applyUndo(home: Home, id?: number): Promise<Committed & { title: string }> {
  await recover(home)
  const transaction = planUndo(home, id)
  return { ...(await commit(home, transaction)), title: transaction.title }
}
