// An entry that is held to given versions, names and folders, whatever its source has come to since.
import type { Entry, ItemKind, SourceVersion } from '../../../shared/sources.ts'
import { readCatalog, type Catalog, type CatalogOptions } from '../sources/catalog.ts'
import { readItems } from '../sources/discover.ts'
import type { Fetcher } from '../sources/fetcher.ts'
import type { SourceItem } from '../sources/items.ts'
import type { Chosen } from '../store/records.ts'
import { selectItems } from './selection.ts'

export interface FrozenEntry {
  /** Empty for a folder or a lone file. */
  readonly at: SourceVersion
  /** For a plugin that the marketplace lists in another repository, or as a download. */
  readonly plugin?: SourceVersion
  /** Its name in a marketplace, by which it is found where it has moved. */
  readonly listedAs?: string
  readonly items: readonly FrozenItem[]
}

export interface FrozenItem {
  readonly key: string
  readonly name: string
  readonly kind: ItemKind
  /** Its path in the source. */
  readonly from: string
  /** Of its files. One without has only a name so far, by which others mention it, and is not installed. */
  readonly digest?: string
  /** Set if it has stayed behind its entry, such as while its update waits for review. */
  readonly at?: SourceVersion
  readonly chosen?: Chosen
  /** The keys of other entries' items that it mentions, and that had no name when it was translated. */
  readonly unlinked?: readonly string[]
  /** As in its findings. Both depend on what was installed before it. */
  readonly holdsShared?: true
  readonly moved?: readonly string[]
}

export interface FrozenSource {
  readonly catalog: Catalog
  readonly offered: readonly SourceItem[]
  /** All that the entry selects, since each has a say in the others' texts. */
  readonly items: SourceItem[]
  readonly places: Map<SourceItem, FrozenItem>
}

export async function readFrozen(
  fetcher: Fetcher,
  entry: Entry,
  frozen: FrozenEntry,
  options: CatalogOptions,
): Promise<FrozenSource> {
  const knownAs = frozen.listedAs ? [frozen.listedAs] : []
  const installed = frozen.items.map(({ from }) => from)
  const readAt = async (version?: SourceVersion) => {
    const at = frozen.plugin ? frozen.at : (version ?? frozen.at)
    const pluginAt = frozen.plugin && (version ?? frozen.plugin)
    const known = { ...options, knownAs, installed, pluginAt }
    const catalog = await readCatalog(fetcher, { ...entry, ...at }, known)
    return { catalog, offered: await readItems(catalog.plugins) }
  }

  const { catalog, offered } = await readAt()
  const places = new Map<SourceItem, FrozenItem>()
  for (const group of Map.groupBy(frozen.items, ({ at }) => JSON.stringify(at)).values()) {
    const at = group[0]?.at
    const candidates = Map.groupBy(at ? (await readAt(at)).offered : offered, sourceKey)
    for (const place of group) {
      const item = candidates.get(sourceKey({ kind: place.kind, path: place.from }))?.shift()
      if (item) places.set(item, place)
    }
  }
  const placed = new Map(places.keys().map((item) => [sourceKey(item), item]))
  // In the source's order, which decides who comes to hold the shared files.
  const selected = selectItems(offered, entry).items.map((item) =>
    places.has(item) ? item : (placed.get(sourceKey(item)) ?? item),
  )
  return { catalog, offered, items: [...new Set([...selected, ...places.keys()])], places }
}

/** What pairs a locked item with one of a source, or with an installed one. */
export function sourceKey({ kind, path }: Pick<SourceItem, 'kind' | 'path'>): string {
  return `${kind} ${path}`
}
