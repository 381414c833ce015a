// The rows of the import tree, made from what was discovered.
import type { SourceRef } from '../../shared/ipc.ts'
import type { Problem } from '../../shared/problem.ts'
import type { Choice, DiscoveredItem, Discovery, LeftOut, Source } from '../../shared/sources.ts'

export interface ItemRow {
  readonly id: string
  readonly item: DiscoveredItem
  /** Where its preview comes from. */
  readonly ref: SourceRef
}

/** A plugin and its items. */
export interface Group {
  readonly id: string
  readonly name: string
  readonly description: string
  readonly source: Source
  readonly rows: readonly ItemRow[]
  readonly leftOut: readonly LeftOut[]
  /** Set for a plugin in another repository. */
  readonly remote?: {
    readonly url: string
    readonly state: 'listed' | 'fetching' | 'fetched'
    readonly problem?: Problem
  }
}

export function groupsOf({ plugins, items, remote }: Discovery, entry?: string): Group[] {
  const itemsOf = Map.groupBy(items, ({ plugin }) => plugin)
  const local = plugins.map(({ name, description, source, shared, leftOut }, index): Group => {
    const ref: SourceRef = entry ? { type: 'entry', name: entry } : { type: 'source', source }
    const id = `${index} ${name}`
    const own =
      plugins.findIndex((plugin) => plugin.name === name) === index ? itemsOf.get(name) : undefined
    const all = [...(own ?? []), ...items.filter(({ path }) => shared.includes(path))]
    return { id, name, description, source, leftOut, rows: rowsOf(id, all, ref) }
  })
  const elsewhere = remote.map(({ name, description, source, url }, index): Group => ({
    id: `remote ${index} ${name}`,
    name,
    description,
    source,
    rows: [],
    leftOut: [],
    remote: { url, state: 'listed' },
  }))
  return [
    ...local.filter(({ rows }) => rows.length > 0),
    ...local.filter(({ rows }) => rows.length === 0),
    ...elsewhere,
  ]
}

/** Declared items first. */
export function rowsOf(group: string, items: readonly DiscoveredItem[], ref: SourceRef): ItemRow[] {
  return items
    .toSorted((a, b) => Number(b.selected) - Number(a.selected))
    .map((item) => ({ id: `${group}: ${item.path}`, item, ref }))
}

/** What ticking a whole plugin means: its declared items, or if it has none, all that can be read. */
export function usualRows(rows: readonly ItemRow[]): ItemRow[] {
  const usable = rows.filter(({ item }) => !item.problem)
  return usable.some(({ item }) => item.selected)
    ? usable.filter(({ item }) => item.selected)
    : usable
}

export function choicesOf(groups: readonly Group[], ticked: ReadonlySet<string>): Choice[] {
  return groups
    .map(({ name, source, rows }) => ({
      plugin: name,
      source,
      paths: rows.filter(({ id }) => ticked.has(id)).map(({ item }) => item.path),
    }))
    .filter(({ paths }) => paths.length > 0)
}
