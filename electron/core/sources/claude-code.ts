// What the user's Claude Code records of its plugins. It is only ever read.
import { existsSync } from 'node:fs'
import { homedir } from 'node:os'
import path from 'node:path'
import type { ClaudeCodePlugin } from '../../../shared/sources.ts'
import { compareText } from '../../../shared/words.ts'
import { expandTilde, realLocation } from '../base/paths.ts'
import { asFields, asText, readOptionalJson, type Fields } from '../base/text/json.ts'

/** One plugin in one scope. */
export interface ClaudeCodeInstall extends Omit<ClaudeCodePlugin, 'reference'> {
  /** Set if it is installed for this project alone. */
  readonly project?: string
}

export function claudeConfigFolder(): string {
  return path.resolve(expandTilde(process.env.CLAUDE_CONFIG_DIR || '~/.claude'))
}

export function isClaudeConfigFolder(folder: string): boolean {
  return realLocation(folder) === realLocation(claudeConfigFolder())
}

/** The file with its MCP servers and projects. */
export function claudeStateFile(): string {
  return path.join(process.env.CLAUDE_CONFIG_DIR ? claudeConfigFolder() : homedir(), '.claude.json')
}

export function claudeCodeInstalls(): ClaudeCodeInstall[] {
  return Object.entries(asFields(readRecord('installed_plugins.json').plugins))
    .flatMap(([id, installs]) => {
      const [, name = id, marketplace = ''] = /^(.+)@([^@]*)$/s.exec(id) ?? []
      // Version 1 of the file has one install for each plugin, version 2 a list.
      return [installs]
        .flat()
        .map(asFields)
        .map(({ installPath, version, scope, projectPath }) => ({
          name,
          marketplace,
          version: asText(version) ?? '',
          path: nativePlace(asText(installPath)) ?? '',
          project: scope === 'user' || projectPath === homedir() ? undefined : asText(projectPath),
        }))
    })
    .toSorted((a, b) => compareText(a.name, b.name))
}

export function nativePlace(given: string | undefined): string | undefined {
  return given && path.resolve(claudeConfigFolder(), expandTilde(given))
}

export function readRecord(file: string): Fields {
  return readOptionalJson(path.join(claudeConfigFolder(), 'plugins', file))
}

/** Claude Code installs each version in `cache/<marketplace>/<plugin>/<version>`. */
export function isVersionOf(install: Pick<ClaudeCodePlugin, 'path'>, folder: string): boolean {
  const versions = path.dirname(folder)
  const isCached = path.basename(path.resolve(versions, '../..')) === 'cache'
  return install.path === folder || (isCached && path.dirname(install.path) === versions)
}

/** For an entry that names such a folder: it follows Claude Code's updates. */
export function currentInstall(folder: string): string {
  if (path.basename(path.resolve(folder, '../../..')) !== 'cache') return folder
  const installs = claudeCodeInstalls().filter(
    (install) => isVersionOf(install, folder) && existsSync(install.path),
  )
  return installs.some((plugin) => plugin.path === folder) ? folder : (installs[0]?.path ?? folder)
}
