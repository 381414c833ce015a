import { simpleGit } from 'simple-git'
import { atExit } from '../../base/at-exit.ts'
import { SatchelError } from '../../base/errors.ts'
import { LIMITS } from '../../base/limits.ts'

/** Set inside a git hook, these would point git at the user's repository instead of the cache. */
const REPOSITORY_VARIABLE =
  /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|NAMESPACE|PREFIX|SHALLOW_FILE)$/i

export interface GitOptions {
  readonly signal?: AbortSignal
  readonly env?: Readonly<Record<string, string>>
}

/** The user's environment, pointed at one repository. */
export function gitEnvironment(repository: string): Record<string, string | undefined> {
  const inherited = Object.entries(process.env).filter(([key]) => !REPOSITORY_VARIABLE.test(key))
  // Errors are told apart by their English text.
  return { ...Object.fromEntries(inherited), GIT_DIR: repository, LC_ALL: 'C' }
}

/**
 * Runs git in a bare repository, for what needs no remote. Callers check that no argument can be
 * read as an option.
 */
export async function runGit(
  repository: string,
  args: readonly string[],
  { signal, env: extra }: GitOptions = {},
): Promise<string> {
  const env = { ...gitEnvironment(repository), ...extra }
  const watchdog = new AbortController()
  const abort = AbortSignal.any(signal ? [signal, watchdog.signal] : [watchdog.signal])
  using _ = atExit(() => watchdog.abort())
  const git = simpleGit({
    baseDir: repository,
    abort,
    completion: { onClose: true, onExit: false },
    allowEnvironment: Object.keys(env),
    allowConfig: ['*'],
    unsafe: { allowUnsafeConfigEnvCount: true, allowUnsafeTemplateDir: true },
    // Ctrl+C reaches git too, and simple-git would take its silent death for success.
    errors: (error, { exitCode }) =>
      error ?? (exitCode === 0 ? undefined : new Error('git was stopped')),
  })
  git.env(env).outputHandler((_command, stdout, stderr) => {
    let bytes = 0
    for (const stream of [stdout, stderr]) {
      stream.on('data', (chunk: Buffer) => {
        bytes += chunk.length
        if (bytes > LIMITS.listingBytes) watchdog.abort(tooManyFiles())
      })
    }
  })

  try {
    return await git.raw([...args])
  } catch (error) {
    throw abort.aborted ? abort.reason : error
  }
}

export function tooManyFiles(): SatchelError {
  return new SatchelError(
    'limit',
    'The repository has too many files to list.',
    'Clone it yourself and import the folder that you need.',
  )
}
