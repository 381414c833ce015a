// What a skill looked like when it was installed, for one that Satchel did not install itself.
import path from 'node:path'
import { SKILL_FILE } from '../hermes/rules.ts'
import { isConfined } from '../paths.ts'
import type { ItemRecord } from '../store/records.ts'
import { fileIn, isLitter, readTree, type Tree, type TreeFile } from '../store/tree.ts'
import { cloneFolders } from './old-clones.ts'
import type { Workbench } from './workbench.ts'

/** `upstream` holds today's versions of the item. Null if nothing can vouch for a base. */
export function findBase(
  bench: Workbench,
  record: ItemRecord,
  live: Tree,
  upstream: readonly Tree[],
): Tree | null {
  if (record.base) return record.base
  const clone = treeInOldClone(bench, record)
  if (clone) return clone

  // The manifest vouches for SKILL.md alone; any other file must be found upstream.
  const isKnown = (file: TreeFile): boolean =>
    file.path === SKILL_FILE
      ? file.hash === record.originHash
      : upstream.some((tree) => fileIn(tree, file.path)?.hash === file.hash)
  const files = live.filter((file) => !isLitter(file.path))
  return fileIn(files, SKILL_FILE) && files.every(isKnown) ? files : null
}

function treeInOldClone(bench: Workbench, record: ItemRecord): Tree | undefined {
  if (!record.fromHermetic || record.kind !== 'skill' || !isConfined(record.upstream.path))
    return undefined
  return cloneFolders(bench.home, record.entry)
    .map((clone) => readTree(path.join(clone, record.upstream.path), bench.keep) ?? [])
    .find((tree) => fileIn(tree, SKILL_FILE)?.hash === record.originHash)
}
