import type { Transport } from '../../shared/remote.ts'

export interface Whereabouts {
  readonly kind: Transport
  readonly host: string
  readonly folder: string
}

/** The host may also be a whole address, `ssh user@host`, or `host:folder` as scp has it. */
export function addressOf({ kind, host, folder }: Whereabouts): string {
  const typed = host.trim().replace(/^ssh\s+/, '')
  const [, scheme = kind, name = '', given = ''] =
    /^(?:(\w+):\/\/)?(.*?)(?::?([/~].*))?$/s.exec(typed) ?? []
  const path = folder.trim() || given
  if (!path) return `${scheme}://${name}`
  if (path.startsWith('/')) return `${scheme}://${name}${path}`
  return `${scheme}://${name}/${path.startsWith('~') ? path : `~/${path}`}`
}
