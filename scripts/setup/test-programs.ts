import { ensureHermes } from './hermes.ts'
import { ensureOpenSsh } from './openssh.ts'
import { AITHER_VENV, RTK_VENV } from './paths.ts'
import { ensureVenv } from './python.ts'

/** The real programs that the tests run against. */
export function ensureTestPrograms(): void {
  ensureHermes()
  ensureCompanions()
  ensureOpenSsh()
}

/** Those beside Hermes. */
export function ensureCompanions(): void {
  ensureVenv(AITHER_VENV, ['awdk==3.8.92', 'awnode==0.3.5', 'skills-ref==0.1.1'])
  ensureVenv(RTK_VENV, ['--only-binary=:all:', '--requirement=scripts/setup/rtk-requirements.txt'])
}
