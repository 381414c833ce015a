// Runs a script of `sh` on another machine, through the user's own ssh, docker or wsl.
import type { ChildProcessWithoutNullStreams } from 'node:child_process'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Transport } from '../../../shared/remote.ts'
import { SatchelError } from '../base/errors.ts'
import { findPrograms, startProgram, stopProgram } from '../base/programs.ts'
import type { Address } from './address.ts'

/** On the command line these come before the user's config, which decides all else. */
const SSH_OPTIONS = [
  'BatchMode=yes',
  'StrictHostKeyChecking=yes',
  'UpdateHostKeys=no',
  'ConnectTimeout=15',
  'ServerAliveInterval=5',
  'ServerAliveCountMax=3',
  'LogLevel=ERROR',
  // A shared connection is used, and never started: the user's sessions must not end with ours.
  'ControlMaster=no',
  // What a host is set up to do for a person at a terminal.
  'ClearAllForwardings=yes',
  'ForwardX11=no',
  'PermitLocalCommand=no',
  'RemoteCommand=none',
]

/** For a jump host, which gets none of the options. wsl would write its errors in UTF-16. */
const TRANSPORT_VARIABLES = {
  SSH_ASKPASS_REQUIRE: 'never',
  WSL_UTF8: '1',
  ELECTRON_RUN_AS_NODE: undefined,
}

const HOW_TO_GET: Record<Transport, string> = {
  ssh: 'Install the OpenSSH client: the package openssh-client, or on Windows the optional feature OpenSSH Client.',
  docker: 'Install Docker, or put its command on PATH.',
  wsl: 'It is a part of Windows. Run there: wsl --install',
}

const KEPT_ERROR_LENGTH = 8192
/** A proxy command may keep the streams open after ssh has gone. */
const LAST_OUTPUT_MS = 500

/** One word for `sh`. */
export function quote(word: string): string {
  return `'${word.replaceAll("'", "'\\''")}'`
}

/** The command for this computer. */
function farCommand(address: Address, script: string): string[] {
  const { transport, user, host, port } = address
  const [program] = findPrograms(transport)
  if (!program)
    throw new SatchelError(
      'not-found',
      `${transport} was not found on this computer.`,
      HOW_TO_GET[transport],
    )
  const shell = ['sh', '-c', script]
  const args: Record<Transport, string[]> = {
    ssh: [
      '-T',
      ...SSH_OPTIONS.flatMap((setting) => ['-o', setting]),
      ...option('-l', user),
      ...option('-p', port),
      '--',
      host,
      forAnyShell(script),
    ],
    docker: ['exec', '-i', ...option('--user', user), host, ...shell],
    wsl: [...option('--distribution', host), ...option('--user', user), '--exec', ...shell],
  }
  return [program, ...args[transport]]
}

function option(name: string, value?: string | number): string[] {
  return value ? [name, String(value)] : []
}

/**
 * sshd gives its command to the login shell, and sh, csh and fish agree on little. So each byte
 * that could mean something to one of them travels as an octal escape.
 */
function forAnyShell(script: string): string {
  const escaped = Buffer.from(script)
    .toString('latin1')
    .replaceAll(/[^\w ./=:,]/g, (byte) => `\\${byte.charCodeAt(0).toString(8).padStart(3, '0')}`)
  return `exec sh -c 'eval "$(printf "${escaped}")"'`
}

export interface Ending {
  readonly code: number | null
  /** The end of what it wrote to its error stream. */
  readonly errors: string
}

export interface FarProcess extends Pick<ChildProcessWithoutNullStreams, 'stdin' | 'stdout'> {
  /** Never rejects. */
  readonly ended: Promise<Ending>
  /** Ends the program on this computer. The one there sees its input end. */
  cut(): void
}

export function startThere(address: Address, script: string): FarProcess {
  const child = startProgram(farCommand(address, script), {
    ...process.env,
    ...TRANSPORT_VARIABLES,
  })
  let errors = ''
  child.stderr.setEncoding('utf8').on('data', (text: string) => {
    errors = (errors + text).slice(-KEPT_ERROR_LENGTH)
  })
  const ended = new Promise<Ending>((resolve) => {
    const end = (code: number | null): void => resolve({ code, errors })
    child.on('error', ({ message }) => resolve({ code: null, errors: message }))
    child.on('exit', (code) => void sleep(LAST_OUTPUT_MS, code, { ref: false }).then(end))
    child.on('close', end)
  })
  const cut = (): void => {
    if (child.exitCode === null && child.signalCode === null) stopProgram(child)
  }
  return { stdin: child.stdin, stdout: child.stdout, ended, cut }
}
