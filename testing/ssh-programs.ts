import { existsSync, globSync } from 'node:fs'
import path from 'node:path'
import { isRoot } from '../scripts/setup/commands.ts'
import { OPENSSH, SSHD_JAIL, SYSTEM_SSHD } from '../scripts/setup/paths.ts'

const isUnpacked = existsSync(OPENSSH)
const root = isUnpacked ? OPENSSH : '/'

export const SSHD = path.join(root, SYSTEM_SSHD)
export const SSH = path.join(root, 'usr/bin/ssh')
export const SSH_KEYGEN = path.join(root, 'usr/bin/ssh-keygen')

export const hasSshd = [SSHD, SSH, SSH_KEYGEN, ...(isRoot ? [SSHD_JAIL] : [])].every(existsSync)

const unpacked = (pattern: string) => (isUnpacked ? globSync(path.join(OPENSSH, pattern)) : [])

/** Where the unpacked programs find the libraries that the system lacks. */
export const LIBRARY_PATH = unpacked('{usr/,}lib/*-linux-*').join(':')

/** Since 9.8 sshd starts other programs, which it expects where they would be installed. */
export const SSHD_PARTS = [
  ...unpacked('usr/lib/openssh/sshd-session').map((file) => `SshdSessionPath "${file}"`),
  ...unpacked('usr/lib/openssh/sshd-auth').map((file) => `SshdAuthPath "${file}"`),
]
