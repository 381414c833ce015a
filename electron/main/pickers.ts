import { BrowserWindow, dialog, type OpenDialogOptions } from 'electron'
import { BACKUP_ENDING, backupFileName } from '../../shared/backup.ts'
import type { Input } from '../../shared/ipc.ts'

type Pickable = Input<'app.pick'>['what'] | 'editor'

const BACKUPS = { name: 'Backups', extensions: [BACKUP_ENDING.slice(1)] }

const PICKERS: Record<Exclude<Pickable, 'new-backup'>, OpenDialogOptions> = {
  home: {
    title: 'Choose a Hermes home',
    properties: ['openDirectory', 'createDirectory', 'showHiddenFiles'],
  },
  source: { title: 'Choose a plugin or marketplace', properties: ['openDirectory'] },
  archive: {
    title: 'Choose an archive',
    properties: ['openFile'],
    filters: [{ name: 'Archives', extensions: ['zip', 'skill', 'plugin', 'tgz', 'gz', 'tar'] }],
  },
  backup: {
    title: 'Choose a backup',
    properties: ['openFile'],
    filters: [BACKUPS, { name: 'All files', extensions: ['*'] }],
  },
  project: { title: 'Choose a project', properties: ['openDirectory'] },
  export: { title: 'Choose where to export', properties: ['openDirectory', 'createDirectory'] },
  tree: {
    title: 'Choose a capability tree',
    properties: ['openFile'],
    filters: [{ name: 'YAML', extensions: ['yaml', 'yml'] }],
  },
  program: {
    title: 'Choose a program',
    properties: ['openFile', 'showHiddenFiles', 'noResolveAliases'],
  },
  editor: { title: 'Choose an editor', properties: ['openFile'] },
  config: {
    title: 'Choose a list of sources',
    properties: ['openFile', 'showHiddenFiles'],
    filters: [{ name: 'YAML', extensions: ['yaml', 'yml'] }],
  },
}

export async function pickPath(what: Pickable): Promise<string | null> {
  const [window] = BrowserWindow.getAllWindows()
  if (!window) return null
  if (what !== 'new-backup')
    return (await dialog.showOpenDialog(window, PICKERS[what])).filePaths[0] ?? null
  const options = { title: 'Save the backup', defaultPath: backupFileName(), filters: [BACKUPS] }
  return (await dialog.showSaveDialog(window, options)).filePath || null
}
