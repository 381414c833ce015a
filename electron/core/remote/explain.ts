// What ssh, docker and wsl say when they fail, as a cause. Each line of a hint ends in what to run.
import type { ProblemCode } from '../../../shared/problem.ts'
import type { Transport } from '../../../shared/remote.ts'
import { abridge } from '../../../shared/words.ts'
import { SatchelError } from '../base/errors.ts'
import { machineOf, type Address } from './address.ts'
import type { Ending } from './transport.ts'

type Explanation = readonly [sign: RegExp, code: ProblemCode, message: string, hint: string]

const NO_CONNECTION = /connect to host .*: (.+)/
const CHANGED_KEY = /Host key for ([\w[][\w.:[\]-]*) has changed/
const NO_SHELL =
  /is not recognized as (an internal|the name|a name)|"sh": executable file not found/

/** The first that fits counts. Only `network` is worth trying again unasked. */
const EXPLANATIONS: Record<Transport, (address: Address, said: string) => Explanation[]> = {
  ssh(address, said) {
    const [machine, login] = [machineOf(address), loginCommand(address)]
    return [
      [
        /IDENTIFICATION HAS CHANGED|REVOKED HOST KEY/,
        'refused',
        `The host key of ${machine} has changed. The server was set up anew, or another machine poses as it.`,
        `If its administrator confirms the change, forget the old key with: ssh-keygen -R "${CHANGED_KEY.exec(said)?.[1] ?? address.host}"\nThen check the new fingerprint: ${login}`,
      ],
      [
        /Host key verification failed/,
        'refused',
        `The host key of ${machine} is not known yet, and Satchel never accepts one for you.`,
        `Connect once in a terminal, and check the fingerprint: ${login}`,
      ],
      [
        /Permission denied \(|Too many authentication failures/,
        'no-access',
        `${machine} accepted none of your keys, and Satchel never asks for a password.`,
        `If your key has a passphrase, load it with: ssh-add\nOr put your key there with: ${login.replace('ssh', 'ssh-copy-id')}`,
      ],
      [
        /Could not resolve hostname/,
        'network',
        `No host named ${address.host} was found.`,
        'Check the name, your network, and the aliases in ~/.ssh/config.',
      ],
      [
        NO_CONNECTION,
        'network',
        `${machine} cannot be reached: ${NO_CONNECTION.exec(said)?.[1]?.toLowerCase()}.`,
        `Check that it is on and that your network reaches it. Try: ${login}`,
      ],
      [
        /(kex|ssh)_exchange_identification|during banner exchange/,
        'network',
        `${machine} cannot be reached: no SSH server answers there.`,
        `Check that it is on and that your network reaches it. Try: ${login}`,
      ],
      [
        /Bad configuration option|Bad owner or permissions/i,
        'bad-config',
        `ssh cannot use its config. ${said.split('\n')[0]}`,
        `Correct that, and try: ${login}`,
      ],
    ]
  },
  docker: ({ host }) => [
    [
      /No such container/i,
      'not-found',
      `There is no container named ${host}.`,
      'See which there are with: docker ps --all',
    ],
    [
      /container \S+ is (not running|paused|restarting)/i,
      'network',
      `The container ${host} is not running.`,
      `Start it with: docker start ${host}`,
    ],
    [
      /permission denied while trying to connect/i,
      'no-access',
      'Your user may not use Docker.',
      'Have it added to the group docker, and try: docker ps',
    ],
    [
      /(Cannot|failed to) connect to the docker|error during connect/i,
      'network',
      'Docker is not running.',
      'Start it, and try: docker ps',
    ],
  ],
  wsl: ({ host }) => [
    [
      /no distribution with the supplied name|has no installed distributions|WSL_E_\w*DISTRO_NOT_FOUND/i,
      'not-found',
      host ? `WSL has no distribution named ${host}.` : 'WSL has no distribution.',
      'See which there are with: wsl --list',
    ],
  ],
}

/** For a program that ended without an answer. */
export function explainEnding(address: Address, { code, errors }: Ending): SatchelError {
  const machine = machineOf(address)
  // An older wsl writes UTF-16 whatever it is told.
  const said = errors.replaceAll(/[^\P{Cc}\n]/gu, '').trim()
  // Under any other code ssh has done its part, and what was said is not its own.
  const isOfTransport = address.transport !== 'ssh' || code === 255
  const known = EXPLANATIONS[address.transport](address, said).find(([sign]) => sign.test(said))
  if (known && isOfTransport) return new SatchelError(known[1], known[2], known[3])
  if (NO_SHELL.test(said)) return unsupported(address, 'has no sh')

  // The last line of Node's own report is only its version.
  const cause = abridge(/^\w*Error\b.*/m.exec(said)?.[0] ?? said.split('\n').at(-1) ?? '', 300)
  const hint = `Check that this gives you a shell: ${loginCommand(address)}`
  // Past 128 it was killed, as when its container stops.
  return code === null || code > 128
    ? new SatchelError('network', `The connection to ${machine} ended. ${cause}`.trim(), hint)
    : new SatchelError('program-failed', `Satchel stopped on ${machine}. ${cause}`.trim(), hint)
}

export function unsupported(address: Address, trait: string): SatchelError {
  return new SatchelError(
    'refused',
    `${machineOf(address)} ${trait}, so Satchel cannot run there.`,
    'It needs a recent Linux or macOS, on x64 or arm64. On Windows, use WSL.',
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
