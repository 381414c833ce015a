import { compareText } from '../../../shared/words.ts'
import {
  ancestorsOf,
  below,
  isWithin,
  joinPath,
  nameOf,
  parentOf,
  resolveInside,
} from '../base/paths.ts'
import { SKILL_FILE } from '../hermes/rules.ts'

export interface FileNode {
  readonly type: 'file'
  /** 0 while it is on its server only. `reach`, `lookInto` and `measure` wait for the true one. */
  readonly size: number
  readonly executable: boolean
  /** Changes whenever its content does. Missing where that cannot be told. */
  readonly version?: string
  /** Set if its content reads like a link's target. It counts as that link if the target exists. */
  readonly stub?: string
  readonly read: () => Promise<Buffer>
  /** Set while it is on its server only. Calls that are made together share one download. */
  readonly fetch?: Fetch
}

/** With `room`, a download of more bytes than that may be given up. */
export type Fetch = (room?: number) => Promise<void>

/** A file that was left on its server when its commit was fetched. It is too large to be a stub. */
interface LeftBehind extends Pick<FileNode, 'executable' | 'version' | 'read'> {
  readonly type: 'left-behind'
  readonly knownSize: () => number | undefined
  readonly fetch: Fetch
}

/** One that has not been fetched. An empty one in a local folder has no commit. */
export interface Submodule {
  readonly type: 'submodule'
  readonly path: string
  readonly commit?: string
}

export type TreeNode =
  | FileNode
  | LeftBehind
  | { readonly type: 'folder' }
  | Omit<Submodule, 'path'>
  /** Anything but a folder, with a path that `isMisnamed`. It may stand for several files. */
  | { readonly type: 'misnamed' }
  | { readonly type: 'link'; readonly target: string }

/** What a path leads to once links are followed. `path` is where it really is. */
export type Resolved =
  | (FileNode & { readonly path: string })
  | { readonly type: 'folder'; readonly path: string }
  | Submodule
  | { readonly type: 'missing' | 'dangling' | 'outside' | 'misnamed' }

export type ListFolder = (folder: string) => ReadonlyMap<string, TreeNode>

const MAX_LINK_HOPS = 16

/** Bytes that are not UTF-8 are all read as U+FFFD, so the true name is lost. */
export function isMisnamed(path: string): boolean {
  return path.includes('\uFFFD')
}

/** The files of a commit or a local folder. No path or link can lead out of it. */
export class SourceFileSystem {
  readonly #listOwn: ListFolder
  readonly #mounts = new Map<string, SourceFileSystem>()
  readonly #unversioned = new Set<string>()
  #isPartial: boolean
  #hasGaps = false
  #met?: Map<string, Submodule>
  #unmeasured?: Set<Fetch>

  constructor(list: ListFolder, { isPartial = false } = {}) {
    this.#listOwn = list
    this.#isPartial = isPartial
  }

  /** Whether any of its files were left on their server. */
  get isPartial(): boolean {
    return this.#isPartial
  }

  /** Whether a submodule or a file could not be fetched, so that the same commit may yet give more. */
  get hasGaps(): boolean {
    return this.#hasGaps
  }

  resolve(path: string): Resolved {
    const resolved = this.#resolve(path, 0)
    if (resolved.type === 'submodule') this.#met?.set(resolved.path, resolved)
    return resolved
  }

  /**
   * Runs `look`, and tells which submodules stood in the way of the paths that it resolved, and
   * which of the sizes that it asked for are not known yet.
   */
  watch<T>(look: () => T): { result: T; met: Submodule[]; unmeasured: Fetch[] } {
    const met = (this.#met = new Map())
    const unmeasured = (this.#unmeasured = new Set<Fetch>())
    try {
      return { result: look(), met: [...met.values()], unmeasured: [...unmeasured] }
    } finally {
      this.#met = this.#unmeasured = undefined
    }
  }

  /** Makes a submodule a folder with these files. */
  mount(path: string, files: SourceFileSystem): void {
    this.#mounts.set(path, files)
    this.#isPartial ||= files.isPartial
  }

  markUnfetched(path: string): void {
    this.#hasGaps = true
    this.markUnversioned(path)
  }

  /** For a file whose own bytes do not decide what is made of it. */
  markUnversioned(path: string): void {
    this.#unversioned.add(path)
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
      if (this.#unversioned.has(place) || (node.type === 'file' && node.stub)) return undefined
      if (node.type === 'file' || node.type === 'left-behind')
        return node.version && `${node.version} ${node.executable}`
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

  #list(folder: string): ReadonlyMap<string, TreeNode> {
    if (this.#mounts.size === 0) return this.#listOwn(folder)
    for (const top of [folder, ...ancestorsOf(folder)]) {
      const mounted = this.#mounts.get(top)
      if (mounted) return mounted.#listOwn(below(folder, top))
    }
    return this.#listOwn(folder)
  }

  #resolve(path: string, hops: number): Resolved {
    let current: Resolved = { type: 'folder', path: '' }
    for (const name of path.split('/').filter(Boolean)) {
      if (current.type === 'file') return { type: 'missing' }
      if (current.type !== 'folder') return current
      current = this.#follow(joinPath(current.path, name), this.#list(current.path).get(name), hops)
    }
    return current
  }

  #follow(path: string, node: TreeNode | undefined, hops: number): Resolved {
    if (!node) return { type: 'missing' }
    if (node.type === 'misnamed') return node
    if (node.type === 'left-behind') return this.#leftBehind(path, node)
    if (node.type === 'link') return this.#followLink(path, node.target, hops)
    if (node.type === 'submodule' && this.#mounts.has(path)) return { type: 'folder', path }
    if (node.type === 'file' && node.stub) {
      const target = this.#followLink(path, node.stub, hops)
      const exists = 'path' in target && !isWithin(path, target.path)
      // A path alone is no skill, so there the broken link is the better report.
      if (exists || nameOf(path) === SKILL_FILE) return target
    }
    return { ...node, path }
  }

  #leftBehind(path: string, { knownSize, fetch, ...node }: LeftBehind): Resolved {
    const file = { ...node, type: 'file', path } as const
    const size = knownSize()
    if (size !== undefined) return { ...file, size }
    const fetchOrMark: Fetch = (room) =>
      fetch(room).catch((error: unknown) => {
        this.markUnfetched(path)
        throw error
      })
    const askedSize = (): number => {
      if (knownSize() === undefined) this.#unmeasured?.add(fetchOrMark)
      return knownSize() ?? 0
    }
    return {
      ...file,
      fetch: fetchOrMark,
      get size() {
        return askedSize()
      },
    }
  }

  #followLink(path: string, spelled: string, hops: number): Resolved {
    const target = resolveInside(parentOf(path), spelled)
    if (target === undefined) return { type: 'outside' }
    if (hops >= MAX_LINK_HOPS) return { type: 'dangling' }
    const resolved = this.#resolve(target, hops + 1)
    return resolved.type === 'missing' ? { type: 'dangling' } : resolved
  }
}
