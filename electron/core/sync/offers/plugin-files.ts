// The files of a plugin that its hooks or servers can run.
import { WHY_NOT_CONTENT } from '../../base/carried.ts'
import { SatchelError } from '../../base/errors.ts'
import { LIMITS } from '../../base/limits.ts'
import { parentOf } from '../../base/paths.ts'
import type { Plugin } from '../../sources/items.ts'
import { fetchLfsFile, lfsPointer } from '../../sources/lfs.ts'
import { lookInto, missingSubmodule, originOf, type Gaps } from '../../sources/submodules.ts'
import type { FolderFile } from '../../store/folder-changes.ts'
import { requireWritable, WHY_LEFT_OUT } from '../translate/item-files.ts'
import { withUnixLineEnds } from '../translate/line-ends.ts'
import { listSource } from '../translate/source-listing.ts'

export interface PluginFiles {
  /** From the plugin's root. */
  readonly files: readonly FolderFile[]
  readonly notes: readonly string[]
  /** Some lie in a submodule. */
  readonly isMixed: boolean
}

export const NO_FILES: PluginFiles = { files: [], notes: [], isMixed: false }

/** Throws if a part cannot be fetched, since what is allowed has to be whole. */
export async function readPluginFiles(
  { snapshot, root }: Plugin,
  isWanted: (path: string) => boolean,
): Promise<PluginFiles> {
  const gaps: Gaps = new Map()
  // Packages that the author has committed are part of the program.
  const look = () =>
    listSource(snapshot.fileSystem, { from: root, path: '' }, isWanted, undefined, {
      keepsPackages: snapshot.commit !== null || snapshot.download !== undefined,
    })
  const { listed } = await lookInto(snapshot, look, gaps)
  for (const gap of gaps) throw missingSubmodule(...gap)

  const notes: string[] = []
  const found = listed.flatMap(({ path, from, node, carried }) => {
    if (carried === 'litter' || carried === 'repository') return []
    if (carried) notes.push(`${path} was left out: ${WHY_NOT_CONTENT[carried]}.`)
    else if (node.type === 'file') return { path, from, node }
    else if (node.type !== 'submodule')
      notes.push(`${path} was left out: ${WHY_LEFT_OUT[node.type]}.`)
    return []
  })
  requireWritable(found.map(({ path }) => path))
  let room = LIMITS.itemBytes - found.reduce((sum, { node }) => sum + node.size, 0)
  const files = await Promise.all(
    found.map(async ({ path, from, node }): Promise<FolderFile[]> => {
      const [data, isExecutable] = [await node.read(), node.executable]
      const pointer = lfsPointer(data)
      const mended = withUnixLineEnds(path, data)
      if (mended) notes.push(`${path} got Unix line ends, without which it cannot start.`)
      if (!pointer) return [{ path, data: mended ?? data, isExecutable }]
      const allowed = Math.min(room, LIMITS.fileBytes)
      if (pointer.size <= allowed) room -= pointer.size
      try {
        return [{ path, data: await fetchLfsFile(snapshot, from, pointer, allowed), isExecutable }]
      } catch (error) {
        if (!(error instanceof SatchelError) || pointer.size <= allowed) throw error
        notes.push(error.message)
        return []
      }
    }),
  )
  const own = originOf(snapshot, root)
  const isMixed =
    own !== snapshot ||
    found.some(({ from }) => [from, parentOf(from)].some((one) => originOf(snapshot, one) !== own))
  return { files: files.flat(), notes: notes.toSorted(), isMixed }
}
