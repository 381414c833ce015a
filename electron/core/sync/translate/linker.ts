import { below, isWithin, joinPath, parentOf } from '../../base/paths.ts'
import { isFolderItem, type SourceItem } from '../../sources/items.ts'
import type { SourceFileSystem } from '../../sources/file-system.ts'
import type { ItemFiles } from './item-files.ts'

/** A support folder, so that nothing copied into it claims a name. */
export const PLUGIN_FILES = 'assets/plugin'

const ITEM_FOLDERS = /^(\.[^/]*|skills|agents|commands|tests?|docs|node_modules)$/

/** Says where a path of the source ends up, and fetches what the item needs from its plugin. */
export class Linker {
  readonly pluginRoot: string
  /** The folder that the item's own relative paths start from. */
  readonly itemFolder: string
  readonly moves: ReadonlyMap<string, string>
  /** False once anything but the item's own files has had a say. */
  isSelfContained = true
  readonly #item: SourceItem
  readonly #wanted = new Set<string>()
  readonly #fetched = new Set<string>()

  constructor(item: SourceItem, moves: ReadonlyMap<string, string>) {
    this.#item = item
    this.pluginRoot = item.plugin.root
    this.itemFolder = parentOf(item.file)
    this.moves = moves
  }

  get fileSystem(): SourceFileSystem {
    this.isSelfContained = false
    return this.#item.plugin.snapshot.fileSystem
  }

  /** Its path in the installed skill, if it is one of the item's own files. */
  ownPath(source: string): string | undefined {
    if (!isFolderItem(this.#item) || !isWithin(source, this.#item.path)) return undefined
    const path = below(source, this.#item.path)
    return this.moves.get(path) ?? path
  }

  /** Asks for a copy of something else in the plugin. Undefined if there is no such thing. */
  request(source: string): string | undefined {
    const { type } = this.fileSystem.resolve(source)
    if (!isWithin(source, this.pluginRoot) || (type !== 'file' && type !== 'folder'))
      return undefined
    for (const needed of type === 'file' ? this.#withNeighbours(source) : [source])
      this.#wanted.add(needed)
    return this.#harnessOf(source)
  }

  /** A script is likely to import them. In the plugin's root, only those of its own kind count. */
  #withNeighbours(file: string): string[] {
    if (file.endsWith('.md')) return [file]
    if (parentOf(file) !== this.pluginRoot) return [parentOf(file)]
    const extension = /\.(py|[cm]?[jt]s|sh|rb)$/.exec(file)?.[0]
    const others = this.fileSystem
      .children(this.pluginRoot)
      .filter(([name]) => extension && name.endsWith(extension))
    return [file, ...others.map(([name]) => joinPath(this.pluginRoot, name))]
  }

  /** Copies what was requested since the last call. */
  async fetchInto(itemFiles: ItemFiles): Promise<void> {
    for (const source of this.#wanted.difference(this.#fetched)) {
      this.#fetched.add(source)
      const isRoot = source === this.pluginRoot
      const filter = (path: string): boolean =>
        !isRoot || !ITEM_FOLDERS.test(below(path, PLUGIN_FILES))
      await itemFiles.add(source, this.#harnessOf(source), { filter })
      itemFiles.notes.add(`Files that it needs from its plugin were copied to ${PLUGIN_FILES}/.`)
    }
  }

  #harnessOf(source: string): string {
    return joinPath(PLUGIN_FILES, below(source, this.pluginRoot))
  }
}
