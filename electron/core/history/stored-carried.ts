// The carried files that journal format 1 stored. History shows and rewinds none of them, gives them
// back where they are gone, and lets `prune` free them.
import { createHash } from 'node:crypto'
import { closeSync, openSync, readlinkSync, readSync } from 'node:fs'
import { attempt } from '../base/errors.ts'
import { isPresent } from '../base/folders.ts'
import { sha256 } from '../base/hash.ts'
import { statsAt, nativePath } from '../base/paths.ts'
import { hasContent, sortTree, type Tree } from '../base/tree.ts'
import { isFormat1, splitTree, withContentBases, type StoredCarried } from '../store/format-1.ts'
import type { Objects } from '../store/objects.ts'
import type { Operation, SkillState } from '../store/records.ts'

export function withoutStoredCarried(operation: Operation, objects: Objects): Operation {
  const sizeOf = isFormat1(operation) ? (hash: string) => objects.sizeOf(hash) : undefined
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
  const lost = splitTree(recorded, (hash) => objects.sizeOf(hash))[1].filter(
    ({ root, kind, files }) =>
      kind !== 'litter' &&
      !isPresent(nativePath(live, root)) &&
      !tree.some(({ path }) => path === root) &&
      files.filter(hasContent).every(({ hash }) => objects.has(hash)),
  )
  return lost.length > 0 ? sortTree([...tree, ...lost.flatMap(({ files }) => files)]) : tree
}

/** Tells the stored copies that nobody would miss. Each live file is read once at most. */
export class LiveCopies {
  readonly #hashes = new Map<string, string | undefined>()

  /** Packages need only be installed there still, in whichever version. */
  has(skill: string, { root, kind, files }: StoredCarried): boolean {
    if (kind === 'litter') return true
    if (kind === 'packages') return isPresent(nativePath(skill, root))
    return files
      .filter(hasContent)
      .every(({ path, hash }) => this.#hashOf(nativePath(skill, path)) === hash)
  }

  #hashOf(file: string): string | undefined {
    if (!this.#hashes.has(file))
      this.#hashes.set(
        file,
        attempt(() => hashInPieces(file)),
      )
    return this.#hashes.get(file)
  }
}

function hashInPieces(file: string): string | undefined {
  const stats = statsAt(file)
  if (stats?.isSymbolicLink()) return sha256(readlinkSync(file, 'buffer'))
  if (!stats?.isFile()) return undefined
  const [digest, piece] = [createHash('sha256'), Buffer.allocUnsafe(65_536)]
  const descriptor = openSync(file, 'r')
  try {
    for (let size; (size = readSync(descriptor, piece)) > 0;) digest.update(piece.subarray(0, size))
    return digest.digest('hex')
  } finally {
    closeSync(descriptor)
  }
}
