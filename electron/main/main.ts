import { app } from 'electron'
import { serveIpc } from './ipc.ts'
import { installMenu } from './menu.ts'
import { registerScheme, servePage } from './protocol.ts'
import { quitAfterEngines } from './quitting.ts'
import { lockDown } from './security.ts'
import { sendToPage, showWindow } from './window.ts'
import { Workspace } from './workspace.ts'

async function start(): Promise<void> {
  // The page has no network, so that service needs no process of its own.
  app.commandLine.appendSwitch('enable-features', 'NetworkServiceInProcess2')
  // A smaller young generation saves the page tens of megabytes, and costs it no speed.
  app.commandLine.appendSwitch('js-flags', '--max-semi-space-size=2')
  registerScheme()
  await app.whenReady()
  const workspace = new Workspace(sendToPage)
  const show = async (): Promise<void> => {
    await showWindow(() => workspace.cancelTasks())
    workspace.reportRefusal()
  }
  quitAfterEngines(workspace)
  lockDown()
  servePage()
  serveIpc(workspace)
  installMenu(show)
  app.on('activate', () => void show())
  app.on('second-instance', (_event, _arguments, _folder, data) => {
    workspace.openFromOutside(data)
    void show()
  })
  await show()
}

app.on('window-all-closed', () => {
  if (process.platform !== 'darwin') app.quit()
})

// Not awaited: Electron becomes ready only once this module has finished loading.
if (app.requestSingleInstanceLock({ home: app.commandLine.getSwitchValue('hermes-home') }))
  void start()
else app.quit()
