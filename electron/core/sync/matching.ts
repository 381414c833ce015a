import type { SourceItem } from '../sources/items.ts'
import type { ItemRecord } from '../store/records.ts'

interface Identity {
  readonly plugin?: string
  readonly name?: string
  readonly stem: string
  readonly path: string
}

/** From the surest sign that two are the same item to the weakest. */
const SIGNS: readonly ((identity: Identity) => (string | undefined)[])[] = [
  ({ path }) => [path],
  ({ plugin, name, stem }) => [plugin, name, stem],
  ({ plugin, name }) => [plugin, name],
  ({ plugin, stem }) => [plugin, stem],
  ({ name }) => [name],
  ({ stem }) => [stem],
]

export function identityOf(item: SourceItem): Identity {
  return { plugin: item.plugin.name, name: item.name, stem: item.stem, path: item.path }
}

/** Pairs what is installed with what is upstream now, through moves and renames. */
export function matchRecords(
  items: readonly SourceItem[],
  records: readonly ItemRecord[],
): Map<SourceItem, ItemRecord> {
  const matches = new Map<SourceItem, ItemRecord>()
  const unmatched = new Set(records)
  for (const sign of SIGNS) {
    if (unmatched.size === 0) break
    const waiting = Map.groupBy(unmatched, ({ kind, upstream }) =>
      JSON.stringify([kind, sign(upstream)]),
    )
    for (const item of items.filter((candidate) => !matches.has(candidate))) {
      const record = waiting.get(JSON.stringify([item.kind, sign(identityOf(item))]))?.shift()
      if (!record) continue
      matches.set(item, record)
      unmatched.delete(record)
    }
  }
  return matches
}
