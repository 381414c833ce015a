// What git, adk and Hermes have in the user's terminal, and would lack in an app started from the Dock.
import { setTimeout as sleep } from 'node:timers/promises'
import { session } from 'electron'
import { shellEnv } from 'shell-env'

const SHELL_PATIENCE_MS = 5000
const WANTED =
  /^(PATH|SSH_AUTH_SOCK|HERMES_(HOME|BUNDLED_SKILLS)|SATCHEL_HERMES|CLAUDE_CONFIG_DIR|CODEX_HOME|XDG_STATE_HOME|GIT_\w+|GH_\w+|DOCKER_\w+|AITHER_\w+|(https?|all|no)_proxy)$/i
const PROXY_SCHEMES: Record<string, string> = {
  PROXY: 'http',
  HTTPS: 'https',
  SOCKS: 'socks4',
  SOCKS5: 'socks5h',
}

let variables: Promise<Record<string, string>> | undefined

export function loginShellVariables(): Promise<Record<string, string>> {
  return (variables ??= askLoginShell())
}

async function askLoginShell(): Promise<Record<string, string>> {
  const startedFromTerminal = process.env.TERM !== undefined
  if (startedFromTerminal || process.platform === 'win32') return {}
  const none: Record<string, string> = {}
  const all = await Promise.race([
    shellEnv().catch(() => none),
    sleep(SHELL_PATIENCE_MS, none, { ref: false }),
  ])
  return Object.fromEntries(Object.entries(all).filter(([name]) => WANTED.test(name)))
}

/** The system's proxy for a URL, as git spells one. */
export async function systemProxyFor(url: string): Promise<string | undefined> {
  const rules = await session.defaultSession.resolveProxy(url).catch(() => '')
  const [, kind = '', address] = /^(\w+) ([^\s;]+)/.exec(rules) ?? []
  return PROXY_SCHEMES[kind] && `${PROXY_SCHEMES[kind]}://${address}`
}
