import { nameOf, parentOf } from '../../base/paths.ts'
import { isMisnamed, SourceFileSystem, type TreeNode } from '../file-system.ts'
import type { BlobReader } from './blob-reader.ts'
import { runGit } from './run.ts'

const LISTING_LINE = /^(\d+) \w+ (\w+) +(\S+)\t([^]*)$/
const MAX_LINK_BYTES = 4096

/** A commit as a source, read straight from git's objects: no filter or hook gets to run. */
export async function commitFileSystem(
  repository: string,
  commit: string,
  blobs: BlobReader,
): Promise<SourceFileSystem> {
  const listing = await runGit(repository, ['ls-tree', '-r', '-t', '-l', '-z', commit])
  const folders = new Map<string, Map<string, TreeNode>>()
  const links: Promise<void>[] = []

  function add(path: string, node: TreeNode): void {
    const siblings = folders.get(parentOf(path)) ?? new Map<string, TreeNode>()
    folders.set(parentOf(path), siblings.set(nameOf(path), node))
  }

  for (const line of listing.split('\0')) {
    const [, mode, id = '', size, path] = LISTING_LINE.exec(line) ?? []
    if (path === undefined || /(^|\/)(\.\.?|\.git)(\/|$)/i.test(path)) continue
    const read = (): Promise<Buffer> => blobs.read(id)
    if (mode === '040000') add(path, { type: 'folder' })
    else if (isMisnamed(path)) add(path, { type: 'misnamed' })
    else if (mode === '160000') add(path, { type: 'submodule' })
    else if (mode === '120000' && Number(size) <= MAX_LINK_BYTES) {
      links.push(read().then((target) => add(path, { type: 'link', target: target.toString() })))
    } else
      add(path, {
        type: 'file',
        size: Number(size),
        executable: mode === '100755',
        version: id,
        read,
      })
  }
  await Promise.all(links)
  return new SourceFileSystem((folder) => folders.get(folder) ?? new Map())
}
