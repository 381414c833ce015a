import path from 'node:path'
import { app, BrowserWindow, dialog, Menu, nativeTheme, screen, type Rectangle } from 'electron'
import type { AppEvent } from '../../shared/ipc.ts'
import { EVENT_CHANNEL } from '../../shared/wire.ts'
import { readPreferences, updatePreferences } from './preferences.ts'
import { PAGE_URL } from './protocol.ts'

let pageLoaded: Promise<void> | undefined

/**
 * Returns once the page can receive events. `onPageLost` is called when the page that started the
 * running tasks has gone.
 */
export async function showWindow(onPageLost: () => void): Promise<void> {
  const [window] = BrowserWindow.getAllWindows()
  if (window) window.show()
  else pageLoaded = openWindow(onPageLost)
  await pageLoaded
}

async function openWindow(onPageLost: () => void): Promise<void> {
  const { bounds, isMaximized } = readPreferences()
  const window = new BrowserWindow({
    ...(bounds && isOnScreen(bounds) ? bounds : { width: 1240, height: 800 }),
    minWidth: 900,
    minHeight: 600,
    show: false,
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#17181c' : '#ffffff',
    icon: path.join(app.getAppPath(), 'resources', 'icon.png'),
    webPreferences: {
      preload: path.join(import.meta.dirname, '../preload/preload.cjs'),
      sandbox: true,
      contextIsolation: true,
      nodeIntegration: false,
      spellcheck: false,
    },
  })
  window.once('ready-to-show', () => (isMaximized ? window.maximize() : window.show()))
  window.on('close', () => remember(window)).on('closed', onPageLost)
  window.webContents.on('render-process-gone', (_, { reason }) => {
    onPageLost()
    // Not from within this event, in which a reload would crash Electron itself.
    if (reason !== 'clean-exit') setTimeout(() => void offerRestart(window))
  })
  window.webContents.on('context-menu', (_, { isEditable, selectionText }) => {
    const roles = isEditable
      ? (['cut', 'copy', 'paste', 'selectAll'] as const)
      : (['copy'] as const)
    if (isEditable || selectionText)
      Menu.buildFromTemplate(roles.map((role) => ({ role }))).popup({ window })
  })
  // It fails if the window is closed or reloaded meanwhile, which later commands must not inherit.
  await window.loadURL(PAGE_URL).catch(console.error)
}

export function sendToPage(event: AppEvent): void {
  for (const { webContents } of BrowserWindow.getAllWindows())
    if (!webContents.isCrashed()) webContents.send(EVENT_CHANNEL, event)
}

function remember(window: BrowserWindow): void {
  try {
    updatePreferences({ bounds: window.getNormalBounds(), isMaximized: window.isMaximized() })
  } catch {
    // A full disk must not keep the window from closing.
  }
}

/** The display that it was on may have been unplugged. */
function isOnScreen({ x, y, width }: Rectangle): boolean {
  return screen
    .getAllDisplays()
    .some(
      ({ bounds: area }) =>
        x + width > area.x + 100 &&
        x < area.x + area.width - 100 &&
        y >= area.y - 50 &&
        y < area.y + area.height - 50,
    )
}

async function offerRestart(window: BrowserWindow): Promise<void> {
  const { response } = await dialog.showMessageBox(window, {
    type: 'warning',
    message: "Satchel's window has stopped.",
    detail: 'Your skills are as they were, and so is any skill or conflict that you were editing.',
    buttons: ['Restart', 'Quit'],
    cancelId: 1,
  })
  if (response === 0) window.reload()
  else app.quit()
}
