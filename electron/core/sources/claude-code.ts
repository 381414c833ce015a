// What the user's Claude Code records of its plugins and marketplaces. It is only ever read.
import { existsSync } from 'node:fs'
import { homedir } from 'node:os'
import path from 'node:path'
import type { ClaudeCodePlugin, Source } from '../../../shared/sources.ts'
import { compareText } from '../../../shared/words.ts'
import { expandTilde, isFolder, resolveInside } from '../base/paths.ts'
import { asFields, asText, readOptionalJson, type Fields } from '../base/text/json.ts'
import { githubUrl, hideCredentials, isGitUrl, isLocalUrl } from './reference.ts'

const MANIFEST_PATH = /(?:^|[/\\])\.claude-plugin[/\\]marketplace\.json$/

/** Claude Code keeps these names for Anthropic, and knows them with no record. */
export const RESERVED_MARKETPLACES = new Map([
  ['claude-plugins-official', 'anthropics/claude-plugins-official'],
  ['claude-code-plugins', 'anthropics/claude-code'],
  ['anthropic-agent-skills', 'anthropics/skills'],
])

/** One plugin in one scope. */
export interface ClaudeCodeInstall extends Omit<ClaudeCodePlugin, 'reference'> {
  /** Set if it is installed for this project alone. */
  readonly project?: string
}

export interface ClaudeCodeMarketplace {
  /** Missing for one that is a bare list, such as a marketplace.json on the web. */
  readonly source?: Source
  /** Its plugins, as Claude Code last saw them. */
  readonly listings: readonly Fields[]
}

export function claudeConfigFolder(): string {
  return path.resolve(expandTilde(process.env.CLAUDE_CONFIG_DIR || '~/.claude'))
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

/** Those whose files are there, each with what to import so that its updates keep coming. */
export function claudeCodePlugins(): ClaudeCodePlugin[] {
  const installs = claudeCodeInstalls().filter((install) => existsSync(install.path))
  const plugins = installs.map(({ name, marketplace, version, path: folder }) => {
    const id = `${name}@${marketplace}`
    const isNamable = /^[\w.-]+@[\w.-]+$/.test(id) && claudeCodeMarketplace(marketplace)
    const reference = isNamable ? `/plugin install ${id}` : folder
    return { name, marketplace, version, path: folder, reference }
  })
  return [...new Map(plugins.map((plugin) => [plugin.reference, plugin])).values()]
}

/** Where the user's Claude Code gets the marketplace of this name, as one would type it. */
export function claudeCodeMarketplace(name: string): string | undefined {
  const { git, path: folder, branch, subdir } = marketplaceSource(recordOf(name)) ?? {}
  if (subdir) return undefined
  return git ? [git, branch].filter(Boolean).join('#') : folder
}

/** Undefined if Claude Code no longer knows it. */
export function readClaudeCodeMarketplace(name: string): ClaudeCodeMarketplace | undefined {
  const record = recordOf(name)
  if (!record.source) return undefined
  const copy = expandTilde(asText(record.installLocation) ?? '')
  const source = marketplaceSource(record)
  const file = isFolder(copy)
    ? path.join(copy, source?.subdir ?? '', '.claude-plugin', 'marketplace.json')
    : copy
  const plugins = asFields(record.source).plugins ?? readOptionalJson(file).plugins
  return { source, listings: Array.isArray(plugins) ? plugins.map(asFields) : [] }
}

/** The repository that a marketplace's list gives for a plugin, if it is a remote one. */
export function listedRepository({ source }: Fields): Source | undefined {
  const { source: kind, repo, url, path: folder, ref } = asFields(source)
  if (!['github', 'url', 'git', 'git-subdir'].includes(asText(kind) ?? '')) return undefined
  const git = gitAddress(asText(repo) ?? asText(url) ?? '')
  const subdir = resolveInside('', asText(folder) ?? '')
  if (!isGitUrl(git) || isLocalUrl(git) || subdir === undefined) return undefined
  return { git, branch: asText(ref), subdir: subdir || undefined }
}

function recordOf(name: string): Fields {
  const { extraKnownMarketplaces } = readOptionalJson(
    path.join(claudeConfigFolder(), 'settings.json'),
  )
  const repo = RESERVED_MARKETPLACES.get(name)
  return asFields(
    readRecord('known_marketplaces.json')[name] ??
      asFields(extraKnownMarketplaces)[name] ??
      (repo && { source: { repo } }),
  )
}

function marketplaceSource(record: Fields): Source | undefined {
  const { source: kind, repo, url, path: place, ref } = asFields(record.source)
  const [address, given] = [asText(repo) ?? asText(url), asText(place)]
  const root = given?.replace(MANIFEST_PATH, '')
  if (given?.endsWith('.json') && root === given) return undefined
  if (!address) return root ? { path: nativePlace(root) } : undefined
  if (kind === 'url' && !address.endsWith('.git')) return undefined
  const subdir = resolveInside('', root ?? '') || undefined
  return { git: gitAddress(address), branch: asText(ref), subdir }
}

/** A token in the address would be written to the list of sources, and so to History. */
function gitAddress(address: string): string {
  return /^[\w-]+\/[\w.-]+$/.test(address) ? githubUrl(address) : hideCredentials(address)
}

function nativePlace(given: string | undefined): string | undefined {
  return given && path.resolve(claudeConfigFolder(), expandTilde(given))
}

function readRecord(file: string): Fields {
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
