// Tells a copy that is still as Satchel wrote it from one that is someone's work.
import path from 'node:path'
import { sha256 } from '../base/hash.ts'
import { toSlashes } from '../base/paths.ts'
import { FILE_MODE, filesOf, hasSameMode, type Tree, type TreeFile } from '../base/tree.ts'
import type { Home } from '../hermes/home.ts'
import { readDatabase } from './database.ts'

/** The first word of such an operation's title, in every release. */
export const SEND = 'Send'

export function receiptDigest(tree: Tree | null): string {
  const isExecutable = (file: TreeFile): boolean => !hasSameMode(file, { ...file, mode: FILE_MODE })
  const files = filesOf(tree ?? [])
  return sha256(JSON.stringify(files.map((file) => [file.path, file.hash, isExecutable(file)])))
}

/**
 * By name, the digests of all that was ever sent to `folder`, since an undo brings an older one
 * back. History knows them, so the other harness's folder gets no file of Satchel's.
 */
export function sentCopies(home: Home, folder: string): Map<string, string[]> {
  const isThere = (key: string): boolean => path.posix.dirname(key) === toSlashes(folder)
  const copies = readDatabase(home, (database) => {
    const touching = database.touches().filter(({ after }) => isThere(after))
    return [...new Set(touching.map(({ operation }) => operation))].flatMap((id) => {
      const operation = database.operation(id)
      return operation?.title.startsWith(`${SEND} `)
        ? operation.skills.map(({ after }) => after)
        : []
    })
  })
  const byName = Map.groupBy(copies, ({ key }) => path.posix.basename(key))
  return new Map(
    [...byName].map(([name, own]) => [name, own.map(({ tree }) => receiptDigest(tree))]),
  )
}
