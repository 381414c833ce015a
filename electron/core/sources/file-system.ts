import { compareText } from '../../../shared/words.ts'
import { joinPath, parentOf, resolveInside } from '../base/paths.ts'

export interface FileNode {
  readonly type: 'file'
  readonly size: number
  readonly executable: boolean
  /** Changes whenever its content does. Missing where that cannot be told. */
  readonly version?: string
  readonly read: () => Promise<Buffer>
}

export type TreeNode =
  | FileNode
  | { readonly type: 'folder' }
  | { readonly type: 'submodule' }
  /** Anything but a folder, with a path that `isMisnamed`. It may stand for several files. */
  | { readonly type: 'misnamed' }
  | { readonly type: 'link'; readonly target: string }

/** What a path leads to once links are followed. `path` is where it really is. */
export type Resolved =
  | (FileNode & { readonly path: string })
  | { readonly type: 'folder'; readonly path: string }
  | { readonly type: 'missing' | 'dangling' | 'outside' | 'submodule' | 'misnamed' }

export type ListFolder = (folder: string) => ReadonlyMap<string, TreeNode>

const MAX_LINK_HOPS = 16

/** Bytes that are not UTF-8 are all read as U+FFFD, so the true name is lost. */
export function isMisnamed(path: string): boolean {
  return path.includes('\uFFFD')
}

/** The files of a commit or a local folder. No path or link can lead out of it. */
export class SourceFileSystem {
  readonly #list: ListFolder

  constructor(list: ListFolder) {
    this.#list = list
  }

  resolve(path: string, hops = 0): Resolved {
    let current: Resolved = { type: 'folder', path: '' }
    for (const name of path.split('/').filter(Boolean)) {
      if (current.type === 'file') return { type: 'missing' }
      if (current.type !== 'folder') return current
      current = this.#follow(joinPath(current.path, name), this.#list(current.path).get(name), hops)
    }
    return current
  }

  /** The entries of a folder in name order; none if it is no folder. */
  children(folder: string): [name: string, entry: Resolved][] {
    const real = this.resolve(folder)
    if (real.type !== 'folder') return []
    return [...this.#list(real.path)]
      .toSorted(([a], [b]) => compareText(a, b))
      .map(([name, node]) => [name, this.#follow(joinPath(real.path, name), node, 0)])
  }

  isFolder(path: string): boolean {
    return this.resolve(path).type === 'folder'
  }

  /** True for a broken link too, so that its item is reported rather than passed over. */
  has(path: string): boolean {
    return this.resolve(path).type !== 'missing'
  }

  /** Changes whenever a file at or below the path does. Undefined where that cannot be told. */
  versionOf(path: string): string | undefined {
    const versionOf = (place: string, node: TreeNode | Resolved): string | undefined => {
      if (node.type === 'file') return node.version && `${node.version} ${node.executable}`
      if (node.type !== 'folder') return undefined
      let all = ''
      for (const [name, child] of this.#list(place)) {
        const version = versionOf(joinPath(place, name), child)
        if (version === undefined) return undefined
        all += `${name}\0${version}\0`
      }
      return `${all}/`
    }
    const top = this.resolve(path)
    return 'path' in top ? versionOf(top.path, top) : undefined
  }

  #follow(path: string, node: TreeNode | undefined, hops: number): Resolved {
    if (!node) return { type: 'missing' }
    if (node.type === 'submodule' || node.type === 'misnamed') return node
    if (node.type !== 'link') return { ...node, path }
    const target = resolveInside(parentOf(path), node.target)
    if (target === undefined) return { type: 'outside' }
    if (hops >= MAX_LINK_HOPS) return { type: 'dangling' }
    const resolved = this.resolve(target, hops + 1)
    return resolved.type === 'missing' ? { type: 'dangling' } : resolved
  }
}
