// Decides which items get their own copies of their plugin's files, and which share one.
import { joinPath } from '../base/paths.ts'
import type { Plugin } from '../sources/items.ts'
import type { Placement, SelectedItem } from './naming/assign.ts'
import type { SharedFiles, Supply } from './translate/linker.ts'

/** What all the copies of a plugin's files may come to, before its items share one. */
const COPIED_BYTES = 256 * 1024
const LEAST_COPIED_BYTES = 8 * 1024

export class SharedSupply {
  readonly #placements: ReadonlyMap<SelectedItem, Placement>
  readonly #shared = new Map<Plugin, SharedFiles>()

  /** An item that holds the shared files goes on holding them. */
  constructor(placements: ReadonlyMap<SelectedItem, Placement>) {
    this.#placements = placements
    for (const [{ item, record, frozen }, { key }] of placements)
      if ((frozen ?? record?.findings)?.holdsShared) this.share(item.plugin, key)
  }

  /** A holder has to be translated after the other items of its plugin, which may add to its files. */
  isHolder(selected: SelectedItem): boolean {
    const key = this.#placements.get(selected)?.key
    return key !== undefined && this.#shared.get(selected.item.plugin)?.holder === key
  }

  /** What to try first. */
  supplyFor(selected: SelectedItem, plugin: Plugin): Supply {
    const holding = this.isHolder(selected) ? this.#shared.get(plugin) : undefined
    return holding ?? Math.max(LEAST_COPIED_BYTES, COPIED_BYTES / plugin.items.length)
  }

  /** For an item that needs more than it may copy. The first such becomes the holder. */
  share(plugin: Plugin, key: string): SharedFiles {
    const shared = this.#shared.get(plugin) ?? { holder: key, wanted: new Set(), kept: new Set() }
    this.#shared.set(plugin, shared)
    return shared
  }

  /** For an item that stays as it is installed: the shared files that it uses stay too. */
  keepFilesOf({ item: { plugin }, record }: SelectedItem): void {
    const paths = (record?.findings?.needs ?? []).flatMap(
      (need) => (need.type === 'folder' && need.paths) || [],
    )
    const shared = this.#shared.get(plugin)
    for (const source of paths.map((one) => joinPath(plugin.root, one)))
      if (plugin.snapshot.fileSystem.has(source)) shared?.kept.add(source)
  }
}
