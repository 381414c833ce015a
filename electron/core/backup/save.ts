import type { SavedBackup } from '../../../shared/backup.ts'
import { SatchelError } from '../base/errors.ts'
import { replaceFile } from '../base/files.ts'
import { contains, realLocation, statsAt } from '../base/paths.ts'
import type { Task } from '../base/task.ts'
import type { Home } from '../hermes/home.ts'
import { collectBackup } from './collect.ts'
import { isBackupFile, packBackup } from './file.ts'
import { summarise } from './summary.ts'

/** It replaces an earlier backup, and no other file. Without a file, it only tells what would be in one. */
export async function saveBackup(
  home: Home,
  file: string | undefined,
  { dryRun, ...task }: Task & { readonly dryRun?: boolean } = {},
): Promise<SavedBackup> {
  if (file) requirePlace(home, file)
  const { backup, warnings } = await collectBackup(home, task)
  task.onProgress?.({ message: 'Packing the backup' })
  const data = await packBackup(backup)
  task.signal?.throwIfAborted()
  if (file && !dryRun) replaceFile(file, data, { mode: 0o600 })
  return { ...summarise(backup), bytes: data.length, warnings }
}

function requirePlace(home: Home, file: string): void {
  if (contains(realLocation(home.skills), realLocation(file)))
    throw new SatchelError(
      'bad-input',
      `${file} lies among the skills, so each backup would hold the one before.`,
      'Choose another folder.',
    )
  if (statsAt(file)?.size && !isBackupFile(file))
    throw new SatchelError(
      'in-the-way',
      `${file} is there already, and is not a backup.`,
      'Choose another name.',
    )
}
