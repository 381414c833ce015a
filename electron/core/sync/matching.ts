import { SKILL_FILE } from '../hermes/rules.ts'
import type { SourceItem } from '../sources/items.ts'
import type { ItemRecord } from '../store/records.ts'
import { fileIn } from '../store/tree.ts'
import { essenceOf, mostAlike } from './merge/similarity.ts'
import type { Workbench } from './workbench.ts'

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

/**
 * Pairs by content what has lost both its name and its place, so that edits can follow it.
 * Without edits, removing the old item and adding the new one comes to the same.
 */
export function matchRenamed(
  bench: Workbench,
  offered: readonly SourceItem[],
  selected: readonly SourceItem[],
  records: readonly ItemRecord[],
  matches: ReadonlyMap<SourceItem, ItemRecord>,
): Map<SourceItem, ItemRecord> {
  const renamed = new Map<SourceItem, ItemRecord>()
  const newcomers = new Set(selected.filter((item) => !matches.has(item)))
  if (newcomers.size === 0 || matches.size === records.length) return renamed
  // An item that was merely unticked is still there under its own name.
  const present = new Set([...matches.values(), ...matchRecords(offered, records).values()])
  const essences = new Map(
    newcomers
      .values()
      .map((item) => [
        item,
        essenceOf(item.content instanceof Error ? undefined : item.content.data),
      ]),
  )
  for (const record of records.filter((one) => !present.has(one))) {
    const original = editedOriginal(bench, record)
    const candidates = newcomers.values().filter(({ kind }) => kind === record.kind)
    const item =
      original &&
      mostAlike(essenceOf(original), candidates, (one) => essences.get(one) ?? new Set())
    if (item && newcomers.delete(item)) renamed.set(item, record)
  }
  return renamed
}

/** The SKILL.md of an edited item as installed, or as it is now where that is not known. */
function editedOriginal(bench: Workbench, { key, base }: ItemRecord): Buffer | undefined {
  try {
    const live = bench.readLive(key)
    const main = fileIn(base ?? live, SKILL_FILE)
    const isEdited = live && (!base || bench.edits(base, live).length > 0)
    return main && isEdited ? bench.content(main.hash) : undefined
  } catch {
    // The failure is reported when the item is decided on.
    return undefined
  }
}
