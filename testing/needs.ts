import { existsSync } from 'node:fs'
import {
  AITHER_VENV,
  HERMES_BUNDLED_SKILLS,
  HERMES_VENV,
  RTK_VENV,
  venvProgram,
} from '../scripts/setup/paths.ts'
import { CORPUS, hasCorpus } from './corpus.ts'
import { hasSshd } from './ssh-programs.ts'

const hasHermes = [venvProgram(HERMES_VENV, 'hermes'), HERMES_BUNDLED_SKILLS].every(existsSync)
if (!hasHermes && process.env.SATCHEL_TEST_HERMES)
  throw new Error(`No Hermes in ${HERMES_VENV}, or no skills in ${HERMES_BUNDLED_SKILLS}.`)

const MISSING = {
  corpus: !hasCorpus && `there is no plugin corpus in ${CORPUS}`,
  rtk:
    !existsSync(venvProgram(RTK_VENV, 'rtk')) &&
    'rtk comes with pip, which needs Python 3.11 to 3.13',
  aither: !existsSync(venvProgram(AITHER_VENV, 'adk')) && 'adk and awnode need Python 3.11 to 3.13',
  hermes: !hasHermes && 'Hermes needs Python 3.11 to 3.13',
  sshd: !hasSshd && "there is no OpenSSH server; the set-up takes Debian's, with apt-get",
}

export type Need = keyof typeof MISSING

/** Why a test has to be skipped, if it has. Where skips are forbidden, this throws instead. */
export function reasonToSkip(...needs: Need[]): string | undefined {
  const reason = needs.map((need) => MISSING[need]).find(Boolean) || undefined
  if (reason && process.env.SATCHEL_FORBID_SKIPS) throw new Error(`Cannot skip this: ${reason}`)
  return reason && `Skipped: ${reason}`
}
