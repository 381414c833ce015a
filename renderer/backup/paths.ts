// Every path that is picked for a backup. The engine takes those of its own machine.
import { backupFileName } from '../../shared/backup.ts'
import { pick } from '../api.ts'
import { remoteHome } from '../app/store.ts'
import { download, outboxFor, pickForHome } from '../remote/files.ts'

export function pickBackup(): Promise<string | undefined> {
  return pickForHome('backup')
}

/** `write` gets a path for the engine. Gives where the file is on this computer, once it is there. */
export async function saveBackupTo(
  write: (file: string) => Promise<boolean>,
): Promise<string | undefined> {
  const to = await pick('new-backup')
  const from = to && (remoteHome() ? await outboxFor(backupFileName()) : to)
  if (!to || !from || !(await write(from))) return undefined
  return remoteHome() ? download({ from, to, kind: 'file' }) : to
}
