import { app, Menu, type MenuItemConstructorOptions } from 'electron'
import { COMMANDS, isScreen, SCREENS, type MenuCommand } from '../../shared/commands.ts'
import { sendToPage } from './window.ts'

const SEPARATOR: MenuItemConstructorOptions = { type: 'separator' }

function roles(
  ...names: NonNullable<MenuItemConstructorOptions['role']>[]
): MenuItemConstructorOptions[] {
  return names.map((role) => ({ role }))
}

/** On macOS the menu outlives the window, so a command opens that first. */
export function installMenu(showWindow: () => Promise<void>): void {
  const item = (command: MenuCommand): MenuItemConstructorOptions => {
    const { label, keys } = COMMANDS[command]
    return {
      id: command,
      label,
      accelerator: keys ? `CmdOrCtrl+${keys}` : undefined,
      click: () => void showWindow().then(() => sendToPage({ type: 'menu', command })),
    }
  }
  const isMac = process.platform === 'darwin'
  const settings = item('settings')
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
        item('import'),
        item('move-in'),
        item('new-skill'),
        item('check-updates'),
        item('sets'),
        item('bundles'),
        SEPARATOR,
        item('back-up'),
        item('open-backup'),
        item('like-profile'),
        SEPARATOR,
        ...(isMac ? roles('close') : [settings, SEPARATOR, ...roles('quit')]),
      ],
    },
    {
      label: '&Edit',
      submenu: [
        ...roles('undo', 'redo'),
        item('undo-last'),
        SEPARATOR,
        ...roles('cut', 'copy', 'paste', 'selectAll'),
        SEPARATOR,
        item('find'),
      ],
    },
    {
      label: '&View',
      submenu: [
        item('palette'),
        SEPARATOR,
        ...Object.keys(SCREENS)
          .filter(isScreen)
          .filter((screen) => screen !== 'settings')
          .map(item),
        SEPARATOR,
        ...roles('resetZoom', 'zoomIn', 'zoomOut', 'togglefullscreen'),
        ...(app.isPackaged ? [] : [SEPARATOR, ...roles('reload', 'toggleDevTools')]),
      ],
    },
    ...(isMac ? roles('windowMenu') : []),
    { role: 'help', submenu: [item('diagnostics'), ...(isMac ? [] : roles('about'))] },
  ]
  app.setAboutPanelOptions({ applicationName: app.name, applicationVersion: app.getVersion() })
  Menu.setApplicationMenu(Menu.buildFromTemplate(template))
}
