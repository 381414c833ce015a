import type { ProblemCode } from '../../../../shared/problem.ts'
import { errorMessage, SatchelError } from '../../base/errors.ts'
import { hideCredentials } from '../reference.ts'

interface Explanation {
  readonly sign: RegExp
  readonly code: ProblemCode
  readonly cause: (url: string) => string
  readonly hint: string
}

const EXPLANATIONS: readonly Explanation[] = [
  {
    sign: /spawn git ENOENT/,
    code: 'git-missing',
    cause: () => 'git is not installed, or is not on PATH',
    hint: 'Install it from https://git-scm.com and try again.',
  },
  {
    sign: /No space left on device/,
    code: 'disk',
    cause: (url) => `The disk filled up while fetching ${url}`,
    hint: 'Free some space and try again.',
  },
  {
    sign: /Host key verification failed/,
    code: 'no-access',
    cause: (url) => `ssh does not know the host of ${url}`,
    hint: 'Connect to it once with ssh in a terminal, check its fingerprint, and try again.',
  },
  {
    sign: /could not read (Username|Password)|Authentication failed|Permission denied \(|error: 40[13]|Access denied/i,
    code: 'no-access',
    cause: (url) => `${url} is private or does not exist`,
    hint: 'Check the address. If it is private, set up git credentials or an SSH key so that "git clone" works without a prompt.',
  },
  {
    sign: /certificate|SSL|TLS/,
    code: 'network',
    cause: (url) => `No secure connection could be made to ${url}`,
    hint: "If a proxy inspects your traffic, name its certificate in git's http.sslCAInfo.",
  },
  {
    sign: /resolve (host|proxy)|unable to (connect|look up)|Failed to connect|Couldn't connect|Connection (refused|reset|timed out|closed)|unreachable|early EOF|hung up|Empty reply|error: (407|429|5\d\d)|CONNECT/i,
    code: 'network',
    cause: (url) => `Cannot reach ${url}`,
    hint: 'Check the address, your network and your proxy, and try again.',
  },
  {
    sign: /not found|does not appear to be a git repository|not a git repository|not exported|not valid: is this a git/i,
    code: 'not-found',
    cause: (url) => `There is no git repository at ${url}`,
    hint: 'Check the address. The repository may have moved, or be private.',
  },
]

/** Turns what git printed into a cause and a remedy. Cancellation passes through. */
export function explainGitError(error: unknown, url: string): unknown {
  if (error instanceof SatchelError || (error instanceof Error && error.name === 'AbortError')) {
    return error
  }
  const output = hideCredentials(errorMessage(error))
  const shownUrl = hideCredentials(url)
  // Quoted addresses are left out, so that a repository's name cannot pass for a symptom.
  const symptoms = output.replaceAll(url, '').replace(/'[^'\s]*\/[^'\s]*'/g, '')
  const known = EXPLANATIONS.find(({ sign }) => sign.test(symptoms))
  if (known) return new SatchelError(known.code, `${known.cause(shownUrl)}.`, known.hint)
  const detail = /^(?:fatal|error): (.*)/m.exec(output)?.[1] ?? output.trim()
  return new SatchelError(
    'git-failed',
    `git could not fetch ${shownUrl}: ${detail}`,
    'Check that "git clone" works for this address in a terminal.',
  )
}
