import { BrowserWindow, dialog, type OpenDialogOptions } from 'electron'
import type { Input } from '../../shared/ipc.ts'

type Pickable = Input<'app.pick'>['what'] | 'editor'

const PICKERS: Record<Pickable, OpenDialogOptions> = {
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
  return (window && (await dialog.showOpenDialog(window, PICKERS[what])).filePaths[0]) ?? null
}
