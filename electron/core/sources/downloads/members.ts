// The files of a download, held in memory. Nothing is ever unpacked by a path that it gives.
import type { LeftOut } from '../../../../shared/sources.ts'
import { byteSize } from '../../../../shared/words.ts'
import { carriedKind } from '../../base/carried.ts'
import { SatchelError } from '../../base/errors.ts'
import { LIMITS } from '../../base/limits.ts'
import { ancestorsOf, nameOf, parentOf, resolveInside } from '../../base/paths.ts'
import { isMisnamed, SourceFileSystem, type TreeNode } from '../file-system.ts'
import { mayBeStub, stubTarget } from '../link-stub.ts'

const MAX_PATH_LENGTH = 4096

export type Member =
  | { readonly type: 'file'; readonly data: Buffer; readonly executable: boolean }
  | { readonly type: 'link'; readonly target: string }
  /** A file that could not be had. Its item fails with this, and is not taken for removed. */
  | { readonly type: 'failed'; readonly error: SatchelError }

export interface Unpacked {
  readonly members: ReadonlyMap<string, Member>
  readonly leftOut: readonly LeftOut[]
}

/** Takes an archive's entries one by one, and holds them to the limits. */
export class Unpacking implements Unpacked {
  readonly members = new Map<string, Member>()
  readonly leftOut: LeftOut[] = []
  readonly #label: string
  #count = 0
  #bytes = 0

  constructor(label: string) {
    this.#label = label
  }

  /** Call it before an entry is read. Gives its path, or undefined for what is no content. */
  admit(name: string, size: number): string | undefined {
    this.#count += 1
    this.#bytes += size
    requireWithinLimits(this.#label, { count: this.#count, bytes: this.#bytes })
    const path = pathInside(name)
    if (path === undefined)
      throw new SatchelError(
        'bad-source',
        `${this.#label} has a path that leads out of it, or is no path: ${JSON.stringify(name.slice(0, 200))}.`,
        'Nothing was unpacked. Ask its author to pack it again, from inside its folder.',
      )
    return path === '' || path.split('/').some(isLitter) ? undefined : path
  }

  add(path: string, member: Member): void {
    if (this.members.has(path))
      this.leftOut.push({ what: `An earlier ${path}`, why: 'The archive has that path twice.' })
    this.members.set(path, member)
  }

  addLink(path: string, target: string): void {
    this.add(path, { type: 'link', target: target.slice(0, MAX_PATH_LENGTH).normalize() })
  }

  leaveOut(path: string, why = 'It is a device, pipe or socket, and has no content.'): void {
    this.leftOut.push({ what: path, why })
  }

  /** Throws if it would be written through a link, or into a file. */
  finish(): Unpacked {
    for (const path of this.members.keys()) {
      const file = ancestorsOf(path).find((folder) => this.members.has(folder))
      if (file) throw damaged(this.#label, `${file} is both a folder and a file or link`)
    }
    return this
  }
}

/** macOS spells accents apart, while the texts that name the files do not. */
export function pathInside(name: string): string | undefined {
  const parts = name.split(/[/\\]/)
  const isOdd = name.length > MAX_PATH_LENGTH || parts.length > 2 * LIMITS.depth
  return isOdd || name.includes('\0') || parts.includes('..')
    ? undefined
    : resolveInside('', name.normalize())
}

function isLitter(name: string): boolean {
  return name === '__MACOSX' || ['litter', 'repository'].includes(carriedKind(name) ?? '')
}

export function requireWithinLimits(label: string, { count = 0, bytes = 0 }): void {
  if (count <= LIMITS.archiveEntries && bytes <= LIMITS.unpackedBytes) return
  throw new SatchelError(
    'limit',
    count > LIMITS.archiveEntries
      ? `${label} has more than the limit of ${LIMITS.archiveEntries.toLocaleString('en')} files and folders.`
      : `${label} unpacks to more than the limit of ${byteSize(LIMITS.unpackedBytes)}.`,
    'If you trust it, unpack it yourself and give the folder.',
  )
}

export function damaged(label: string, cause: string): SatchelError {
  return new SatchelError(
    'bad-source',
    `${label} is damaged or incomplete: ${cause.replace(/\.$/, '')}.`,
    'Download it again, or ask for a new copy.',
  )
}

export function membersFileSystem(members: Unpacked['members']): SourceFileSystem {
  const folders = new Map<string, Map<string, TreeNode>>()
  function add(path: string, node: TreeNode): void {
    const parent = parentOf(path)
    if (parent !== '' && !folders.has(parent)) add(parent, { type: 'folder' })
    folders.set(parent, (folders.get(parent) ?? new Map()).set(nameOf(path), node))
  }
  for (const [path, member] of members) add(path, nodeOf(path, member))
  return new SourceFileSystem((folder) => folders.get(folder) ?? new Map())
}

function nodeOf(path: string, member: Member): TreeNode {
  if (isMisnamed(path)) return { type: 'misnamed' }
  if (member.type === 'link') return member
  if (member.type === 'failed')
    return { type: 'file', size: 0, executable: false, read: () => Promise.reject(member.error) }
  const { data, executable } = member
  const stub = mayBeStub(data.length) ? stubTarget(nameOf(path), data) : undefined
  return { type: 'file', size: data.length, executable, stub, read: async () => data }
}
