// What the syncs that brought a pack's update did at once, without waiting for review.
import type { RemovedItem } from '../../../shared/pack.ts'
import type { ReviewItem } from '../../../shared/review.ts'
import type { Home } from '../hermes/home.ts'
import { readDatabase } from '../store/database.ts'
import type { Mark } from '../store/marks.ts'
import type { Operation, State } from '../store/records.ts'

/** Oldest first, from the one since which the first of these items waits. */
export function syncsBehind(home: Home, entry: string, items: readonly ReviewItem[]): Operation[] {
  const waitingKey = (mark: Mark | null): string | undefined =>
    mark?.type === 'held' && mark.state === 'waiting' && mark.offer.entry === entry
      ? mark.key
      : undefined
  const unexplained = new Set<string | undefined>(items.map(({ key }) => key))
  const syncs: Operation[] = []
  readDatabase(home, (database) => {
    for (let id = database.revision(); id > 0 && unexplained.size > 0; id -= 1) {
      const operation = database.operation(id)
      if (!operation || operation.undoes !== undefined) continue
      const held = operation.marks.filter(({ after }) => waitingKey(after))
      for (const { before, after } of held)
        if (!waitingKey(before)) unexplained.delete(waitingKey(after))
      if (held.length > 0 || bringsVersion(operation, entry)) syncs.unshift(operation)
    }
  })
  return syncs
}

function bringsVersion({ entries }: Operation, entry: string): boolean {
  return entries.some(
    ({ before, after }) =>
      before &&
      after?.name === entry &&
      (before.commit !== after.commit ||
        before.version !== after.version ||
        JSON.stringify(before.downloads) !== JSON.stringify(after.downloads)),
  )
}

export function removedBy(syncs: readonly Operation[], entry: string, state: State): RemovedItem[] {
  const removed = new Map<string, RemovedItem>()
  for (const { before, after } of syncs.flatMap(({ skills }) => skills)) {
    if (before.record?.entry !== entry || (after.record && !after.record.orphaned)) continue
    const { key, name } = before.record
    const now = state.items.get(key)
    if (!now || now.orphaned) removed.set(key, { key, name, isKept: now !== undefined })
  }
  return [...removed.values()]
}
