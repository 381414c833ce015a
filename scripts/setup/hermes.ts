import { existsSync, mkdirSync, readdirSync, renameSync, rmSync } from 'node:fs'
import path from 'node:path'
import { capture, run, say } from './commands.ts'
import { HERMES_BUNDLED_SKILLS, HERMES_VENV, TOOLCHAIN, venvProgram } from './paths.ts'

const VERSION = '0.19.0'
const REQUIREMENT = `hermes-agent==${VERSION}`

/** Installs the real Hermes for the tests. Without a Python it can use, those tests are skipped. */
export function ensureHermes(): void {
  if (existsSync(HERMES_BUNDLED_SKILLS) && existsSync(venvProgram(HERMES_VENV, 'hermes'))) return
  const python = findPython()
  if (!python) {
    say('No Python 3.11 to 3.13 with venv was found: tests that need Hermes will be skipped')
    return
  }
  say(`Installing Hermes ${VERSION} in .toolchain, for the tests`)
  run([python, '-m', 'venv', '--clear', HERMES_VENV])
  run([venvProgram(HERMES_VENV, 'pip'), 'install', '--quiet', REQUIREMENT])
  unpackBundledSkills()
}

function findPython(): string | undefined {
  const probe = 'import sys, ensurepip; print((3, 11) <= sys.version_info[:2] <= (3, 13))'
  return ['python3', 'python', 'python3.13', 'python3.12', 'python3.11'].find(
    (program) => capture([program, '-c', probe])?.trim() === 'True',
  )
}

/** The wheel leaves out the skills that Hermes ships with; the source archive has them. */
function unpackBundledSkills(): void {
  const scratch = path.join(TOOLCHAIN, 'hermes-source')
  for (const old of [scratch, HERMES_BUNDLED_SKILLS]) rmSync(old, { recursive: true, force: true })
  mkdirSync(scratch)
  const pip = venvProgram(HERMES_VENV, 'pip')
  run([pip, 'download', '-q', '--no-deps', '--no-binary=hermes-agent', '-d', scratch, REQUIREMENT])
  const [archive = ''] = readdirSync(scratch)
  const skills = `hermes_agent-${VERSION}/skills`
  run(['tar', '-xzf', path.join(scratch, archive), '-C', scratch, skills])
  renameSync(path.join(scratch, skills), HERMES_BUNDLED_SKILLS)
  rmSync(scratch, { recursive: true })
}
