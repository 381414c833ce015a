// Where the user's Claude Code gets its plugins from.
import { existsSync } from 'node:fs'
import path from 'node:path'
import type { ClaudeCodePlugin, Source } from '../../../shared/sources.ts'
import { expandTilde, isFolder, resolveInside } from '../base/paths.ts'
import { asFields, asText, readOptionalJson, type Fields } from '../base/text/json.ts'
import { claudeCodeInstalls, claudeConfigFolder, nativePlace, readRecord } from './claude-code.ts'
import { MARKETPLACE_MANIFEST, remoteLocation } from './manifests.ts'
import { githubUrl, hideCredentials } from './reference.ts'

const MANIFEST_PATH = /(?:^|[/\\])\.claude-plugin[/\\]marketplace\.json$/

/** Claude Code keeps these names for Anthropic, and knows them with no record. */
const RESERVED_MARKETPLACES = new Map([
  ['claude-plugins-official', 'anthropics/claude-plugins-official'],
  ['claude-code-plugins', 'anthropics/claude-code'],
  ['anthropic-agent-skills', 'anthropics/skills'],
])

/** Those whose files are there, each with what to import so that its updates keep coming. */
export function claudeCodePlugins(): ClaudeCodePlugin[] {
  const installs = claudeCodeInstalls().filter((install) => existsSync(install.path))
  const plugins = installs.map(({ name, marketplace, version, path: folder }) => {
    const id = `${name}@${marketplace}`
    const isNamable = /^[\w.-]+@[\w.-]+$/.test(id) && claudeCodeOrigin(marketplace, name)
    const reference = isNamable ? `/plugin install ${id}` : folder
    return { name, marketplace, version, path: folder, reference }
  })
  return [...new Map(plugins.map((plugin) => [plugin.reference, plugin])).values()]
}

export function isKnownMarketplace(name: string): boolean {
  return Boolean(recordOf(name).source)
}

/** The plugin in its marketplace, or its own source if that is a bare list, such as a file on the web. */
export function claudeCodeOrigin(marketplace: string, plugin: string): Source | undefined {
  const source = marketplaceSource(recordOf(marketplace))
  return source ? { ...source, plugin } : listedSource(claudeCodeListing(marketplace, plugin))
}

/** The marketplace's word on a plugin, as Claude Code last saw it. */
export function claudeCodeListing(marketplace: string, plugin: string): Fields {
  const record = recordOf(marketplace)
  const copy = expandTilde(asText(record.installLocation) ?? '')
  const file = isFolder(copy)
    ? path.join(copy, marketplaceSource(record)?.subdir ?? '', MARKETPLACE_MANIFEST)
    : copy
  const plugins = asFields(record.source).plugins ?? readOptionalJson(file).plugins
  return (
    [plugins]
      .flat()
      .map(asFields)
      .find(({ name }) => name === plugin) ?? {}
  )
}

/** Only a remote one. It is not held at the listed commit, since no later list would move it on. */
export function listedSource(listing: Fields): Source | undefined {
  const location = remoteLocation({ isLocal: false }, asFields(listing.source))
  if (location.type !== 'remote') return undefined
  const { git, subdir, commit: _, ...rest } = location.source
  return { ...rest, git: git && hideCredentials(git), subdir: subdir || undefined }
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
