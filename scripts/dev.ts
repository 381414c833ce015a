// Hot reload: Vite serves the page, and Electron restarts when its own code is rebuilt.
import { spawn, type ChildProcess } from 'node:child_process'
import { watch } from 'node:fs'
import path from 'node:path'
import { createBuilder, createServer } from 'vite'
import { ROOT } from './setup/paths.ts'

const [electron = '', ...flags] = process.argv.slice(2)
const server = await (await createServer()).listen()
let app: ChildProcess | undefined

async function rebuildAndRestart(): Promise<void> {
  const builder = await createBuilder({ logLevel: 'warn' })
  for (const [name, environment] of Object.entries(builder.environments)) {
    if (name !== 'client') await builder.build(environment)
  }
  await stopApp()
  const env = { ...process.env, SATCHEL_DEV_SERVER: server.resolvedUrls?.local[0] }
  app = spawn(electron, [ROOT, ...flags], { env, stdio: 'inherit' })
  app.once('exit', (code) => process.exit(code ?? 0))
}

function stopApp(): Promise<unknown> {
  return new Promise((resolve) => {
    if (app) app.removeAllListeners('exit').once('exit', resolve).kill()
    else resolve(undefined)
  })
}

let work = rebuildAndRestart()
let debounce: NodeJS.Timeout | undefined
for (const folder of ['electron', 'shared']) {
  watch(path.join(ROOT, folder), { recursive: true }, () => {
    clearTimeout(debounce)
    debounce = setTimeout(() => {
      work = work.then(rebuildAndRestart).catch((error: unknown) => console.error(error))
    }, 200)
  })
}
await work
