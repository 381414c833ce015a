// Claude Code's plugin.json and marketplace.json.
import type { Source } from '../../../shared/sources.ts'
import { errorMessage, SatchelError } from '../base/errors.ts'
import { LIMITS } from '../base/limits.ts'
import { joinPath, resolveInside } from '../base/paths.ts'
import { asFields, asText, isFields, parseJson, type Fields } from '../base/text/json.ts'
import { isWebAddress } from './downloads/http.ts'
import { packageFault, splitPackage } from './downloads/npm.ts'
import { isSha256 } from './downloads/open.ts'
import type { Snapshot } from './fetcher.ts'
import { readDocument } from './lfs.ts'
import { githubUrl, isGitUrl, mayFollow } from './reference.ts'
import { originOf, reach } from './submodules.ts'

export const PLUGIN_MANIFEST = '.claude-plugin/plugin.json'
export const MARKETPLACE_MANIFEST = '.claude-plugin/marketplace.json'
/** The digests of what Satchel exported, so that the next export can tell it from someone's work. */
export const EXPORT_RECEIPT = '.satchel-export.json'

export type PluginLocation =
  | { readonly type: 'local'; readonly root: string }
  | { readonly type: 'remote'; readonly source: Source }
  | { readonly type: 'refused'; readonly why: string }

/** One plugin as a marketplace lists it. */
export interface MarketplacePlugin {
  readonly name: string
  readonly description: string
  readonly location: PluginLocation
  readonly fields: Fields
  /** Its source is the marketplace's own folder, which other plugins may share. */
  readonly sharesRoot: boolean
  /** The names of all plugins in its marketplace. */
  readonly neighbours: ReadonlySet<string>
  /** The repository that the marketplace lies in. */
  readonly origin: Snapshot
}

export interface Marketplace {
  readonly root: string
  readonly listings: readonly MarketplacePlugin[]
  readonly renames: Fields
}

const marketplaces = new WeakMap<Snapshot, Map<string, Promise<Marketplace | undefined>>>()

/** Undefined if the file does not exist. */
export async function readPluginJson(
  snapshot: Snapshot,
  path: string,
): Promise<Fields | undefined> {
  const file = await reach(snapshot, path)
  if (file.type === 'missing') return undefined
  const broken = (cause: string): SatchelError =>
    new SatchelError(
      'bad-manifest',
      `${path} in ${snapshot.label} cannot be read: ${cause}`,
      'Tell its author, or pin an earlier commit.',
    )
  if (file.type !== 'file') throw broken('it is not a plain file.')
  if (file.size > LIMITS.documentBytes) throw broken('it is too large.')
  const data = await readDocument(snapshot, path, file)
  let value: unknown
  try {
    value = parseJson(data)
  } catch (error) {
    throw broken(errorMessage(error))
  }
  if (!isFields(value)) throw broken('it is not a JSON object.')
  return value
}

/** Parsed once for each snapshot, since every entry of a marketplace asks for it. */
export function readMarketplace(
  snapshot: Snapshot,
  root: string,
): Promise<Marketplace | undefined> {
  const known = marketplaces.get(snapshot) ?? new Map<string, Promise<Marketplace | undefined>>()
  const marketplace = known.get(root) ?? parseMarketplace(snapshot, root)
  marketplaces.set(snapshot, known.set(root, marketplace))
  return marketplace
}

/** Finds a plugin by its name, or by a name that it used to have. */
export function findListing(
  { listings, renames }: Marketplace,
  name: string,
): MarketplacePlugin | undefined {
  const tried = new Set<string>()
  for (
    let next: string | undefined = name;
    next && !tried.has(next);
    next = asText(renames[next])
  ) {
    tried.add(next)
    const listing = listings.find((candidate) => candidate.name === next)
    if (listing) return listing
  }
  return undefined
}

async function parseMarketplace(
  snapshot: Snapshot,
  root: string,
): Promise<Marketplace | undefined> {
  const manifest = await readPluginJson(snapshot, joinPath(root, MARKETPLACE_MANIFEST))
  if (!manifest) return undefined
  const pluginRoot = asText(asFields(manifest.metadata).pluginRoot) ?? ''
  const plugins = Array.isArray(manifest.plugins) ? manifest.plugins.map(asFields) : []
  const neighbours = new Set(plugins.flatMap(({ name }) => asText(name) ?? []))
  const origin = originOf(snapshot, joinPath(root, MARKETPLACE_MANIFEST))
  const listings = plugins.map((fields, index): MarketplacePlugin => {
    const location =
      typeof fields.source === 'string'
        ? localLocation(snapshot, origin, root, pluginRoot, fields.source)
        : remoteLocation(origin, asFields(fields.source))
    return {
      name: asText(fields.name) ?? `plugin-${index + 1}`,
      description: asText(fields.description) ?? '',
      location,
      fields,
      sharesRoot: location.type === 'local' && location.root === root,
      neighbours,
      origin,
    }
  })
  return { root, listings, renames: asFields(manifest.renames) }
}

function localLocation(
  snapshot: Snapshot,
  origin: Snapshot,
  base: string,
  pluginRoot: string,
  source: string,
): PluginLocation {
  if (isGitUrl(source)) return remoteLocation(origin, { source: 'url', url: source })
  const underPluginRoot = pluginRoot ? `${pluginRoot}/${source}` : source
  const spellings = source.startsWith('.') ? [source, underPluginRoot] : [underPluginRoot, source]
  const roots = spellings.map((spelling) => resolveInside(base, spelling))
  const root = roots.find(
    (folder) =>
      folder !== undefined &&
      ['folder', 'submodule'].includes(snapshot.fileSystem.resolve(folder).type),
  )
  if (root !== undefined) return { type: 'local', root }
  const leaves = roots[0] === undefined || snapshot.fileSystem.resolve(roots[0]).type === 'outside'
  return refused(
    `Its source ${source} ${leaves ? 'leads out of the repository' : 'does not exist'}.`,
  )
}

export function remoteLocation(origin: Pick<Snapshot, 'isLocal'>, source: Fields): PluginLocation {
  const kind = asText(source.source)
  if (kind === 'command') return refused('Its source is a program to run, and Satchel runs none.')
  if (!kind) return refused('It has no source.')
  if (kind === 'npm') return npmLocation(source)
  if (kind === 'archive') return archiveLocation(source)
  if (!['github', 'url', 'git', 'git-subdir'].includes(kind)) {
    return refused(`Its source is of the kind "${kind}". Download it, and import the folder.`)
  }
  const address = asText(source.repo) ?? asText(source.url) ?? ''
  const git = /^[\w-]+\/[\w.-]+$/.test(address) ? githubUrl(address) : address
  if (!mayFollow(git, origin.isLocal)) {
    return refused(`Its address "${address}" is not a remote git repository.`)
  }
  const subdir = resolveInside('', asText(source.path) ?? '')
  if (subdir === undefined) return refused('Its path leads out of its repository.')
  return {
    type: 'remote',
    source: { git, subdir, branch: asText(source.ref), commit: asText(source.sha) },
  }
}

function npmLocation(fields: Fields): PluginLocation {
  const { npm, version: attached } = splitPackage(asText(fields.package) ?? '')
  const [version, registry] = [asText(fields.version) ?? attached, asText(fields.registry)]
  const fault = packageFault({ name: npm, version, registry })
  return fault ? refused(fault) : { type: 'remote', source: { npm, version, registry } }
}

function archiveLocation(fields: Fields): PluginLocation {
  const [archive = '', sha256] = [asText(fields.url), asText(fields.sha256)]
  if (!isWebAddress(archive)) return refused(`Its archive "${archive}" is not on the web.`)
  if (fields.sha256 != null && !isSha256(sha256 ?? ''))
    return refused('Its "sha256" is not 64 hex digits.')
  return { type: 'remote', source: { archive, sha256 } }
}

function refused(why: string): PluginLocation {
  return { type: 'refused', why }
}
