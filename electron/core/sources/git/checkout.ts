// Plain copies, for people and scripts that follow `source_path`, and for licences and patches.
import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { readIfExists } from '../../base/files.ts'
import { contains } from '../../base/paths.ts'
import { EXECUTABLE_MODE, FILE_MODE } from '../../base/tree.ts'
import type { BlobReader } from './blob-reader.ts'
import { isBlob, type CommitEntry } from './commit-file-system.ts'
import { removeAll } from './leftovers.ts'
import { runGit } from './run.ts'

export const WHOLE_COPY_BYTES = 6 * 1024 ** 2
/** What the least of files takes on a disk. */
const BLOCK_BYTES = 4096

const SETTINGS = ['core.symlinks=false', 'core.fsmonitor=false', 'core.hooksPath=/dev/null']

/** Overrides a repository's own attributes, so that a checkout starts no filter program. */
export const INERT_ATTRIBUTES = '* -filter -text -ident -working-tree-encoding\n'

/** Whether all of a commit is at hand, and is little. */
export function isCopiedWhole(entries: readonly CommitEntry[]): boolean {
  const sizes = entries.filter(isBlob).map(({ size = Infinity }) => Math.max(size, BLOCK_BYTES))
  return sizes.reduce((sum, size) => sum + size, 0) <= WHOLE_COPY_BYTES
}

/** What a copy was last completed from: a commit, or else a name for a part of one. */
export function copiedFrom(folder: string): string | undefined {
  return readIfExists(`${folder}.commit`)?.toString()
}

export async function checkOut(repository: string, commit: string, folder: string): Promise<void> {
  const marker = `${folder}.commit`
  if (copiedFrom(folder) === commit) return
  // Without an index, git would leave the files of an earlier version.
  if (!existsSync(`${folder}.index`)) removeAll(folder)
  mkdirSync(folder, { recursive: true })
  // A copy that is cut short matches no commit.
  for (const file of [marker, `${folder}.index.lock`]) rmSync(file, { force: true })
  const args = [
    ...SETTINGS.flatMap((setting) => ['-c', setting]),
    'read-tree',
    '-u',
    '--reset',
    commit,
  ]
  await runGit(repository, args, {
    env: { GIT_WORK_TREE: folder, GIT_INDEX_FILE: `${folder}.index` },
  })
  writeFileSync(marker, commit)
}

/** Makes the copy hold just these files. A link becomes a text file, as in a whole copy. */
export async function copyPart(
  folder: string,
  name: string,
  files: readonly CommitEntry[],
  blobs: BlobReader,
): Promise<void> {
  for (const old of [`${folder}.commit`, `${folder}.index`, folder]) removeAll(old)
  mkdirSync(folder)
  for (const file of files) {
    const target = path.join(folder, file.path)
    if (!contains(folder, target)) continue
    mkdirSync(path.dirname(target), { recursive: true })
    const mode = file.mode === '100755' ? EXECUTABLE_MODE : FILE_MODE
    writeFileSync(target, await blobs.read(file.id), { mode })
  }
  writeFileSync(`${folder}.commit`, name)
}
