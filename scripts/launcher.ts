// Behind `satchel app`. It is built into the package, where Node would not run TypeScript.
import { reportFailure } from './setup/commands.ts'
import { openWindow, prepareElectron } from './setup/window.ts'

reportFailure(() => openWindow(prepareElectron(), process.argv.slice(2)))
