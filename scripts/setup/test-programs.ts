import { ensureHermes } from './hermes.ts'
import { RTK_VENV } from './paths.ts'
import { ensureVenv } from './python.ts'

/** The real programs that the tests run against. */
export function ensureTestPrograms(): void {
  ensureHermes()
  ensureVenv(RTK_VENV, ['--only-binary=:all:', '--requirement=scripts/setup/rtk-requirements.txt'])
}
