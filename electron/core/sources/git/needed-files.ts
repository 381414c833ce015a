// Which files of a commit are worth their room in the cache.
import { LIMITS } from '../../base/limits.ts'
import { ancestorsOf, isWithin, joinPath, nameOf, parentOf } from '../../base/paths.ts'
import { SKILL_FILE } from '../../hermes/rules.ts'
import type { SourceFileSystem } from '../file-system.ts'
import { filesBelow } from '../left-behind.ts'
import { MAX_STUB_BYTES } from '../link-stub.ts'
import type { BlobReader } from './blob-reader.ts'
import {
  commitFileSystem,
  describesSource,
  isBlob,
  isLicence,
  LINK,
  type CommitEntry,
} from './commit-file-system.ts'

/** An item that is installed, or waits. */
export interface ItemPlace {
  readonly path: string
  /** What it has of its own folder, from there. */
  readonly files: readonly string[]
  /** What it has of its plugin, from the plugin's root. */
  readonly copies: readonly string[]
}

/** One reason to keep a commit. */
export interface Need {
  /** Its id or the start of that, or a ref of the cache. */
  readonly commit: string
  /** A folder whose manifests and items are read. */
  readonly scope?: string
  readonly item?: ItemPlace
  /** For each set of hooks and each server, the files that it can run, from its plugin's root. */
  readonly programs?: readonly (readonly string[])[]
  /** The folder of the plain copy that shows the item. Of several commits the first need's counts. */
  readonly copy?: string
  /** It is a submodule's, of which any file may be part of an item. */
  readonly isWhole?: boolean
}

/** For the rest of what a plan reads, such as loose Markdown. */
const SPARE_BYTES = 4 * 1024 ** 2
/** A larger file is worth that room only as a document, or as part of a skill. */
const SMALL_BYTES = 64 * 1024

/** The items' files that are at hand, and the licences above them. */
export async function filesOfItems(
  entries: readonly CommitEntry[],
  items: readonly ItemPlace[],
  reader: BlobReader,
): Promise<CommitEntry[]> {
  if (items.length === 0) return []
  const { present, fileSystem } = await atHand(entries, reader)
  const above = new Set(items.flatMap(({ path }) => ancestorsOf(path)))
  const places = items.flatMap(({ path, files, copies }) => [
    // A skill at the root may have only a little of its repository.
    ...(path === '' ? files : [path.replace(/(?<=\.(?:md|json))#[^/]*$/, '')]),
    ...[path, ...ancestorsOf(path)].flatMap((folder) => copies.map((one) => joinPath(folder, one))),
  ])
  const paths = new Set([
    ...places,
    ...[...new Set(places)].flatMap((one) => filesBelow(fileSystem, one).map(({ path }) => path)),
  ])
  return present.filter(
    (entry) =>
      (entry.size ?? Infinity) <= LIMITS.fileBytes &&
      (paths.has(entry.path) || (above.has(parentOf(entry.path)) && isLicence(entry))),
  )
}

/** No record says where a plugin's root is, so it is the folder that has the most of the files. */
export async function filesOfPrograms(
  entries: readonly CommitEntry[],
  programs: readonly (readonly string[])[],
  reader: BlobReader,
): Promise<CommitEntry[]> {
  if (programs.length === 0) return []
  const { present, fileSystem } = await atHand(entries, reader)
  const paths = new Set(
    programs.flatMap((files) => {
      const top = files[0]?.split('/')[0]
      const found = present
        .filter(({ path }) => nameOf(path) === top)
        .map(({ path }) =>
          files.flatMap((file) => filesBelow(fileSystem, joinPath(parentOf(path), file))),
        )
      const most = found.reduce((size, { length }) => Math.max(size, length), 0)
      return found.flatMap((some) => (some.length === most ? some.map(({ path }) => path) : []))
    }),
  )
  return present.filter(({ path }) => paths.has(path))
}

async function atHand(
  entries: readonly CommitEntry[],
  reader: BlobReader,
): Promise<{ present: CommitEntry[]; fileSystem: SourceFileSystem }> {
  const present = entries.filter((entry) => !isBlob(entry) || entry.size !== undefined)
  const { fileSystem } = await commitFileSystem('', present, {
    read: (id) => reader.read(id),
    fetch: async () => undefined,
    sizeOf: () => undefined,
  })
  return { present, fileSystem }
}

export function isDocument({ path }: CommitEntry): boolean {
  return /\.(md|json)$/i.test(path)
}

/** What opening the commit takes, and planning with the folders in `scope`, without the network. */
export function filesToPlanWith(
  entries: readonly CommitEntry[],
  scope: readonly string[],
): CommitEntry[] {
  const present = entries.flatMap(({ size, ...entry }) =>
    size === undefined || size > LIMITS.fileBytes ? [] : { ...entry, size },
  )
  const folders = new Set(scope)
  const isInScope = (path: string): boolean => ancestorsOf(path).some((one) => folders.has(one))
  const isManifestAbove = (path: string): boolean =>
    nameOf(parentOf(path)) === '.claude-plugin' &&
    scope.some((folder) => isWithin(folder, parentOf(parentOf(path))))
  const skills = new Set(
    entries.filter(({ path }) => path.endsWith(`/${SKILL_FILE}`)).map(({ path }) => parentOf(path)),
  )
  const { essential = [], spare = [] } = Object.groupBy(present, (entry) => {
    if (entry.size <= MAX_STUB_BYTES || entry.mode === LINK) return 'essential'
    if (entry.path === '.gitmodules' || isManifestAbove(entry.path)) return 'essential'
    if (!isInScope(entry.path)) return 'unneeded'
    if (describesSource(entry)) return 'essential'
    const isOfSkill = ancestorsOf(entry.path).some((folder) => skills.has(folder))
    return entry.size <= SMALL_BYTES || isDocument(entry) || isOfSkill ? 'spare' : 'unneeded'
  })
  let room = SPARE_BYTES
  const fitting = spare
    .toSorted((a, b) => Number(isDocument(b)) - Number(isDocument(a)) || a.size - b.size)
    .filter(({ size }) => size <= room && (room -= size) >= 0)
  return [...essential, ...fitting]
}
