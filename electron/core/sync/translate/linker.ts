import { below, isWithin, joinPath, linkFrom, nameOf, parentOf } from '../../base/paths.ts'
import { LIMITS } from '../../base/limits.ts'
import type { SourceFileSystem } from '../../sources/file-system.ts'
import type { SourceItem } from '../../sources/items.ts'
import { sizeNow, sizeUpTo } from '../../sources/left-behind.ts'
import type { ItemFiles } from './item-files.ts'

/** A support folder, so that nothing copied into it claims a name. */
export const PLUGIN_FILES = 'assets/plugin'

const NOT_FOR_USE =
  /^(?:\.[^/]*|skills|agents|commands|tests?|docs|benchmarks?|node_modules|(?:README|LICEN[CS]E|CHANGELOG|CONTRIBUTING|AGENTS|CLAUDE)(?:[._-][^/]*)?)$/

/** The one copy of what a plugin's items need, where a copy for each would be too much. */
export interface SharedFiles {
  /** The key of the item in whose folder it lies. */
  readonly holder: string
  readonly wanted: Set<string>
  /** What items ask for that are not being translated. */
  readonly kept: Set<string>
}

/** Where an item gets the files of its plugin: copies of its own up to so many bytes, or the shared ones. */
export type Supply = number | SharedFiles

/** Says where a path of the source ends up, and fetches what the item needs from its plugin. */
export class Linker {
  readonly pluginRoot: string
  /** The folder that the item's own relative paths start from. */
  readonly itemFolder: string
  readonly moves: ReadonlyMap<string, string>
  /** Where the plugin's root is, as seen from the skill's folder. */
  readonly rootPath: string
  /** False once anything but the item's own files has had a say. */
  isSelfContained = true
  /** All that was asked for by name. */
  readonly requested = new Set<string>()
  readonly #item: SourceItem
  readonly #itemFiles: ItemFiles
  readonly #wanted: Set<string>
  readonly #fetched = new Set<string>()
  #allowance: number

  constructor(
    item: SourceItem,
    itemFiles: ItemFiles,
    key: string,
    moves: ReadonlyMap<string, string>,
    supply: Supply,
  ) {
    const isShared = typeof supply !== 'number'
    this.#item = item
    this.#itemFiles = itemFiles
    this.pluginRoot = item.plugin.root
    this.itemFolder = parentOf(item.file)
    this.moves = moves
    this.rootPath = isShared ? linkFrom(key, joinPath(supply.holder, PLUGIN_FILES)) : PLUGIN_FILES
    this.#wanted = isShared ? supply.wanted : new Set()
    this.#allowance = isShared ? Infinity : supply
    if (isShared && supply.holder === key) for (const source of supply.kept) this.request(source)
  }

  get fileSystem(): SourceFileSystem {
    this.isSelfContained = false
    return this.#item.plugin.snapshot.fileSystem
  }

  /** Its path in the installed skill, if it is one of the item's own files. */
  ownPath(source: string): string | undefined {
    if (!this.#itemFiles.owns(source)) return undefined
    const path = below(source, this.#item.path)
    return this.moves.get(path) ?? path
  }

  hasOwnFile(path: string): boolean {
    return this.#itemFiles.original(joinPath(this.itemFolder, path)) !== undefined
  }

  /** Whether it is the folder or the defining file of one of the plugin's items. */
  isItem(source: string): boolean {
    return this.#item.plugin.items.some(({ path, file }) => source === path || source === file)
  }

  /** Asks for a copy of something else in the plugin. Undefined if there is no such thing. */
  request(source: string): string | undefined {
    const { type } = this.fileSystem.resolve(source)
    if (!isWithin(source, this.pluginRoot) || (type !== 'file' && type !== 'folder'))
      return undefined
    const path = joinPath(this.rootPath, below(source, this.pluginRoot))
    if (this.requested.has(source)) return path
    if (source === this.pluginRoot && this.#isRootTooLarge()) return undefined
    this.requested.add(source)
    for (const needed of type === 'file' ? this.#withNeighbours(source) : [source])
      this.#wanted.add(needed)
    return path
  }

  /** Whether the plugin has anything beside its items that a skill could use. */
  hasRootFiles(): boolean {
    return this.fileSystem.children(this.pluginRoot).some(([name]) => !NOT_FOR_USE.test(name))
  }

  /** Copies what was requested since the last call. False if that is more than the item may have. */
  async fetch(): Promise<boolean> {
    if (this.rootPath !== PLUGIN_FILES) return true
    for (const source of this.#wanted.difference(this.#fetched)) {
      this.#fetched.add(source)
      if (this.#allowance < Infinity)
        this.#allowance -= await sizeUpTo(this.fileSystem, source, this.#allowance, (one) =>
          this.#sizeOf(one),
        )
      if (this.#allowance < 0) return false
      const isWanted = this.#filterFor(source)
      await this.#itemFiles.add(source, joinPath(PLUGIN_FILES, below(source, this.pluginRoot)), {
        filter: (path) => isWanted(joinPath(this.pluginRoot, below(path, PLUGIN_FILES))),
      })
      this.#itemFiles.notes.add(
        `Files that it needs from its plugin were copied to ${PLUGIN_FILES}/.`,
      )
    }
    return true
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

  /** The root comes without its items, and no folder with its tests. */
  #filterFor(requested: string): (source: string) => boolean {
    const isRoot = requested === this.pluginRoot
    const itemFiles = new Set(isRoot ? this.#item.plugin.items.map(({ file }) => file) : [])
    return (source) =>
      source === requested ||
      !(
        /^_*tests?_*$/.test(nameOf(source)) ||
        itemFiles.has(source) ||
        (isRoot && NOT_FOR_USE.test(below(source, requested)))
      )
  }

  #isRootTooLarge(): boolean {
    const limit = LIMITS.fileBytes
    return sizeNow(this.fileSystem, this.pluginRoot, limit, (one) => this.#sizeOf(one)) > limit
  }

  /** Of what a request would add. */
  #sizeOf(requested: string): number {
    const isWanted = this.#filterFor(requested)
    const visited = new Set<string>()
    const sizeOf = (source: string): number => {
      const node = this.fileSystem.resolve(source)
      if (!isWanted(source) || nameOf(source) === 'node_modules') return 0
      if (node.type === 'file') return this.#itemFiles.original(source) ? 0 : node.size
      if (node.type !== 'folder' || visited.has(node.path)) return 0
      visited.add(node.path)
      return this.fileSystem
        .children(source)
        .reduce((sum, [name]) => sum + sizeOf(joinPath(source, name)), 0)
    }
    return sizeOf(requested)
  }
}
