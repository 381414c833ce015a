import { spawn } from 'node:child_process'
import { once } from 'node:events'
import path from 'node:path'
import { appRoot, EXIT, type Context, type ExitCode } from '../context.ts'

export function app({ home, isHomeNamed }: Context): Promise<ExitCode> {
  return openWindow(isHomeNamed ? home.root : undefined)
}

/** On a folder or an address. Stays until the window is closed. */
export async function openWindow(home?: string): Promise<ExitCode> {
  const flags = home ? [`--hermes-home=${home}`] : []
  const root = appRoot()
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
