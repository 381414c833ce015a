// The plugins of a tap, as the import dialog would find them. No remote one is fetched.
import type { DiscoveredPlugin, Discovery } from '../../../shared/sources.ts'
import type { PluginPart } from '../../../shared/taps.ts'
import { SatchelError } from '../base/errors.ts'
import { ancestorsOf, joinPath, resolveInside } from '../base/paths.ts'
import type { Task } from '../base/task.ts'
import { asText, asTextList, type Fields } from '../base/text/json.ts'
import { readCatalog } from '../sources/catalog.ts'
import { discover } from '../sources/discover.ts'
import type { Fetcher, Snapshot } from '../sources/fetcher.ts'
import type { Plugin } from '../sources/items.ts'
import { MARKETPLACE_MANIFEST, PLUGIN_MANIFEST } from '../sources/manifests.ts'
import { REPO, type KnownTap } from './file.ts'
import { licenseIn } from './licenses.ts'
import type { ListedPlugin, TapListing } from './listing.ts'

export async function listPlugins(
  fetcher: Fetcher,
  tap: KnownTap,
  task: Task,
): Promise<Pick<TapListing, 'root' | 'plugins' | 'leftOut'>> {
  const root = rootOfPlugins(await fetcher.open(tap.source, task), tap)
  const source = { ...tap.source, subdir: root || undefined }
  try {
    const catalog = await readCatalog(fetcher, source, task)
    const discovery = await discover(fetcher, source, task)
    const local = await Promise.all(
      catalog.plugins.filter(isPlugin).map((plugin) => describePlugin(plugin, discovery)),
    )
    const addresses = new Map(discovery.remote.map(({ name, url }) => [name, url]))
    const remote = catalog.remote.map(({ name, description, fields }) => ({
      name,
      description,
      path: '',
      license: asText(fields.license) ?? null,
      keywords: keywordsIn([fields]),
      remote: addresses.get(name) ?? '',
      contents: null,
    }))
    return { root, plugins: [...local, ...remote], leftOut: [...discovery.leftOut] }
  } catch (error) {
    // Hermes reads a tap's skills whatever its manifests say.
    if (!(error instanceof SatchelError) || error.code !== 'bad-manifest') throw error
    return { root, plugins: [], leftOut: [{ what: 'Its plugins', why: error.message }] }
  }
}

/** The nearest manifest at or above the tap's folder. Only on GitHub has every folder an address. */
function rootOfPlugins({ fileSystem }: Snapshot, { repo, path, source }: KnownTap): string {
  if (!REPO.test(repo)) return source.subdir ?? ''
  const folder = resolveInside('', path) ?? ''
  const hasManifest = (root: string): boolean =>
    [MARKETPLACE_MANIFEST, PLUGIN_MANIFEST].some((file) => fileSystem.has(joinPath(root, file)))
  return [folder, ...ancestorsOf(folder)].find(hasManifest) ?? ''
}

/** Loose skills are listed by themselves, and need no plugin around them. */
function isPlugin({ definitions, items }: Plugin): boolean {
  return (
    definitions !== undefined ||
    items.some(({ kind, undeclared }) => kind !== 'skill' && !undeclared)
  )
}

export async function describePlugin(plugin: Plugin, discovery: Discovery): Promise<ListedPlugin> {
  const { name, description, root, snapshot, definitions = [] } = plugin
  const found = discovery.plugins.find((one) => one.name === name)
  const license =
    definitions.map((fields) => asText(fields.license)).find(Boolean) ??
    (await licenseIn(snapshot, root)) ??
    (await licenseIn(snapshot, ''))
  return {
    name,
    description,
    path: root,
    license: license ?? null,
    keywords: keywordsIn(definitions),
    remote: null,
    contents: found ? partsOf(found, discovery) : [],
  }
}

function partsOf(plugin: DiscoveredPlugin, { items }: Discovery): PluginPart[] {
  const own = items.filter(
    (item) => item.selected && (item.plugin === plugin.name || plugin.shared.includes(item.path)),
  )
  return [
    ...own.map(({ kind, name, description }) => ({ kind, name, description })),
    ...plugin.extensions.map((extension) => ({ ...extension, description: '' })),
  ]
}

function keywordsIn(definitions: readonly Fields[]): string[] {
  const words = definitions.flatMap(({ category, keywords, tags }) =>
    [category, keywords, tags].flatMap(asTextList),
  )
  return [...new Set(words)]
}
