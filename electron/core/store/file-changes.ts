import { sha256 } from '../base/tree.ts'
import type { Home } from '../hermes/home.ts'
import { mask } from './masking.ts'
import { NO_CHANGES, type FileChange } from './records.ts'
import { readRevision } from './state.ts'
import type { Transaction } from './store.ts'
import { trackedHash } from './tracked-file.ts'

export interface FileWrite extends Pick<FileChange, 'path' | 'isMasked'> {
  /** Null deletes. */
  readonly data: Buffer | null
}

/** A transaction that writes files outside `skills/`. Those that are so already are left out. */
export function fileTransaction(
  home: Home,
  title: string,
  writes: readonly FileWrite[],
): Transaction {
  const contents = new Map<string, Buffer>()
  const files = writes.flatMap(({ data, ...file }): FileChange[] => {
    const stored = data && file.isMasked ? mask(data) : data
    const change = { ...file, before: trackedHash(file), after: stored && sha256(stored) }
    if (stored) contents.set(sha256(stored), stored)
    return change.before === change.after ? [] : [change]
  })
  return { ...NO_CHANGES, title, revision: readRevision(home), files, contents }
}
