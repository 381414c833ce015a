import path from 'node:path'

export const ROOT = path.resolve(import.meta.dirname, '../..')

/** Everything that set-up installs, apart from `node_modules`. Safe to delete. */
export const TOOLCHAIN = path.join(ROOT, '.toolchain')

export const FALLBACK_ELECTRON = path.join(TOOLCHAIN, 'electron')
export const RTK_VENV = path.join(TOOLCHAIN, 'rtk')
export const AITHER_VENV = path.join(TOOLCHAIN, 'aither')
export const LINTERS_VENV = path.join(TOOLCHAIN, 'linters')

/** The files of Debian's OpenSSH packages, where the system has no server of its own. */
export const OPENSSH = path.join(TOOLCHAIN, 'openssh')
export const SYSTEM_SSHD = '/usr/sbin/sshd'
export const SSHD_JAIL = '/run/sshd'

/** The Hermes that set-up installs. */
export const PINNED_HERMES_VENV = path.join(TOOLCHAIN, 'hermes')
export const PINNED_HERMES_SKILLS = path.join(TOOLCHAIN, 'hermes-bundled-skills')

/** The Hermes of the tests: that one, unless a virtual environment and its skills are named. */
export const HERMES_VENV = path.resolve(process.env.SATCHEL_TEST_HERMES || PINNED_HERMES_VENV)
export const HERMES_BUNDLED_SKILLS = path.resolve(
  process.env.SATCHEL_TEST_HERMES_SKILLS || PINNED_HERMES_SKILLS,
)

export function venvProgram(venv: string, name: string): string {
  return process.platform === 'win32'
    ? path.join(venv, 'Scripts', `${name}.exe`)
    : path.join(venv, 'bin', name)
}
