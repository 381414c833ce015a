// Takes carried files from a skill's old folder to its new one, or sets them aside.
import { isUtf8 } from 'node:buffer'
import { chmodSync, mkdirSync, readdirSync } from 'node:fs'
import path from 'node:path'
import { carriedKind } from '../base/carried.ts'
import { flushFolder } from '../base/flush.ts'
import { inside, isPresent, madeWritable, moveEntry, PERMISSION_BITS } from '../base/folders.ts'
import { giveTo, makeFolder, ownerFor } from '../base/owner.ts'
import { ancestorsOf, statsAt, joinPath, nameOf, nativePath } from '../base/paths.ts'
import type { Patience } from '../base/patience.ts'
import { hasContent, type Tree } from '../base/tree.ts'
import type { Home } from '../hermes/home.ts'
import type { Operation } from './records.ts'

/** An entry of a skill's folder. Its name need not be UTF-8. */
export interface Extra {
  readonly folder: string
  readonly name: Buffer
}

export function setAsideRoot(home: Home): string {
  return path.join(home.satchel, 'set-aside')
}

/** Where an operation puts what it takes out of one skill and does not version. */
export function setAsideFolder(
  home: Home,
  { id, at }: Pick<Operation, 'id' | 'at'>,
  key: string,
): string {
  return path.join(setAsideRoot(home), `${at.slice(0, 10)}-${id}`, key.replaceAll(':', ''))
}

/** The outermost entries of a folder that `tree` has no content for. */
export function extrasIn(location: string, tree: Tree): Extra[] {
  const files = new Set(tree.filter(hasContent).map((file) => file.path))
  const folders = new Set(tree.flatMap((entry) => ancestorsOf(entry.path)))

  function visit(folder: string): Extra[] {
    return readdirSync(nativePath(location, folder), 'buffer').flatMap((name) => {
      if (!isUtf8(name)) return [{ folder, name }]
      const relative = joinPath(folder, name.toString())
      if (files.has(relative)) return []
      const isKnown =
        folders.has(relative) && statsAt(nativePath(location, relative))?.isDirectory()
      return isKnown ? visit(relative) : [{ folder, name }]
    })
  }

  return statsAt(location)?.isDirectory() ? visit('') : []
}

/**
 * Moves each to the same place in `to`, and gives those whose place is taken. `mayMerge` is for a
 * folder of Satchel's own, where only an interrupted move of the same entry can be in the way.
 */
export function moveExtras(
  extras: readonly Extra[],
  from: string,
  to: string,
  patience: Patience,
  { mayMerge = false } = {},
): Extra[] {
  const [left, errors]: [Extra[], unknown[]] = [[], []]
  const filled = new Set<string>()

  function moveOne({ folder, name }: Extra): void {
    const [source, target] = [nativePath(from, folder), nativePath(to, folder)]
    const [own, other] = [statsAt(inside(source, name)), statsAt(inside(target, name))]
    const kind = carriedKind(name.toString())
    try {
      if (!makeWay(from, to, folder)) left.push({ folder, name })
      else if (!other || mayMerge) {
        moveEntry(source, name, target, patience)
        filled.add(target)
      } else if (own?.isDirectory() && other.isDirectory() && isUtf8(name) && !kind) {
        // Upstream has begun a folder of the same name, and only what clashes has to go.
        const shared = joinPath(folder, name.toString())
        for (const child of readdirSync(nativePath(from, shared), 'buffer'))
          moveOne({ folder: shared, name: child })
      } else left.push({ folder, name })
    } catch (error) {
      // A cache is made again. Anything else is still tried, so that one entry holds back no other.
      if (kind !== 'litter' || !own?.isDirectory()) errors.push(error)
    }
  }

  for (const extra of extras) moveOne(extra)
  // They are stored nowhere else, and their old folder is about to be deleted.
  for (const folder of filled) flushFolder(folder)
  if (errors.length > 0) throw errors[0]
  return left
}

/** Makes `folder` in `to` as it is in `from`. False if a file or link lies on the way. */
function makeWay(from: string, to: string, folder: string): boolean {
  if (!isPresent(to)) makeFolder(to, 0o700)
  for (const step of ancestorsOf(joinPath(folder, 'file')).toReversed()) {
    const target = nativePath(to, step)
    const existing = statsAt(target)
    if (existing?.isDirectory() === false) return false
    if (existing) continue
    using _ = madeWritable(path.dirname(target))
    mkdirSync(target)
    giveTo(ownerFor(path.dirname(target)), target)
    chmodSync(target, (statsAt(nativePath(from, step))?.mode ?? 0o700) & PERMISSION_BITS)
  }
  return true
}

export function extraAt(relative: string): Extra {
  return { folder: ancestorsOf(relative)[0] ?? '', name: Buffer.from(nameOf(relative)) }
}
