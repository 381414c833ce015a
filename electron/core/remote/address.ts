import { TRANSPORTS, type RemoteHome, type Transport } from '../../../shared/remote.ts'
import { attempt, SatchelError } from '../base/errors.ts'

export interface Address {
  readonly transport: Transport
  readonly user?: string
  /** A host or an alias of ssh's config, a container, or a distribution. Empty for WSL's default. */
  readonly host: string
  readonly port?: number
  /** From `/` or `~`. */
  readonly path?: string
}

const FORMS: Record<Transport, string> = {
  ssh: 'ssh://user@host:port/path',
  docker: 'docker://user@container/path',
  wsl: 'wsl://user@distribution/path',
}

const PARTS = /^(\w+):\/\/(?:([^/]*)@)?(\[[^\]/]*\]|[^/:]*)(?::([^/]*))?(\/.*)?$/s
/** ssh's config may hand both to a shell, as `%r` and `%h`. Neither may pass for an option. */
const USER = /^[\p{L}\p{N}_][\p{L}\p{N}_.@+-]*$/u
const HOST = /^[\p{L}\p{N}_][\p{L}\p{N}_.+-]*$/u
const IPV6 = /^\[([\da-f]*:[\da-f:.]+(?:%\w+)?)\]$/i

export function parseAddress(text: string): Address {
  const [, scheme = '', user, given = '', port, path] = PARTS.exec(text.trim()) ?? []
  const transport = TRANSPORTS.find((one) => one === scheme.toLowerCase())
  // The text is not repeated, since it may hold a password.
  const refuse = (cause: string, hint?: string): never => {
    throw new SatchelError(
      'bad-input',
      `That address ${cause}.`,
      hint ?? `Write it as ${FORMS[transport ?? 'ssh']}. All but the name can be left out.`,
    )
  }
  if (!transport) return refuse('does not start with ssh://, docker:// or wsl://')
  if (user?.includes(':'))
    refuse('holds a password, which Satchel never takes', 'Leave it out, and sign in with a key.')
  if (user !== undefined && !USER.test(user)) refuse('has no valid user name')

  const ipv6 = transport === 'ssh' ? IPV6.exec(given)?.[1] : undefined
  const isDefault = transport === 'wsl' && given === ''
  if (!ipv6 && !isDefault && !HOST.test(given)) refuse('names no valid machine')
  if (port && transport !== 'ssh') refuse('cannot have a port')
  if (port && !(/^\d+$/.test(port) && Number(port) >= 1 && Number(port) <= 65_535))
    refuse('has no valid port')

  const decoded = path && (attempt(() => decodeURIComponent(path)) ?? path)
  if (decoded && /\p{Cc}/u.test(decoded)) refuse('has a control character in its path')
  return {
    transport,
    user,
    host: ipv6 ?? given,
    port: port ? Number(port) : undefined,
    path: decoded?.replace(/^\/(?=~(\/|$))/, '').replace(/\/+$/, '') || undefined,
  }
}

export function describeAddress({ transport, user, host, port, path }: Address): RemoteHome {
  const name = host.includes(':') ? `[${host}]` : host
  const spell = (machine: string): string =>
    `${user ? `${user}@` : ''}${machine}${port ? `:${port}` : ''}`
  const rest = path?.replace(/^~/, '/~').replaceAll('%', '%25') ?? ''
  return {
    address: `${transport}://${spell(name)}${rest}`,
    transport,
    machine: spell(name || 'WSL'),
    path,
  }
}

export function machineOf(address: Address): string {
  return describeAddress(address).machine
}
