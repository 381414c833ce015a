import { hasCarriedPart } from '../base/carried.ts'
import { LIMITS } from '../base/limits.ts'
import { isWithin, joinPath } from '../base/paths.ts'
import type { Task } from '../base/task.ts'
import type { Snapshot } from '../sources/fetcher.ts'
import { lookInto } from '../sources/submodules.ts'
import type { FolderFile } from '../store/folder-changes.ts'

/** The files in these folders of a source, one at a time. A link counts as what it leads to. */
export async function* sourceFiles(
  snapshot: Snapshot,
  task: Task,
  folders: readonly string[],
): AsyncGenerator<FolderFile> {
  async function* visit(folder: string, above: readonly string[]): AsyncGenerator<FolderFile> {
    for (const [name, node] of await lookInto(snapshot, () =>
      snapshot.fileSystem.children(folder),
    )) {
      task.signal?.throwIfAborted()
      const path = joinPath(folder, name)
      const isWanted = folders.some((one) => isWithin(path, one) || isWithin(one, path))
      if (!isWanted || hasCarriedPart(path)) continue
      if (node.type === 'file' && node.size <= LIMITS.fileBytes)
        yield { path, data: await node.read(), isExecutable: node.executable }
      else if (node.type === 'folder' && !above.includes(node.path) && above.length < LIMITS.depth)
        yield* visit(path, [...above, node.path])
    }
  }
  yield* visit('', [''])
}
