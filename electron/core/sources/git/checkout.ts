import { mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { readIfExists } from '../../base/files.ts'
import { runGit } from './run.ts'

const SETTINGS = ['core.symlinks=false', 'core.fsmonitor=false', 'core.hooksPath=/dev/null']

/** Overrides a repository's own attributes, so that a checkout starts no filter program. */
export const INERT_ATTRIBUTES = '* -filter -text -ident -working-tree-encoding\n'

/** Writes a plain copy for people and scripts that follow `source_path`. Satchel never reads it. */
export async function checkOut(repository: string, commit: string, folder: string): Promise<void> {
  const marker = `${folder}.commit`
  if (readIfExists(marker)?.toString() === commit) return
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
