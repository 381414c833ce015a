import type { Transport } from '../../shared/remote.ts'

export interface Whereabouts {
  readonly kind: Transport
  readonly host: string
  readonly folder: string
}

const SSH_FLAG = /(?<=^|\s)-([lp])\s*(\S+)/g

/** The host may also be a whole address, `ssh -p 2222 user@host`, or `host:folder` as scp has it. */
export function addressOf({ kind, host, folder }: Whereabouts): string {
  const flags = new Map(host.matchAll(SSH_FLAG).map(([, flag, value]) => [flag, value]))
  const typed = host
    .replace(SSH_FLAG, '')
    .trim()
    .replace(/^ssh\s+/, '')
  const [, scheme = kind, machine = '', given = ''] =
    /^(?:(\w+):\/\/)?(.*?)(?::?([/~].*))?$/s.exec(typed) ?? []
  const [user, port] = [flags.get('l'), flags.get('p')]
  const name = `${user ? `${user}@` : ''}${machine}${port ? `:${port}` : ''}`
  const path = folder.trim() || given
  if (!path) return `${scheme}://${name}`
  if (path.startsWith('/')) return `${scheme}://${name}${path}`
  return `${scheme}://${name}/${path.startsWith('~') ? path : `~/${path}`}`
}
