import { execFileSync, spawn, type ChildProcess } from 'node:child_process'
import { once } from 'node:events'
import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs'
import { createServer } from 'node:net'
import { tmpdir, userInfo } from 'node:os'
import path from 'node:path'
import { LIBRARY_PATH, SSH, SSH_KEYGEN, SSHD, SSHD_PARTS } from './ssh-programs.ts'
import { listenOnLoopback, Relay } from './ssh-relay.ts'

const SYSTEM_FOLDERS = ['/usr/bin', '/bin']

/** Names for the one server: one that lets the user in, and three that do not. */
export const HOSTS = {
  good: 'server',
  wrongKey: 'locked',
  unknown: 'stranger',
  changedKey: 'rebuilt',
} as const

/**
 * A real OpenSSH server on loopback, behind a relay. While it lives, the `ssh` on this process's
 * PATH leads there whatever host it is given, and reads nothing of the developer's.
 */
export class SshServer implements AsyncDisposable {
  readonly relay = new Relay()
  /** The HOME on the far side. */
  readonly user: string
  readonly #folder = realpathSync(mkdtempSync(path.join(tmpdir(), 'satchel-ssh-')))
  readonly #nearPath = process.env.PATH
  #sshd: ChildProcess | undefined

  /** Give a sandbox's `user`, which makes its home the far one. */
  static async start(user: string): Promise<SshServer> {
    const server = new SshServer(user)
    try {
      await server.#start()
      return server
    } catch (error) {
      await server[Symbol.asyncDispose]()
      throw error
    }
  }

  private constructor(user: string) {
    this.user = user
  }

  /** For `--hermes-home`. */
  address(home = path.join(this.user, '.hermes'), host: string = HOSTS.good): string {
    return `ssh://${userInfo().username}@${host}${home}`
  }

  /** The far PATH has the system's programs and this Node, but for those named. */
  leaveOffPath(...names: string[]): void {
    const programs = new Map<string, string>()
    for (const folder of SYSTEM_FOLDERS)
      for (const name of readdirSync(folder)) programs.set(name, path.join(folder, name))
    programs.set('node', process.execPath)
    for (const name of names) programs.delete(name)
    this.#fillPath(programs)
  }

  #fillPath(links: ReadonlyMap<string, string>): void {
    rmSync(this.#path('far-bin'), { recursive: true, force: true })
    mkdirSync(this.#path('far-bin'))
    for (const [name, target] of links) symlinkSync(target, this.#path('far-bin', name))
  }

  async #start(): Promise<void> {
    const env = { LD_LIBRARY_PATH: LIBRARY_PATH }
    for (const key of ['host', 'key', 'other'])
      execFileSync(SSH_KEYGEN, ['-q', '-t', 'ed25519', '-N', '', '-f', this.#path(key)], { env })
    // Whole folders, since a link for each program costs more than starting the server.
    const folders = SYSTEM_FOLDERS.map((folder, index) => [String(index), folder] as const)
    this.#fillPath(new Map([['node', process.execPath], ...folders]))
    const port = await freePort()
    this.#configureServer(port)
    const sshd = spawn(SSHD, ['-D', '-e', '-f', this.#path('sshd_config')], {
      env,
      stdio: ['ignore', 'ignore', 'pipe'],
    })
    this.#sshd = sshd
    await new Promise<void>((resolve, reject) => {
      let log = ''
      sshd.stderr.on('data', (text) => (log += text).includes('Server listening') && resolve())
      sshd.on('error', reject).on('close', () => reject(new Error(`sshd did not start: ${log}`)))
    })
    this.#configureClient(await this.relay.open(port))
  }

  #configureServer(port: number): void {
    const folders = ['', ...SYSTEM_FOLDERS.keys()].map((name) => this.#path('far-bin', `${name}`))
    const far = [`HOME=${this.user}`, `PATH=${folders.join(':')}`, 'GIT_CONFIG_NOSYSTEM=1']
    this.#write('sshd_config', [
      `ListenAddress 127.0.0.1:${port}`,
      `HostKey "${this.#path('host')}"`,
      `AuthorizedKeysFile "${this.#path('key.pub')}"`,
      'AuthenticationMethods publickey',
      'PidFile none',
      'StrictModes no',
      'PermitUserRC no',
      'DisableForwarding yes',
      `SetEnv ${far.map((variable) => `"${variable}"`).join(' ')}`,
      // sshd starts a command in the account's real home folder.
      'ForceCommand cd && exec /bin/sh -c "$SSH_ORIGINAL_COMMAND"',
      ...SSHD_PARTS,
    ])
  }

  #configureClient(port: number): void {
    const known = (host: string, key: string) =>
      `${host} ${readFileSync(this.#path(`${key}.pub`), 'utf8').trim()}`
    this.#write('known_hosts', [known(HOSTS.good, 'host'), known(HOSTS.changedKey, 'other')])
    this.#write('ssh_config', [
      `Host ${HOSTS.unknown}\nHostKeyAlias ${HOSTS.unknown}`,
      `Host ${HOSTS.changedKey}\nHostKeyAlias ${HOSTS.changedKey}`,
      `Host ${HOSTS.wrongKey}\nIdentityFile "${this.#path('other')}"`,
      `Host * !${HOSTS.wrongKey}\nIdentityFile "${this.#path('key')}"`,
      'Host *',
      'HostName 127.0.0.1',
      `Port ${port}`,
      `HostKeyAlias ${HOSTS.good}`,
      // The default costs a tenth of a second for each connection.
      'KexAlgorithms curve25519-sha256',
      'IdentitiesOnly yes',
      'IdentityAgent none',
      `UserKnownHostsFile "${this.#path('known_hosts')}"`,
      'GlobalKnownHostsFile /dev/null',
    ])
    // ssh finds ~/.ssh by the account and not by HOME, so only -F keeps it out of there.
    mkdirSync(this.#path('bin'))
    const command = `'${SSH}' -F '${this.#path('ssh_config')}' "$@"`
    this.#write(
      'bin/ssh',
      ['#!/bin/sh', `LD_LIBRARY_PATH='${LIBRARY_PATH}' exec ${command}`],
      0o755,
    )
    process.env.PATH = `${this.#path('bin')}${path.delimiter}${this.#nearPath}`
  }

  #write(name: string, lines: string[], mode = 0o600): void {
    writeFileSync(this.#path(name), `${lines.join('\n')}\n`, { mode })
  }

  #path(...parts: string[]): string {
    return path.join(this.#folder, ...parts)
  }

  async [Symbol.asyncDispose](): Promise<void> {
    process.env.PATH = this.#nearPath
    await this.relay[Symbol.asyncDispose]()
    if (this.#sshd?.kill()) await once(this.#sshd, 'exit')
    rmSync(this.#folder, { recursive: true, force: true, maxRetries: 5 })
  }
}

async function freePort(): Promise<number> {
  const server = createServer()
  const port = await listenOnLoopback(server)
  await new Promise((resolve) => server.close(resolve))
  return port
}
