// Python programs for the checks and tests, each set in a virtual environment of its own.
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { capture, run, say } from './commands.ts'
import { venvProgram } from './paths.ts'

function findPython(): string | undefined {
  const probe = 'import sys, ensurepip; print((3, 11) <= sys.version_info[:2] <= (3, 13))'
  return ['python3', 'python', 'python3.13', 'python3.12', 'python3.11'].find(
    (program) => capture([program, '-c', probe])?.trim() === 'True',
  )
}

/** `install` is what pip is given. False if there is no Python to use. */
export function ensureVenv(venv: string, install: readonly string[]): boolean {
  const stamp = path.join(venv, 'installed.txt')
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === install.join(' ')) return true
  const python = findPython()
  if (!python) {
    say(
      `No Python 3.11 to 3.13 with venv was found: what needs ${path.basename(venv)} will be skipped`,
    )
    return false
  }
  say(`Installing ${install.join(' ')} in .toolchain`)
  run([python, '-m', 'venv', '--clear', venv])
  run([venvProgram(venv, 'pip'), 'install', '--quiet', '--disable-pip-version-check', ...install])
  writeFileSync(stamp, install.join(' '))
  return true
}
