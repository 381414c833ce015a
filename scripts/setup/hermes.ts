import { existsSync, mkdirSync, readdirSync, renameSync, rmSync } from 'node:fs'
import path from 'node:path'
import { run } from './commands.ts'
import { HERMES_BUNDLED_SKILLS, HERMES_VENV, TOOLCHAIN, venvProgram } from './paths.ts'
import { ensureVenv } from './python.ts'

const VERSION = '0.19.0'
const REQUIREMENT = `hermes-agent==${VERSION}`

/** Installs the real Hermes for the tests. Without a Python it can use, those tests are skipped. */
export function ensureHermes(): void {
  if (
    ensureVenv(HERMES_VENV, [`hermes-agent[mcp]==${VERSION}`]) &&
    !existsSync(HERMES_BUNDLED_SKILLS)
  )
    unpackBundledSkills()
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
