// Journal format 1 versioned carried files, and recorded upstream's litter in bases without review.
// Its records stay as they are, and are read through these.
import {
  carriedKind,
  ENVIRONMENT_MARKERS,
  hasCarriedPart,
  type CarriedKind,
} from '../base/carried.ts'
import { LIMITS } from '../base/limits.ts'
import { ancestorsOf, nameOf, parentOf } from '../base/paths.ts'
import { sortTree, type Tree, type TreeFile } from '../base/tree.ts'
import type { ItemRecord, Operation } from './records.ts'

/** One carried file or folder, as a tree lists it. */
export interface StoredCarried {
  readonly root: string
  readonly kind: CarriedKind | 'large'
  readonly files: TreeFile[]
}

type SizeOf = (hash: string) => number | undefined

/** For an operation of Satchel's own. What it only saw has no sign of its format. */
export function isFormat1({ staging }: Pick<Operation, 'staging'>): boolean {
  return staging === undefined
}

/** Without `sizeOf`, a file past the limit passes for content. */
export function splitTree(tree: Tree, sizeOf?: SizeOf): [content: Tree, carried: StoredCarried[]] {
  const isLarge = ({ hash }: TreeFile): boolean => (sizeOf?.(hash) ?? 0) > LIMITS.fileBytes
  if (!tree.some((file) => hasCarriedPart(file.path) || isLarge(file))) return [tree, []]
  const environments = new Set(
    tree
      .flatMap(({ path }) => [path, ...ancestorsOf(path)])
      .filter((path) => ENVIRONMENT_MARKERS.has(nameOf(path)) && parentOf(path) !== '')
      .map(parentOf),
  )
  const kindOf = (path: string): CarriedKind | undefined =>
    environments.has(path) ? 'packages' : carriedKind(nameOf(path))
  const [content, carried] = [[] as TreeFile[], new Map<string, StoredCarried>()]
  for (const file of tree) {
    const named = [file.path, ...ancestorsOf(file.path)].findLast(kindOf)
    const root = named ?? (isLarge(file) ? file.path : undefined)
    if (root === undefined) content.push(file)
    else if (carried.has(root)) carried.get(root)?.files.push(file)
    else carried.set(root, { root, kind: kindOf(root) ?? 'large', files: [file] })
  }
  return [carried.size > 0 ? content : tree, [...carried.values()]]
}

/** The very same tree, unless it lists carried files. */
export function withoutCarried(tree: Tree): Tree {
  return splitTree(tree)[0]
}

export function withContentBases<T extends ItemRecord>(record: T): T {
  const base = record.base && withoutCarried(record.base)
  const pending = record.pending && withContentBases(record.pending)
  if (base === record.base && pending === record.pending) return record
  return { ...record, base, ...(pending && { pending }) }
}

/** An interrupted operation as it is finished: what the skill carries is moved, not written again. */
export function forResuming(operation: Operation, sizeOf: SizeOf): Operation {
  if (!isFormat1(operation)) return operation
  const skills = operation.skills.map(({ before, after }) => {
    const [[old, had], [latest, gets]] = [
      splitTree(before.tree ?? [], sizeOf),
      splitTree(after.tree ?? [], sizeOf),
    ]
    // Such as those that an undo brings back.
    const returning = gets.filter(({ root }) => !had.some((one) => one.root === root))
    const tree = sortTree([...latest, ...returning.flatMap(({ files }) => files)])
    return {
      before: { ...before, tree: before.tree && old },
      after: { ...after, tree: after.tree && tree },
    }
  })
  return { ...operation, skills }
}
