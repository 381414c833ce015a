import path from 'node:path'

const PERSONAL =
  /^(GIT_|HERMES_|CLAUDE_|CODEX_|OPENAI_|OPENROUTER_|SKILL_RETRIEVER_|AITHER_|SATCHEL_HERMES$|XDG_|SSH_|ELECTRON_RUN_AS_NODE)|_proxy$/i

/** Makes `home` the user's home for this process and its children. */
export function enterEnvironment(home: string): void {
  for (const name of Object.keys(process.env)) if (PERSONAL.test(name)) delete process.env[name]
  Object.assign(process.env, {
    HOME: home,
    USERPROFILE: home,
    LOCALAPPDATA: path.join(home, 'AppData'),
    HERMES_HOME: path.join(home, '.hermes'),
    GIT_CONFIG_NOSYSTEM: '1',
  })
}
