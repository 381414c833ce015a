import type { BACKUP_CALLS } from '../../shared/ipc-backup.ts'
import type { Handlers } from '../../shared/ipc.ts'
import { isBackupFile, readBackup } from '../core/backup/file.ts'
import { planBackup } from '../core/backup/plan.ts'
import { saveBackup } from '../core/backup/save.ts'
import { summarise } from '../core/backup/summary.ts'
import { expandTilde } from '../core/base/paths.ts'
import type { Task } from '../core/base/task.ts'
import type { Home } from '../core/hermes/home.ts'
import type { OnScreen } from './on-screen.ts'

export function backupHandlers(
  home: Home,
  onScreen: OnScreen,
): Handlers<keyof typeof BACKUP_CALLS, Task> {
  return {
    'backup.preview': (_, task) => saveBackup(home, undefined, task),
    'backup.save': ({ file }, task) => saveBackup(home, file, task),
    'backup.read': async ({ file }) =>
      isBackupFile(expandTilde(file)) ? summarise(await readBackup(expandTilde(file))) : null,
    'backup.plan': (request, task) =>
      onScreen.showPlan((now) => planBackup(home, { type: 'backup', ...request }, now), task),
  }
}
