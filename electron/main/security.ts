import { app, session } from 'electron'
import { PAGE_URL } from './protocol.ts'

/** The page shows strangers' text, so it gets no permissions and can go nowhere. */
export function lockDown(): void {
  session.defaultSession.setPermissionRequestHandler((_contents, _permission, grant) =>
    grant(false),
  )
  session.defaultSession.setPermissionCheckHandler(() => false)
  // Chromium would download its dictionaries unasked.
  session.defaultSession.setSpellCheckerLanguages([])

  app.on('web-contents-created', (_, contents) => {
    contents.setWindowOpenHandler(() => ({ action: 'deny' }))
    contents.on('will-attach-webview', (event) => event.preventDefault())
    contents.on('will-navigate', (event) => {
      if (event.url !== PAGE_URL) event.preventDefault()
    })
  })
}
