import { spawn } from 'node:child_process'
import { once } from 'node:events'
import path from 'node:path'
import { EXIT, ownScript, type Context, type ExitCode } from '../context.ts'

/** Stays until the window is closed. */
export async function app({ home, isHomeNamed }: Context): Promise<ExitCode> {
  const flags = isHomeNamed ? [`--hermes-home=${home.root}`] : []
  const folder = path.dirname(ownScript())
  const root = path.resolve(folder, path.basename(folder) === 'bin' ? '..' : '../..')
  // The packaged app is its own Electron. Any other install has to find one first.
  const args = process.versions.electron
    ? [
        ...(root.endsWith('.asar') ? [] : [root]),
        ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
      ]
    : [path.join(root, 'dist', 'launcher', 'launcher.js')]
  const child = spawn(process.execPath, [...args, ...flags], {
    stdio: 'inherit',
    env: { ...process.env, ELECTRON_RUN_AS_NODE: undefined },
  })
  for (const signal of ['SIGINT', 'SIGTERM'] as const) process.on(signal, () => child.kill(signal))
  const [code] = await once(child, 'exit')
  return code ? EXIT.failed : EXIT.done
}
