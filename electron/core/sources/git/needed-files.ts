// Which files of a commit are worth their room in the cache.
import { LIMITS } from '../../base/limits.ts'
import { ancestorsOf, isWithin, joinPath, nameOf, parentOf } from '../../base/paths.ts'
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
  /** The folder of the plain copy that shows the item. Of several commits the first need's counts. */
  readonly copy?: string
  /** It is a submodule's, of which any file may be part of an item. */
  readonly isWhole?: boolean
}

/** For the rest of what a plan reads: loose Markdown, and the files of hooks and servers. */
const SPARE_BYTES = 4 * 1024 ** 2

/** The items' files that are at hand, and the licences above them. */
export async function filesOfItems(
  entries: readonly CommitEntry[],
  items: readonly ItemPlace[],
  reader: BlobReader,
): Promise<CommitEntry[]> {
  if (items.length === 0) return []
  const present = entries.filter((entry) => !isBlob(entry) || entry.size !== undefined)
  const { fileSystem } = await commitFileSystem('', present, {
    read: (id) => reader.read(id),
    fetch: async () => undefined,
    sizeOf: () => undefined,
  })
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
  const { essential = [], spare = [] } = Object.groupBy(present, (entry) => {
    if (entry.size <= MAX_STUB_BYTES || entry.mode === LINK) return 'essential'
    if (entry.path === '.gitmodules' || isManifestAbove(entry.path)) return 'essential'
    if (!isInScope(entry.path)) return 'unneeded'
    return describesSource(entry) ? 'essential' : 'spare'
  })
  const isDocument = ({ path }: CommitEntry): number => Number(/\.(md|json)$/i.test(path))
  let room = SPARE_BYTES
  const fitting = spare
    .toSorted((a, b) => isDocument(b) - isDocument(a) || a.size - b.size)
    .filter(({ size }) => size <= room && (room -= size) >= 0)
  return [...essential, ...fitting]
}
