// Entries at the versions, and under the names, that a lock gives them.
import type { Entry } from '../../../shared/sources.ts'
import type { Lock } from '../lock/lock.ts'
import { planEntries, type EntryWork, type PlanningContext } from '../sync/planner.ts'

/**
 * Plans those items of the entries that the lock has, found by their paths in the source. An item
 * whose name or folder is taken here gets another. An entry that the lock lacks is planned as usual.
 */
export function planLocked(
  entries: readonly Entry[],
  lock: Lock,
  context: PlanningContext,
): Promise<EntryWork[]> {
  return planEntries(entries, { ...context, frozen: lock })
}
