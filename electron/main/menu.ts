import { app, Menu, type MenuItemConstructorOptions } from 'electron'
import type { MenuCommand } from '../../shared/ipc.ts'
import { sendToPage } from './window.ts'

const SEPARATOR: MenuItemConstructorOptions = { type: 'separator' }

function item(label: string, keys: string, command: MenuCommand): MenuItemConstructorOptions {
  return {
    id: command,
    label,
    accelerator: `CmdOrCtrl+${keys}`,
    click: () => sendToPage({ type: 'menu', command }),
  }
}

function roles(
  ...names: NonNullable<MenuItemConstructorOptions['role']>[]
): MenuItemConstructorOptions[] {
  return names.map((role) => ({ role }))
}

export function installMenu(): void {
  const isMac = process.platform === 'darwin'
  const settings = item('Settings…', ',', 'settings')
  const appMenu = {
    label: app.name,
    submenu: [
      ...roles('about'),
      SEPARATOR,
      settings,
      SEPARATOR,
      ...roles('services', 'hide', 'hideOthers', 'unhide'),
      SEPARATOR,
      ...roles('quit'),
    ],
  }
  const template: MenuItemConstructorOptions[] = [
    ...(isMac ? [appMenu] : []),
    {
      label: '&File',
      submenu: [
        item('Import Plugins…', 'N', 'import'),
        item('Check for Plugin Updates', 'U', 'check-updates'),
        SEPARATOR,
        ...(isMac ? roles('close') : [settings, SEPARATOR, ...roles('quit')]),
      ],
    },
    {
      label: '&Edit',
      submenu: [
        ...roles('undo', 'redo'),
        SEPARATOR,
        ...roles('cut', 'copy', 'paste', 'selectAll'),
        SEPARATOR,
        item('Find', 'F', 'find'),
      ],
    },
    {
      label: '&View',
      submenu: [
        item('Library', '1', 'library'),
        item('Plugins', '2', 'plugins'),
        item('Discover', '3', 'discover'),
        item('Review', '4', 'review'),
        item('Changes', '5', 'changes'),
        item('Playground', '6', 'playground'),
        item('Integrations', '7', 'integrations'),
        item('History', '8', 'history'),
        SEPARATOR,
        ...roles('resetZoom', 'zoomIn', 'zoomOut', 'togglefullscreen'),
        ...(app.isPackaged ? [] : [SEPARATOR, ...roles('reload', 'toggleDevTools')]),
      ],
    },
    isMac ? { role: 'windowMenu' } : { label: '&Help', submenu: roles('about') },
  ]
  app.setAboutPanelOptions({ applicationName: app.name, applicationVersion: app.getVersion() })
  Menu.setApplicationMenu(Menu.buildFromTemplate(template))
}
