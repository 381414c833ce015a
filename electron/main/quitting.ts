import { app, BrowserWindow } from 'electron'
import { ENDING_SIGNALS } from '../core/base/at-exit.ts'
import type { Workspace } from './workspace.ts'

/** The window closes at once. The process stays until no engine is at work. */
export function quitAfterEngines(workspace: Workspace): void {
  app.on('will-quit', (event) => {
    if (!workspace.hasEngines) return
    event.preventDefault()
    void workspace.stopEngines().then(() =>
      // Electron ignores a quit from within this event. A second start may have reopened the window.
      setImmediate(() => BrowserWindow.getAllWindows().length === 0 && app.quit()),
    )
  })
  // Chromium's own handler dies of a second signal, and a launcher passes on its copy of Ctrl+C.
  for (const signal of ENDING_SIGNALS) process.on(signal, () => app.quit())
}
