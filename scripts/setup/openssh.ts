import { existsSync, mkdirSync, readdirSync, renameSync, rmSync } from 'node:fs'
import path from 'node:path'
import { capture, isRoot, run, say, TaskError } from './commands.ts'
import { OPENSSH, SSHD_JAIL, SYSTEM_SSHD } from './paths.ts'

const PACKAGES = ['openssh-server', 'openssh-client']

/**
 * The real OpenSSH for the tests. Debian's packages are unpacked and not installed, which needs no
 * root and sets up no service. Where they cannot be had, those tests are skipped.
 */
export function ensureOpenSsh(): void {
  if (process.platform !== 'linux') return
  try {
    if (!existsSync(SYSTEM_SSHD) && !existsSync(OPENSSH)) unpack()
    if (isRoot) allowRoot()
  } catch (error) {
    if (!(error instanceof TaskError)) throw error
    say(`The tests of remote homes need an OpenSSH server, and will be skipped: ${error.message}`)
  }
}

function unpack(): void {
  if (!capture(['apt-get', '--version'])) throw new TaskError('there is no apt-get')
  say(`Unpacking ${PACKAGES.join(' and ')}`)
  const scratch = `${OPENSSH}-download`
  const [lists, archives] = [path.join(scratch, 'lists'), path.join(scratch, 'archives')]
  rmSync(scratch, { recursive: true, force: true })
  for (const folder of [lists, archives])
    mkdirSync(path.join(folder, 'partial'), { recursive: true })
  // Lists and downloads of its own, so that apt needs neither root nor the system's lock.
  const options = [
    `Dir::State::Lists=${lists}`,
    `Dir::Cache=${scratch}`,
    `Dir::Cache::Archives=${archives}`,
    'Debug::NoLocking=true',
  ].flatMap((option) => ['-o', option])
  run(['apt-get', '-qq', ...options, 'update'])
  const flags = ['--download-only', '--reinstall', '--no-install-recommends']
  run(['apt-get', '-qq', ...options, 'install', ...flags, ...PACKAGES])
  const files = path.join(scratch, 'files')
  for (const name of readdirSync(archives).filter((file) => file.endsWith('.deb')))
    run(['dpkg-deb', '--extract', path.join(archives, name), files])
  renameSync(files, OPENSSH)
  rmSync(scratch, { recursive: true })
}

/** Started by root, sshd insists on an account and an empty folder to drop its privileges into. */
function allowRoot(): void {
  mkdirSync(SSHD_JAIL, { recursive: true, mode: 0o755 })
  if (capture(['getent', 'passwd', 'sshd'])) return
  const account = ['--system', '--no-user-group', '--gid=nogroup', '--shell=/usr/sbin/nologin']
  run(['/usr/sbin/useradd', ...account, `--home-dir=${SSHD_JAIL}`, 'sshd'])
}
