// The git commands that talk to a remote. simple-git can signal only git itself, which would leave
// git-remote-http or ssh running, so these get a process group of their own.
import { once } from 'node:events'
import { errorMessage } from '../../base/errors.ts'
import { LIMITS } from '../../base/limits.ts'
import { startProgram, stopProgram } from '../../base/programs.ts'
import type { Task } from '../../base/task.ts'
import { hideCredentials } from '../reference.ts'
import { gitEnvironment, tooManyFiles, type GitOptions } from './run.ts'

/** A slow download is fine. One that says nothing for this long is not. */
const SILENCE_MS = 90_000
const KEPT_ERROR_LENGTH = 100_000

const UNATTENDED = {
  GIT_TERMINAL_PROMPT: '0',
  GCM_INTERACTIVE: 'never',
  // Makes ssh fail instead of asking on the terminal, without replacing the user's ssh command.
  SSH_ASKPASS_REQUIRE: 'force',
  // Ends a stalled git whose Satchel was killed outright.
  GIT_HTTP_LOW_SPEED_LIMIT: '1',
  GIT_HTTP_LOW_SPEED_TIME: String((2 * SILENCE_MS) / 1000),
}

export interface TransferOptions {
  readonly signal?: AbortSignal
  readonly proxy?: string
  readonly onFraction: (fraction?: number) => void
}

export interface Extras {
  readonly input?: string
  readonly variables?: Readonly<Record<string, string>>
  readonly silenceMs?: number
  /** Hears what it says on the side, such as warnings. */
  readonly onRemark?: (text: string) => void
}

export async function transferOptions(
  url: string,
  { signal, onProgress, proxyFor }: Task,
): Promise<TransferOptions> {
  const hasOwnProxy = Object.keys(process.env).some((key) => /^(https?|all)_proxy$/i.test(key))
  const proxy = hasOwnProxy || !/^https?:/.test(url) ? undefined : await proxyFor?.(url)
  const message = `Fetching ${hideCredentials(url)}`
  onProgress?.({ message })
  return { signal, proxy, onFraction: (fraction) => onProgress?.({ message, fraction }) }
}

/** With the user's credentials and proxy, but no way to prompt. Settles only once git has ended. */
export async function runTransfer(
  repository: string,
  args: readonly string[],
  { signal, proxy, onFraction }: TransferOptions,
  { input, variables, silenceMs = SILENCE_MS, onRemark }: Extras = {},
): Promise<string> {
  signal?.throwIfAborted()
  const env = {
    SSH_ASKPASS: 'false',
    ...gitEnvironment(repository),
    ...UNATTENDED,
    ...variables,
    ...(proxy && { all_proxy: proxy }),
  }
  const git = startProgram(['git', ...args], env, repository)
  let stoppedFor: unknown
  const stop = (reason: unknown): void => {
    stoppedFor ??= reason
    stopProgram(git)
    // A shared ssh connection has left the group, and may hold the pipes open.
    git.stdout.destroy()
    git.stderr.destroy()
  }
  const cancel = (): void => stop(signal?.reason)
  const silence = setTimeout(() => stop(new Error('Connection timed out')), silenceMs)
  signal?.addEventListener('abort', cancel)

  let [output, errors] = ['', '']
  // A git that fails at once does not read its input.
  git.stdin.on('error', () => undefined).end(input)
  git.stdout.setEncoding('utf8').on('data', (text: string) => {
    silence.refresh()
    output += text
    if (output.length > LIMITS.listingBytes) stop(tooManyFiles())
  })
  git.stderr.setEncoding('utf8').on('data', (text: string) => {
    silence.refresh()
    errors = (errors + text).slice(-KEPT_ERROR_LENGTH)
    onRemark?.(text)
    // One chunk may hold many reports, of several stages.
    for (const [, stage, percent] of text.matchAll(/(\w+) \w+: +(\d+)% \(/g))
      onFraction(stage === 'Receiving' ? Number(percent) / 100 : undefined)
  })

  const [code] = await once(git, 'close').catch((error: unknown) => {
    errors = errorMessage(error)
    return []
  })
  clearTimeout(silence)
  signal?.removeEventListener('abort', cancel)
  if (code === 0 && !stoppedFor) return output
  throw stoppedFor ?? new Error(errors || 'git was stopped')
}

/** For a command that needs no remote, and takes more ids than a command line holds. */
export function feedGit(
  repository: string,
  args: readonly string[],
  lines: Iterable<string>,
  { signal, env: variables }: GitOptions = {},
): Promise<string> {
  const input = [...lines, ''].join('\n')
  return runTransfer(
    repository,
    args,
    { signal, onFraction: () => undefined },
    { input, variables },
  )
}
