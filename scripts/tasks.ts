import { readFileSync } from 'node:fs'
import path from 'node:path'
import { reportFailure, run, say, TaskError, tool } from './setup/commands.ts'
import { ensureHermes } from './setup/hermes.ts'
import { ensureOpenSsh } from './setup/openssh.ts'
import { ensurePackages } from './setup/packages.ts'
import { FALLBACK_ELECTRON, LINTERS_VENV, venvProgram } from './setup/paths.ts'
import { ensureVenv } from './setup/python.ts'
import { ensureCompanions, ensureTestPrograms } from './setup/test-programs.ts'
import { electronFlags, onDisplay, ensureArchiver } from './setup/system.ts'
import { openWindow, prepareElectron } from './setup/window.ts'

function build(): void {
  say('Building')
  run(tool('vite', 'vite', 'build', '--logLevel', 'warn'))
  run(tool('typescript', 'tsc', '--project', 'tsconfig.types.json'))
}

/** electron-builder downloads its own Electron, which fails wherever the fallback was needed. */
function builderFlags(electron: string): string[] {
  if (path.dirname(electron) !== FALLBACK_ELECTRON) return []
  const version = readFileSync(path.join(FALLBACK_ELECTRON, 'version'), 'utf8').trim()
  return [`-c.electronDist=${FALLBACK_ELECTRON}`, `-c.electronVersion=${version}`]
}

function lintPython(program: string, ...args: string[]): void {
  if (!ensureVenv(LINTERS_VENV, ['ruff==0.17.8', 'mypy==2.5.0']))
    throw new TaskError('The checks need Python.')
  run([venvProgram(LINTERS_VENV, program), ...args])
}

const tasks: Record<string, (args: string[]) => void> = {
  build,
  // Parts of the set-up that share no folder, for `.ci/run` to start side by side.
  'setup:packages': ensurePackages,
  'setup:electron'() {
    prepareElectron()
    // In turn, since both run apt, whose clean-up may delete what another run has downloaded.
    ensureOpenSsh()
  },
  'setup:hermes': ensureHermes,
  'setup:companions': ensureCompanions,
  start(args) {
    const electron = prepareElectron()
    build()
    openWindow(electron, args)
  },
  dev(args) {
    const electron = prepareElectron()
    run(onDisplay([process.execPath, 'scripts/dev.ts', electron, ...electronFlags(), ...args]))
  },
  test() {
    const electron = prepareElectron()
    ensureTestPrograms()
    build()
    run(tool('vitest', 'vitest', 'run'))
    run(tool('electron-builder', 'electron-builder', '--dir', ...builderFlags(electron)))
    run(onDisplay(tool('@playwright/test', 'playwright', 'test', '--project=app')))
  },
  'test:installs'() {
    prepareElectron()
    run(onDisplay(tool('@playwright/test', 'playwright', 'test', '--project=installs')))
  },
  check() {
    run(tool('prettier', 'prettier', '--check', '--log-level', 'warn', '.'))
    run(tool('oxlint', 'oxlint', '--type-aware', '--deny-warnings'))
    run(tool('typescript', 'tsc'))
    lintPython('ruff', 'format', '--check', '--quiet')
    lintPython('ruff', 'check', '--quiet')
    lintPython('mypy')
  },
  format() {
    run(tool('prettier', 'prettier', '--write', '--log-level', 'warn', '.'))
    lintPython('ruff', 'format', '--quiet')
  },
  bench(args) {
    prepareElectron()
    ensureTestPrograms()
    build()
    run(onDisplay([process.execPath, 'bench/main.ts', ...args]))
  },
  dist(args) {
    const electron = prepareElectron()
    if (path.dirname(electron) === FALLBACK_ELECTRON) ensureArchiver()
    build()
    run(
      tool(
        'electron-builder',
        'electron-builder',
        '--publish=never',
        ...builderFlags(electron),
        ...args,
      ),
    )
  },
}

reportFailure(() => {
  const [name = '', ...args] = process.argv.slice(2)
  const task = tasks[name]
  if (!task) throw new TaskError(`Unknown task. Choose from: ${Object.keys(tasks).join(', ')}`)
  ensurePackages()
  task(args)
})
