import { LICENCE_NAME, ancestorsOf, nameOf, parentOf } from '../../base/paths.ts'
import { isMisnamed, SourceFileSystem, type TreeNode } from '../file-system.ts'
import { CHEAP_BYTES } from '../left-behind.ts'
import { mayBeStub, stubTarget } from '../link-stub.ts'
import type { Blobs } from './blobs.ts'
import { hasNote, IS_LARGE, IS_SHALLOW, TRIMMED } from './notes.ts'
import { runGit } from './run.ts'

const LISTING_LINE = /^(\d+) \w+ (\w+) *(\S*)\t([^]*)$/
const MAX_LINK_BYTES = 4096

export const [FOLDER, SUBMODULE, LINK] = ['040000', '160000', '120000']

/** What a look at a source is sure to read: manifests, and the files that define items. */
const DESCRIPTION =
  /(?:^|\/)(?:SKILL\.md|\.claude-plugin\/[^/]+\.json|hooks\/hooks\.json|\.mcp\.json|\.gitmodules|(?:agents|commands)\/.+\.md|skills\/[^/]+\.md)$/
/** Up to so many of those come along with the first file that is asked for. */
const MOST_COMPANIONS = 400

export interface CommitEntry {
  readonly mode: string
  readonly id: string
  readonly path: string
  /** Only of a blob that is in the cache. */
  readonly size?: number
}

export interface CommitFiles {
  readonly fileSystem: SourceFileSystem
  readonly hasSubmodules: boolean
}

export function isBlob({ mode }: CommitEntry): boolean {
  return mode !== FOLDER && mode !== SUBMODULE
}

export function describesSource({ path }: CommitEntry): boolean {
  return DESCRIPTION.test(path)
}

export function isLicence({ path }: CommitEntry): boolean {
  return LICENCE_NAME.test(nameOf(path))
}

/** The cache's config names no remote, so git cannot go and fetch a blob to learn its size. */
export async function listCommit(repository: string, commit: string): Promise<CommitEntry[]> {
  // git looks through all its packs again for each blob that it misses.
  const lacksMany = [IS_LARGE, TRIMMED].some((note) => hasNote(repository, note))
  const sizes =
    lacksMany && hasNote(repository, IS_SHALLOW) ? await allSizes(repository) : undefined
  const listing = await runGit(repository, [
    'ls-tree',
    '-r',
    '-t',
    ...(sizes ? [] : ['-l']),
    '-z',
    commit,
  ])
  return listing.split('\0').flatMap((line) => {
    const [, mode = '', id = '', size = '', path] = LISTING_LINE.exec(line) ?? []
    if (path === undefined) return []
    return { mode, id, path, size: /^\d/.test(size) ? Number(size) : sizes?.get(id) }
  })
}

async function allSizes(repository: string): Promise<Map<string, number>> {
  const listing = await runGit(repository, ['cat-file', '--batch-all-objects', '--batch-check'])
  return new Map(
    listing.matchAll(/^(\w+) blob (\d+)$/gm).map(([, id = '', size]) => [id, Number(size)]),
  )
}

/** A commit as a source, read straight from git's objects: no filter or hook gets to run. */
export async function commitFileSystem(
  commit: string,
  entries: readonly CommitEntry[],
  blobs: Pick<Blobs, 'read' | 'fetch' | 'sizeOf'>,
): Promise<CommitFiles> {
  const folders = new Map<string, Map<string, TreeNode>>()
  const links: Promise<void>[] = []
  const absent = entries.filter((entry) => isBlob(entry) && entry.size === undefined)
  let companions = absent.filter(describesSource)
  if (companions.length > MOST_COMPANIONS) companions = []
  let first: Promise<unknown> | undefined

  const licences = Map.groupBy(absent.filter(isLicence), ({ path }) => parentOf(path))

  const fetchAll = (ids: readonly string[], room?: number): Promise<unknown> =>
    Promise.all(ids.map((id) => blobs.fetch(id, commit, room)))

  /** With the licences above it, which an export takes from the plain copy. */
  async function fetch(id: string, path: string, room?: number): Promise<void> {
    const above = ancestorsOf(path).flatMap((folder) => licences.get(folder) ?? [])
    const ids = [id, ...above.map((entry) => entry.id)]
    // The companions may be large, so the download that has them is one that can be given up.
    if (companions.length > 0) {
      const limit = Math.min(room ?? Infinity, CHEAP_BYTES)
      first ??= fetchAll(
        companions.map((entry) => entry.id),
        limit,
      ).finally(() => (companions = []))
      await Promise.all([first, fetchAll(ids, limit)])
    }
    await fetchAll(ids, room)
  }

  function add(path: string, node: TreeNode): void {
    const siblings = folders.get(parentOf(path)) ?? new Map<string, TreeNode>()
    folders.set(parentOf(path), siblings.set(nameOf(path), node))
  }

  // Paths are resolved without waiting, so every link has to be here.
  await Promise.all(
    absent.filter(({ mode }) => mode === LINK).map(({ id, path }) => fetch(id, path)),
  )
  for (const { mode, id, path, size = blobs.sizeOf(id) } of entries) {
    if (/(^|\/)(\.\.?|\.git)(\/|$)/i.test(path)) continue
    const read = (): Promise<Buffer> => blobs.read(id, commit)
    const executable = mode === '100755'
    if (mode === FOLDER) add(path, { type: 'folder' })
    else if (isMisnamed(path)) add(path, { type: 'misnamed' })
    else if (mode === SUBMODULE) add(path, { type: 'submodule', commit: id })
    else if (size === undefined) {
      const remote = {
        knownSize: () => blobs.sizeOf(id),
        fetch: (room?: number) => fetch(id, path, room),
      }
      add(path, { type: 'left-behind', executable, version: id, read, ...remote })
    } else if (mode === LINK && size <= MAX_LINK_BYTES) {
      links.push(read().then((target) => add(path, { type: 'link', target: target.toString() })))
    } else {
      const file = { type: 'file', size, executable, version: id, read } as const
      add(path, file)
      if (!mayBeStub(size)) continue
      const keep = (data: Buffer): void =>
        add(path, { ...file, stub: stubTarget(nameOf(path), data), read: async () => data })
      links.push(read().then(keep))
    }
  }
  await Promise.all(links)
  return {
    fileSystem: new SourceFileSystem((folder) => folders.get(folder) ?? new Map(), {
      isPartial: absent.length > 0,
    }),
    hasSubmodules: entries.some(({ mode }) => mode === SUBMODULE),
  }
}
