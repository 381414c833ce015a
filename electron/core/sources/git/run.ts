import { Readable } from 'node:stream'
import { simpleGit, type SimpleGitProgressEvent } from 'simple-git'
import { SatchelError } from '../../errors.ts'
import { LIMITS } from '../../limits.ts'
import type { Task } from '../../task.ts'
import { hideCredentials } from '../reference.ts'

/** A slow download is fine. One that says nothing for this long is not. */
const SILENCE_MS = 90_000

/** Set inside a git hook, these would point git at the user's repository instead of the cache. */
const REPOSITORY_VARIABLE =
  /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|NAMESPACE|PREFIX|SHALLOW_FILE)$/i

export interface GitOptions extends Task {
  readonly env?: Readonly<Record<string, string>>
}

/** The user's environment, with their credentials and proxy, but with no way to prompt. */
export function gitEnvironment(repository: string): Record<string, string | undefined> {
  const inherited = Object.entries(process.env).filter(([key]) => !REPOSITORY_VARIABLE.test(key))
  return {
    ...Object.fromEntries(inherited),
    GIT_DIR: repository,
    GIT_TERMINAL_PROMPT: '0',
    GCM_INTERACTIVE: 'never',
    // Makes ssh fail instead of asking on the terminal, without replacing the user's ssh command.
    SSH_ASKPASS_REQUIRE: 'force',
    SSH_ASKPASS: process.env.SSH_ASKPASS ?? 'false',
    // Ends a transport helper that is left behind by a cancelled fetch.
    GIT_HTTP_LOW_SPEED_LIMIT: '1',
    GIT_HTTP_LOW_SPEED_TIME: String((2 * SILENCE_MS) / 1000),
    // Errors are told apart by their English text.
    LC_ALL: 'C',
  }
}

/** For a command that talks to `url`. */
export async function networkOptions(
  url: string,
  { signal, onProgress, proxyFor }: Task,
): Promise<GitOptions> {
  const hasOwnProxy = Object.keys(process.env).some((key) => /^(https?|all)_proxy$/i.test(key))
  const proxy = hasOwnProxy || !/^https?:/.test(url) ? undefined : await proxyFor?.(url)
  const message = `Fetching ${hideCredentials(url)}`
  onProgress?.({ message })
  return {
    signal,
    env: proxy ? { all_proxy: proxy } : {},
    onProgress: ({ fraction }) => onProgress?.({ message, fraction }),
  }
}

/** Runs git in a bare repository. Callers check that no argument can be read as an option. */
export async function runGit(
  repository: string,
  args: readonly string[],
  { signal, onProgress, env: extra }: GitOptions = {},
): Promise<string> {
  const env = { ...gitEnvironment(repository), ...extra }
  const watchdog = new AbortController()
  const abort = AbortSignal.any(signal ? [signal, watchdog.signal] : [watchdog.signal])
  const silence = setTimeout(() => watchdog.abort(new Error('Connection timed out')), SILENCE_MS)
  const git = simpleGit({
    baseDir: repository,
    abort,
    completion: { onClose: true, onExit: false },
    allowEnvironment: Object.keys(env),
    allowConfig: ['*'],
    unsafe: { allowUnsafeConfigEnvCount: true, allowUnsafeTemplateDir: true },
    ...(onProgress && {
      progress: ({ stage, progress }: SimpleGitProgressEvent) =>
        onProgress({
          message: stage,
          fraction: stage === 'receiving' ? progress / 100 : undefined,
        }),
    }),
  })
  git.env(env).outputHandler((_, stdout, stderr) => {
    let bytes = 0
    for (const stream of [stdout, stderr]) {
      stream.on('data', (chunk: Buffer) => {
        silence.refresh()
        bytes += chunk.length
        if (bytes > LIMITS.listingBytes) watchdog.abort(tooManyFiles())
      })
      // A transport helper outlives the git that started it, and would hold the pipes open.
      if (stream instanceof Readable) abort.addEventListener('abort', () => stream.destroy())
    }
  })

  try {
    return await git.raw([...args])
  } catch (error) {
    throw abort.aborted ? abort.reason : error
  } finally {
    clearTimeout(silence)
  }
}

function tooManyFiles(): SatchelError {
  return new SatchelError(
    'limit',
    'The repository has too many files to list.',
    'Clone it yourself and import the folder that you need.',
  )
}
