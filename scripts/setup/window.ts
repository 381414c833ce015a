import { spawn } from 'node:child_process'
import { say } from './commands.ts'
import { ensureElectron } from './electron.ts'
import { ROOT } from './paths.ts'
import { electronFlags, ensureSystemPackages, isHeadless, onDisplay } from './system.ts'

export function prepareElectron(): string {
  const electron = ensureElectron()
  ensureSystemPackages(electron)
  return electron
}

export function openWindow(electron: string, args: readonly string[]): void {
  if (isHeadless) {
    say('There is no display, so the window opens on Xvfb, where you cannot see it.')
    say('Press Ctrl+C to stop it, and use the command line: npx satchel --help')
  }
  const [program, ...rest] = onDisplay([electron, ROOT, ...electronFlags(), ...args])
  // xvfb-run passes no signal on, so its whole group gets them.
  const child = spawn(program, rest, {
    stdio: ['ignore', 'inherit', 'inherit'],
    detached: isHeadless,
  })
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const)
    process.on(signal, () => child.pid && process.kill(isHeadless ? -child.pid : child.pid, signal))
  child.on('exit', (code) => process.exit(code ?? 0))
}
