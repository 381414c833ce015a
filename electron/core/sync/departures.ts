import { toProblem } from '../base/errors.ts'
import type { Task } from '../base/task.ts'
import type { ItemRecord } from '../store/records.ts'
import { searchBase } from './base/search.ts'
import { decideDeparture, type Decision } from './decide.ts'
import type { Admission } from './gate/admission.ts'
import { provenanceOf, type EntryComparison } from './entry-comparison.ts'
import { ItemFiles } from './translate/item-files.ts'
import type { ContentCache } from './content-cache.ts'

/** Decides on the items that upstream no longer offers. */
export async function decideDepartures(
  cache: ContentCache,
  comparison: EntryComparison,
  admission: Admission,
  task: Task,
): Promise<Decision[]> {
  const { gone, catalog } = comparison
  const [plugin] = catalog.plugins
  const decisions: Decision[] = []
  for (const record of gone) {
    const decision = depart(cache, record)
    const { key, kind, orphaned } = record
    const foundBase =
      decision.lacksBase && plugin && !orphaned
        ? await searchBase(
            cache,
            {
              key,
              kind,
              record,
              plugin,
              treesOf: async (item) => {
                const tree = (await ItemFiles.of(item)).toTree(cache.keep)
                return [tree, tree]
              },
            },
            task,
          )
        : undefined
    const informed = foundBase ? depart(cache, record, { foundBase }) : decision
    const provenance = provenanceOf(comparison, plugin?.snapshot ?? catalog.snapshot)
    decisions.push(await admission.admitBase(informed, provenance))
  }
  return decisions
}

export function depart(
  cache: ContentCache,
  record: ItemRecord,
  options?: Parameters<typeof decideDeparture>[2],
): Decision {
  try {
    const decision = decideDeparture(cache, record, options)
    cache.retain(decision)
    return decision
  } catch (error) {
    const { kind, name, key } = record
    return {
      plan: { action: 'fail', kind, name, key, notes: [], files: [], problem: toProblem(error) },
    }
  }
}

/** Forgets the item, and leaves its folder alone. */
export function letGo(record: ItemRecord): Decision {
  const { kind, name, key } = record
  const before = { key, tree: null, record }
  return {
    plan: { action: 'unchanged', kind, name, key, notes: [], files: [] },
    change: { before, after: { ...before, record: null } },
  }
}
