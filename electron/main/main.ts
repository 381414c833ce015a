import { app, BrowserWindow } from 'electron'
import { serveIpc } from './ipc.ts'
import { installMenu } from './menu.ts'
import { registerScheme, servePage } from './protocol.ts'
import { lockDown } from './security.ts'
import { Workspace } from './workspace.ts'
import { openWindow, sendToPage } from './window.ts'

async function start(): Promise<void> {
  registerScheme()
  await app.whenReady()
  lockDown()
  servePage()
  serveIpc(new Workspace(sendToPage))
  installMenu()
  await openWindow()

  app.on('activate', () => {
    if (BrowserWindow.getAllWindows().length === 0) void openWindow()
  })
}

app.on('window-all-closed', () => {
  if (process.platform !== 'darwin') app.quit()
})

// Not awaited: Electron becomes ready only once this module has finished loading.
void start()
