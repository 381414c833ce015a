// How an operation appears in History.
import type { HistoryEntry } from '../../../shared/history.ts'
import type { Change, Operation, SkillState } from './records.ts'
import { swapsFolder } from './staging.ts'
import { isSameTree } from './tree.ts'

/** Undefined for mere bookkeeping, such as a new commit that changed no skill. */
export function summarise(operation: Operation): HistoryEntry | undefined {
  const { id, at, title, observed, undoes, entries, files, moves } = operation
  const skillCount = operation.skills.filter(isWorthListing).length
  const addsOrRemovesEntry = entries.some(({ before, after }) => !before || !after)
  if (skillCount + files.length + moves.length === 0 && !addsOrRemovesEntry) return undefined
  const commits = entries
    .map(({ before, after }) => ({
      entry: after?.name ?? before?.name ?? '',
      from: before?.commit ?? null,
      to: after?.commit ?? null,
    }))
    .filter(({ from, to }) => from ?? to)
  return { id, at, title, kind: observed ?? 'operation', undoes, commits, skillCount }
}

export function isWorthListing(change: Change<SkillState>): boolean {
  return describeChange(change) !== undefined
}

export function describeChange(change: Change<SkillState>): string | undefined {
  const { before, after } = change
  const [old, latest] = [before.record, after.record]
  if (swapsFolder(change)) {
    if (!before.tree || !after.tree) return after.tree ? 'Added' : 'Removed'
    return before.key === after.key ? 'Changed' : 'Moved'
  }
  if (!isSameTree(old?.pending?.base ?? null, latest?.pending?.base ?? null) && latest?.pending)
    return 'Conflict'
  if (old?.orphaned !== latest?.orphaned && latest?.orphaned) return 'No upstream'
  if (!old !== !latest) return latest ? 'Taken over' : 'Let go'
  return old?.pending && !latest?.pending ? 'Kept as it was' : undefined
}
