// What every run of the user's npm has in common.
import path from 'node:path'
import { folderPath } from './programs.ts'
import { redactAndTruncate } from './text/quoting.ts'

const NO_NETWORK =
  /\b(?:ENOTFOUND|EAI_AGAIN|ECONN[A-Z]+|ETIMEDOUT|E(?:NET|HOST)UNREACH|E50[234]|Connection(?:Refused|Closed)|FailedToOpenSocket|DNSResolveFailed)\b/

/** For a run in `folder`, in which no package may start a program. */
export function inertNpmVariables(folder: string): Record<string, string> {
  // Some versions prepare a git or folder package in spite of the flag, in an npm of its own that inherits these.
  const nothing = path.join(folder, 'no-such-program')
  return {
    npm_config_ignore_scripts: 'true',
    npm_config_script_shell: nothing,
    npm_config_git: nothing,
    npm_config_allow_git: 'none',
    npm_config_loglevel: 'error',
    // By default it takes over a minute to say that there is no network.
    npm_config_fetch_retry_mintimeout: '500',
    npm_config_fetch_retry_maxtimeout: '2000',
  }
}

/** npm looks for node on PATH, which an app started from the desktop may lack. */
export function pathFor(program: string): string {
  return [...folderPath(), path.dirname(program)].join(path.delimiter)
}

export function hasProxyVariable(): boolean {
  return Object.keys(process.env).some((name) => /^https?_proxy$/i.test(name))
}

/** The code in npm's or Bun's output that says why there was no connection. */
export function networkFault(output: string): string | undefined {
  return NO_NETWORK.exec(output)?.[0]
}

export function npmWords(output: string): string {
  return redactAndTruncate(output.replace(/^npm (?:error|ERR!) ?(?:A complete log.*)?/gm, ''))
}
