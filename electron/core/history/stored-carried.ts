// Journal format 1 versioned carried files. History shows and rewinds none of them, gives them back
// where they are gone, and lets `prune` free them.
import { isPresent } from '../base/folders.ts'
import { LIMITS } from '../limits.ts'
import { nativePath } from '../paths.ts'
import { carriedRootsIn, withContentBases, type CarriedKind } from '../store/carried.ts'
import type { Objects } from '../store/objects.ts'
import type { Operation, SkillState } from '../store/records.ts'
import { hasContent, sortTree, type Tree, type TreeFile } from '../store/tree.ts'

export interface StoredCarried {
  readonly file: TreeFile
  readonly root: string
  readonly kind: CarriedKind | 'large'
}

type SizeOf = (hash: string) => number | undefined

export function splitTree(tree: Tree, sizeOf: SizeOf): [content: Tree, carried: StoredCarried[]] {
  const rootOf = carriedRootsIn(tree)
  const [content, carried]: [TreeFile[], StoredCarried[]] = [[], []]
  for (const file of tree) {
    const root = rootOf(file.path)
    if (root) carried.push({ file, root: root.path, kind: root.kind })
    else if ((sizeOf(file.hash) ?? 0) <= LIMITS.fileBytes) content.push(file)
    else carried.push({ file, root: file.path, kind: 'large' })
  }
  return [content, carried]
}

export function withoutStoredCarried(operation: Operation, objects: Objects): Operation {
  // An operation with a staging folder of its own is of a later format, and has no large file.
  const sizeOf: SizeOf = (hash) => (operation.staging ? 0 : objects.sizeOf(hash))
  const versioned = ({ key, tree, record }: SkillState): SkillState => ({
    key,
    tree: tree && splitTree(tree, sizeOf)[0],
    record: record && withContentBases(record),
  })
  const skills = operation.skills.map(({ before, after }) => ({
    before: versioned(before),
    after: versioned(after),
  }))
  return { ...operation, skills }
}

/** `tree`, with each carried folder or file of `recorded` that is stored whole and is not in `live`. */
export function withLostCarried(tree: Tree, recorded: Tree, live: string, objects: Objects): Tree {
  const [, carried] = splitTree(recorded, (hash) => objects.sizeOf(hash))
  const lost = [...Map.groupBy(carried, ({ root }) => root)].flatMap(([root, group]) => {
    const files = group.filter(({ kind }) => kind !== 'litter').map(({ file }) => file)
    const isBlocked = isPresent(nativePath(live, root)) || tree.some(({ path }) => path === root)
    return isBlocked || files.some((file) => hasContent(file) && !objects.has(file.hash))
      ? []
      : files
  })
  return lost.length > 0 ? sortTree([...tree, ...lost]) : tree
}
