// What ssh, docker and wsl say when they fail, as a cause and a command to run.
import type { ProblemCode } from '../../../shared/problem.ts'
import type { Transport } from '../../../shared/remote.ts'
import { SatchelError } from '../base/errors.ts'
import { machineOf, type Address } from './address.ts'
import type { Ending } from './transport.ts'

type Explanation = readonly [
  sign: RegExp,
  code: ProblemCode,
  message: string,
  advice: string,
  command: string,
]

/** The first that fits counts. Only `network` is worth trying again unasked. */
const EXPLANATIONS: Record<Transport, (address: Address, said: string) => Explanation[]> = {
  ssh(address, said) {
    const { host, port } = address
    const [machine, login] = [machineOf(address), loginCommand(address)]
    const known = /Host key for (\S+) has changed/.exec(said)?.[1]
    const entry = known?.match(/^[\w.:[\]-]+$/)?.[0] ?? (port ? `[${host}]:${port}` : host)
    return [
      [
        /IDENTIFICATION HAS CHANGED|Host key for \S+ has changed|REVOKED HOST KEY/,
        'refused',
        `The host key of ${machine} has changed. The server was set up anew, or another machine poses as it.`,
        'Ask its administrator. If the change is right, forget the old key and check the new one',
        `ssh-keygen -R "${entry}"; ${login}`,
      ],
      [
        /Host key verification failed/,
        'refused',
        `The host key of ${machine} is not known yet, and Satchel never accepts one for you.`,
        'Connect once in a terminal, and check the fingerprint',
        login,
      ],
      [
        /Permission denied \(|Too many authentication failures/,
        'no-access',
        `${machine} accepted none of your keys, and Satchel never asks for a password.`,
        'Load your key with ssh-add, or put it there with',
        login.replace('ssh', 'ssh-copy-id'),
      ],
      [
        /Could not resolve hostname/,
        'network',
        `No host named ${host} was found.`,
        'Check the name, your network, and the aliases in ~/.ssh/config. Try',
        login,
      ],
      [
        /connect to host .*: (.+)/,
        'network',
        `${machine} cannot be reached: ${/connect to host .*: (.+)/.exec(said)?.[1]?.toLowerCase()}.`,
        'Check that it is on and that your network reaches it. Try',
        login,
      ],
      [
        /Bad configuration option|Bad owner or permissions|bad configuration options/,
        'bad-config',
        `ssh cannot use its config: ${said.split('\n')[0]}`,
        'Correct that, and try',
        login,
      ],
    ]
  },
  docker: ({ host }) => [
    [
      /No such container/i,
      'not-found',
      `There is no container named ${host}.`,
      'See which there are with',
      'docker ps --all',
    ],
    [
      /is not running|is paused|is restarting/i,
      'network',
      `The container ${host} is not running.`,
      'Start it with',
      `docker start ${host}`,
    ],
    [
      /permission denied while trying to connect/i,
      'no-access',
      'Your user may not use Docker.',
      'Have it added to the group docker, and try',
      'docker ps',
    ],
    [
      /(Cannot|failed to) connect to the docker|error during connect/i,
      'network',
      'Docker is not running.',
      'Start it, and try',
      'docker ps',
    ],
  ],
  wsl: ({ host }) => [
    [
      /no distribution with the supplied name|has no installed distributions|WSL_E_\w*DISTRO_NOT_FOUND/i,
      'not-found',
      host ? `WSL has no distribution named ${host}.` : 'WSL has no distribution.',
      'See which there are with',
      'wsl --list',
    ],
  ],
}

const NO_SHELL =
  /is not recognized as (an internal|the name|a name)|"sh": executable file not found/

/** For a program that ended without an answer. */
export function explainEnding(address: Address, { code, errors }: Ending): SatchelError {
  const machine = machineOf(address)
  // An older wsl writes UTF-16 whatever it is told.
  const said = errors.replaceAll(/[^\P{Cc}\n]/gu, '').trim()
  const known = EXPLANATIONS[address.transport](address, said).find(([sign]) => sign.test(said))
  if (known) return withCommand(known[1], known[2], known[3], known[4])
  if (NO_SHELL.test(said)) return unsupported(address, 'has no sh')
  const last = said.split('\n').at(-1)?.slice(0, 300)
  const isCut = code === null || (code === 255 && address.transport === 'ssh')
  return withCommand(
    isCut ? 'network' : 'program-failed',
    isCut
      ? `The connection to ${machine} ended.${last ? ` ${last}` : ''}`
      : `Satchel could not run on ${machine}: ${last || `it ended with code ${code}.`}`,
    'Check that this gives you a shell',
    loginCommand(address),
  )
}

function withCommand(
  code: ProblemCode,
  message: string,
  advice: string,
  command: string,
): SatchelError {
  return new SatchelError(code, message, `${advice}: ${command}`, command)
}

export function unsupported(address: Address, trait: string): SatchelError {
  return new SatchelError(
    'refused',
    `${machineOf(address)} ${trait}, so Satchel cannot run there.`,
    'It needs Linux or macOS, on x64 or arm64. On Windows, use WSL.',
  )
}

function loginCommand({ transport, user, host, port }: Address): string {
  const words: Record<Transport, (string | number | undefined)[]> = {
    ssh: [port && `-p ${port}`, user ? `${user}@${host}` : host],
    docker: ['exec -it', user && `--user ${user}`, host, 'sh'],
    wsl: [host && `--distribution ${host}`, user && `--user ${user}`],
  }
  return [transport, ...words[transport]].filter(Boolean).join(' ')
}
