import path from 'node:path'
import { app, BrowserWindow, nativeTheme } from 'electron'
import type { AppEvent } from '../../shared/ipc.ts'
import { EVENT_CHANNEL } from '../../shared/wire.ts'
import { PAGE_URL } from './protocol.ts'

export async function openWindow(): Promise<void> {
  const window = new BrowserWindow({
    width: 1240,
    height: 800,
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
  window.once('ready-to-show', () => window.show())
  await window.loadURL(PAGE_URL)
}

export function sendToPage(event: AppEvent): void {
  for (const window of BrowserWindow.getAllWindows()) window.webContents.send(EVENT_CHANNEL, event)
}
