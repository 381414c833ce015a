import { byteSize } from '../../../../shared/words.ts'
import { SatchelError } from '../../errors.ts'
import { SKILL_FILE } from '../../hermes/rules.ts'
import { LIMITS, overLimit } from '../../limits.ts'
import { isPortableName, isWithin, joinPath } from '../../paths.ts'
import {
  brokenLink,
  isFolderItem,
  readContent,
  type ItemContent,
  type SourceItem,
} from '../../sources/items.ts'
import type { FileNode, SourceTree } from '../../sources/source-tree.ts'
import { EXECUTABLE_MODE, FILE_MODE, sha256, sortTree, type Tree } from '../../store/tree.ts'

export interface BundleFile {
  readonly data: Buffer
  readonly executable: boolean
  /** Its path in the source. */
  readonly source: string
}

/** A skill folder in the making. */
export class Bundle {
  readonly files = new Map<string, BundleFile>()
  readonly notes = new Set<string>()
  /** The item's defining file, as it is upstream. */
  readonly content: ItemContent
  readonly #tree: SourceTree
  #bytes = 0
  #count = 0

  private constructor(tree: SourceTree, content: ItemContent) {
    this.content = content
    this.#tree = tree
  }

  /** The item's own files, as they are upstream. */
  static async of(item: SourceItem): Promise<Bundle> {
    if (item.fault) throw item.fault
    const content = await readContent(item.plugin.snapshot, item.file)
    const { tree } = item.plugin.snapshot
    const bundle = new Bundle(tree, content)
    if (isFolderItem(item)) {
      // A plugin that is one skill also holds its manifest, and perhaps items that stand alone.
      const { root, items } = item.plugin
      const standsAlone = (folder: string): boolean =>
        items.some(({ path }) => isWithin(path, joinPath(root, folder))) &&
        !content.decoded.text.includes(`${folder}/`)
      const notOwn =
        item.path === root
          ? ['.claude-plugin', '.github', ...['agents', 'commands'].filter(standsAlone)]
          : []
      const isOwn = (path: string): boolean => path !== SKILL_FILE && !notOwn.includes(path)
      await bundle.add(item.path, '', { filter: isOwn, strict: true })
    }
    const main = tree.resolve(item.file)
    const executable = isFolderItem(item) && main.type === 'file' && main.executable
    bundle.files.set(SKILL_FILE, { data: content.data, executable, source: item.file })
    return bundle
  }

  /** Adds a file or folder of the source. Limits are checked before anything is read. */
  async add(
    source: string,
    target: string,
    { filter, strict }: { filter?: (path: string) => boolean; strict?: boolean } = {},
  ): Promise<void> {
    const found: { path: string; from: string; node: FileNode }[] = []
    const visit = (from: string, path: string, above: readonly string[]): void => {
      if (this.files.has(path) || filter?.(path) === false) return
      const node = this.#tree.resolve(from)
      if (node.type === 'file') {
        this.#admit(from, node)
        found.push({ path, from, node })
      } else if (node.type === 'folder' && !above.includes(node.path)) {
        if (above.length > LIMITS.depth)
          throw overLimit(`${source} has folders more than ${LIMITS.depth} deep.`)
        this.#admit(from)
        for (const [name] of this.#tree.children(from)) {
          visit(joinPath(from, name), joinPath(path, name), [...above, node.path])
        }
      } else if (node.type === 'dangling' && strict) throw brokenLink(from, false)
      else this.notes.add(`${from} was left out: ${WHY_LEFT_OUT[node.type]}.`)
    }
    visit(source, target, [])
    await Promise.all(
      found.map(async ({ path, from, node }) => {
        this.files.set(path, { data: await node.read(), executable: node.executable, source: from })
      }),
    )
  }

  setText(path: string, text: string): void {
    const file = this.files.get(path)
    if (file) this.files.set(path, { ...file, data: Buffer.from(text) })
  }

  /** Hashes the files, and hands their contents to `keep`. */
  toTree(keep?: (hash: string, data: Buffer) => void): Tree {
    requireWritable([...this.files.keys()])
    return sortTree(
      [...this.files].map(([path, { data, executable }]) => {
        const hash = sha256(data)
        keep?.(hash, data)
        return { path, hash, mode: executable ? EXECUTABLE_MODE : FILE_MODE }
      }),
    )
  }

  #admit(source: string, file?: FileNode): void {
    this.#bytes += file?.size ?? 0
    this.#count += 1
    if (file && file.size > LIMITS.fileBytes) {
      throw overLimit(
        `${source} is larger than the limit of ${byteSize(LIMITS.fileBytes)} for a file.`,
      )
    }
    if (this.#bytes > LIMITS.itemBytes)
      throw overLimit(`Its files exceed the limit of ${byteSize(LIMITS.itemBytes)}.`)
    if (this.#count > LIMITS.itemFiles)
      throw overLimit(`It has more than ${LIMITS.itemFiles} files and folders.`)
  }
}

const WHY_LEFT_OUT = {
  folder: 'it is a link to a folder above it',
  outside: 'it is a link that leads out of the source',
  dangling: 'it is a link that leads nowhere',
  submodule: 'it is a git submodule',
  misnamed: 'its path is not UTF-8',
  missing: 'it does not exist',
}

/** Finds now what would otherwise fail halfway through writing. */
function requireWritable(paths: readonly string[]): void {
  const seen = new Set<string>()
  for (const path of paths) {
    const parts = path.split('/')
    const folded = process.platform === 'linux' ? path : path.normalize().toLowerCase()
    const fits = parts.every(
      (part) =>
        Buffer.byteLength(part) <= 255 && (process.platform !== 'win32' || isPortableName(part)),
    )
    if (!fits || seen.has(folded)) {
      throw new SatchelError(
        'bad-item',
        `Its file ${path} cannot exist on this system${fits ? ': another differs only in case' : ''}.`,
        'Leave this item out, or ask its author to rename the file.',
      )
    }
    seen.add(folded)
  }
}
