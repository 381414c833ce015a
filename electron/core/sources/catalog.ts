// Puts manifests and scanning together: which plugins does a source hold?
import type {
  Entry,
  LeftOut,
  RemoteVersion,
  Source,
  SourceVersion,
} from '../../../shared/sources.ts'
import { someOf } from '../../../shared/words.ts'
import { SatchelError } from '../base/errors.ts'
import { ancestorsOf, below, isWithin, joinPath, nameOf, resolveInside } from '../base/paths.ts'
import type { Task } from '../base/task.ts'
import { SKILL_FILE } from '../hermes/rules.ts'
import { declaredPlugin } from './declared.ts'
import { decoyReason } from './decoys.ts'
import { heldDownload, readFollowing, type LastDownloads } from './downloads/following.ts'
import type { Fetcher, Snapshot } from './fetcher.ts'
import type { FoundItem, Plugin } from './items.ts'
import {
  findListing,
  PLUGIN_MANIFEST,
  readMarketplace,
  type MarketplacePlugin,
  type Marketplace,
} from './manifests.ts'
import { gitUrlOf, sameRepositoryKey } from './reference.ts'
import { findItems, type Scan } from './find-items.ts'
import { describeGaps, lookInto, missingSubmodule, reach, type Gaps } from './submodules.ts'
import { unsupportedParts } from './unsupported.ts'

export interface Catalog {
  /** The source that was asked for. A remote plugin has a snapshot of its own. */
  readonly snapshot: Snapshot
  readonly plugins: readonly Plugin[]
  readonly remote: readonly MarketplacePlugin[]
  readonly leftOut: readonly LeftOut[]
  /** Broken manifests and missing submodules. Their installed items must not be taken for removed. */
  readonly broken: readonly { name: string; error: SatchelError }[]
  /** The name under which a marketplace lists the one plugin that the source points at. */
  readonly listedAs?: string
  /** Set if that plugin lies in another repository. */
  readonly fetchedRemote?: RemoteVersion
  readonly notes: readonly string[]
}

export interface LastKnown extends LastDownloads {
  /** Names that this source's plugin has had, should it have moved since. */
  readonly knownAs?: readonly string[]
  /** The source paths of the installed items. Without them, any missing submodule may hold some. */
  readonly installed?: readonly string[]
  /** For a pinned marketplace: where a plugin in another repository stays, unless it is listed with a commit. */
  readonly pinned?: RemoteVersion & { readonly isSameListing: boolean }
  /** The version to take of a plugin that lies elsewhere, whatever the marketplace lists. */
  readonly pluginAt?: SourceVersion
}

export interface CatalogOptions extends Task, LastKnown {
  /** Also look for what the manifests do not declare. */
  readonly undeclared?: boolean
}

const UNDECLARED = 'No manifest declares it.'

export function readCatalog(
  fetcher: Fetcher,
  source: Source & Pick<Entry, 'include'>,
  options: CatalogOptions = {},
): Promise<Catalog> {
  const known = { ...options, baseFolder: fetcher.baseFolder }
  const wanted = [...(options.installed ?? []), ...(source.include ?? [])]
  return readFollowing(source, known, (version) => catalogAt(fetcher, version, options, wanted))
}

async function catalogAt(
  fetcher: Fetcher,
  source: Source,
  options: CatalogOptions,
  wanted: readonly string[],
): Promise<Catalog> {
  const snapshot = await fetcher.open(source, options)
  const root = resolveInside('', source.subdir ?? '')
  if (root === undefined || (await reach(snapshot, root)).type === 'outside') {
    throw new SatchelError(
      'bad-source',
      `The subdir "${source.subdir}" leads out of ${snapshot.label}.`,
      'Give a folder inside the source.',
    )
  }

  const listing = await listingFor(snapshot, root, source.plugin, options.knownAs ?? [])
  const gaps: Gaps = new Map()
  const scans = new Map<string, Scan>()
  const scanAt = async (holder: Snapshot, folder: string): Promise<Scan> => {
    const scan = scans.get(folder) ?? (await findItems(holder, folder, gaps, wanted))
    scans.set(folder, scan)
    return scan
  }
  const catalog = listing
    ? await listedCatalog(fetcher, snapshot, listing, options, gaps)
    : await folderCatalog(snapshot, root, gaps, scanAt)
  const notes = listing ? movementNotes(source, root, listing, options.knownAs?.[0]) : []
  const scanRoot = (listing && catalog.plugins[0]) ?? { snapshot, root }
  const plugins = options.undeclared
    ? withUndeclared(catalog, scanRoot, await scanAt(scanRoot.snapshot, scanRoot.root))
    : catalog.plugins
  const unread = [...scans.values()].flatMap((scan) => scan.unread)
  const snapshots = [...new Set([snapshot, scanRoot.snapshot])]
  return {
    ...catalog,
    plugins,
    notes: [...notes, ...snapshots.flatMap((one) => one.notes ?? [])],
    leftOut: [
      ...snapshots.flatMap((one) => one.leftOut ?? []),
      ...catalog.leftOut,
      ...describeGaps(gaps),
      ...unread,
    ],
    broken: [...catalog.broken, ...gapsInUse(scanRoot.snapshot, gaps, options)],
  }
}

function gapsInUse(
  { fileSystem }: Snapshot,
  gaps: Gaps,
  { installed }: LastKnown,
): Catalog['broken'] {
  const liesIn = (path: string, folder: string): boolean => {
    const node = fileSystem.resolve(joinPath(path, SKILL_FILE))
    return node.type === 'submodule' && node.path === folder
  }
  return [...gaps]
    .filter(([folder]) => installed?.some((path) => liesIn(path, folder)) ?? true)
    .map(([folder, error]) => ({ name: nameOf(folder), error: missingSubmodule(folder, error) }))
}

function catalogOf(snapshot: Snapshot, parts: Partial<Catalog>): Catalog {
  return { snapshot, plugins: [], remote: [], leftOut: [], broken: [], notes: [], ...parts }
}

/** The marketplace's word on the one plugin that a source means, if it means just one. */
async function listingFor(
  snapshot: Snapshot,
  root: string,
  wanted: string | undefined,
  knownAs: readonly string[],
): Promise<MarketplacePlugin | undefined> {
  const own = await readMarketplace(snapshot, root)
  if (own && !wanted && knownAs.length === 0) return undefined
  const above = await Promise.all(
    // A broken marketplace further up does not keep a folder from being imported.
    ancestorsOf(root).map((folder) => readMarketplace(snapshot, folder).catch(() => undefined)),
  )
  const marketplaces = [own, ...above].filter((marketplace) => marketplace !== undefined)
  const named = (wanted ? [wanted] : knownAs)
    .flatMap((name) => marketplaces.flatMap((marketplace) => findListing(marketplace, name) ?? []))
    .at(0)
  // A marketplace may list its own repository by address; the copy at hand is the one meant.
  const isAtHand =
    named?.location.type !== 'local' && (await ownPluginName(snapshot, root)) === named?.name
  if (named) return isAtHand ? undefined : named

  if (wanted) {
    const names = marketplaces.flatMap(({ listings }) => listings.map(({ name }) => name))
    throw new SatchelError(
      'not-found',
      `${snapshot.label} does not list a plugin "${wanted}".`,
      names.length > 0
        ? `It lists ${someOf(names)}. Correct the entry, or remove it.`
        : 'It has no marketplace: remove "plugin".',
    )
  }
  const here = (own ? [] : marketplaces.flatMap(({ listings }) => listings)).filter(
    ({ location }) => location.type === 'local' && location.root === root,
  )
  return here.length === 1 ? here[0] : undefined
}

async function ownPluginName(snapshot: Snapshot, root: string): Promise<string | undefined> {
  if (!snapshot.fileSystem.has(joinPath(root, PLUGIN_MANIFEST))) return undefined
  return (await declaredPlugin(snapshot, root)).name
}

async function listedCatalog(
  fetcher: Fetcher,
  snapshot: Snapshot,
  listing: MarketplacePlugin,
  options: CatalogOptions,
  gaps: Gaps,
): Promise<Catalog> {
  const { location } = listing
  if (location.type === 'refused') {
    throw new SatchelError(
      'bad-source',
      `The plugin "${listing.name}" cannot be imported. ${location.why}`,
      'Tell the author of the marketplace, or pin an earlier commit.',
    )
  }
  const holder =
    location.type === 'remote'
      ? await fetcher.open(held(location.source, options), options)
      : snapshot
  const root = location.type === 'remote' ? (location.source.subdir ?? '') : location.root
  await reach(holder, root)
  requireFolder(holder, root)
  const plugins = [await declaredPlugin(holder, root, listing, gaps)]
  const fetchedRemote =
    location.type === 'remote' && holder.commit
      ? { address: holder.label, ref: location.source.branch, commit: holder.commit }
      : undefined
  return catalogOf(snapshot, { plugins, listedAs: listing.name, fetchedRemote })
}

function held(source: Source, { pinned, pluginAt, ...known }: LastKnown): Source {
  if (pluginAt) return { ...source, ...pluginAt }
  if (!source.git) return heldDownload(source, known)
  const address = gitUrlOf(source.git, []) ?? source.git
  const isSame = pinned && sameRepositoryKey(pinned.address) === sameRepositoryKey(address)
  // Another commit of the marketplace may list another tag, and the pin then means that one.
  const isHeld = isSame && !source.commit && (pinned.isSameListing || pinned.ref === source.branch)
  return isHeld ? { ...source, commit: pinned.commit } : source
}

function movementNotes(
  source: Source,
  root: string,
  { name, location }: MarketplacePlugin,
  knownAs?: string,
): string[] {
  const oldName = source.plugin ?? knownAs
  const hasMoved = root !== '' && location.type === 'local' && !isWithin(location.root, root)
  return [
    ...(oldName && oldName !== name ? [`The marketplace renamed "${oldName}" to "${name}".`] : []),
    ...(hasMoved
      ? [`The plugin moved from ${root} to ${location.root || 'the root'}; the entry follows it.`]
      : []),
  ]
}

function requireFolder(snapshot: Snapshot, root: string): void {
  if (snapshot.fileSystem.isFolder(root)) return
  const parent = ancestorsOf(root).find((folder) => snapshot.fileSystem.isFolder(folder)) ?? ''
  const folders = snapshot.fileSystem
    .children(parent)
    .filter(([name, entry]) => entry.type === 'folder' && !name.startsWith('.'))
    .map(([name]) => joinPath(parent, name))
  throw new SatchelError(
    'not-found',
    `${snapshot.label} has no folder "${root}".`,
    `Check the folder in the address, or "subdir" in the config.${folders.length > 0 ? ` Folders near it: ${someOf(folders, 8)}.` : ''}`,
  )
}

async function folderCatalog(
  snapshot: Snapshot,
  root: string,
  gaps: Gaps,
  scanAt: (snapshot: Snapshot, root: string) => Promise<Scan>,
): Promise<Catalog> {
  requireFolder(snapshot, root)
  const marketplace = await readMarketplace(snapshot, root)
  if (marketplace) return marketplaceCatalog(snapshot, marketplace, gaps)
  if (snapshot.fileSystem.has(joinPath(root, PLUGIN_MANIFEST))) {
    return catalogOf(snapshot, { plugins: [await declaredPlugin(snapshot, root, undefined, gaps)] })
  }

  const scan = await scanAt(snapshot, root)
  const roots = scan.pluginRoots.filter((folder) => !decoyReason(below(folder, root)))
  const nested = await readPlugins(
    snapshot,
    roots.map((folder) => ({ root: folder })),
    gaps,
  )
  const items = scan.items.filter(({ path }) => !roots.some((folder) => isWithin(path, folder)))
  const rest = items.length > 0 || roots.length === 0 ? [scannedPlugin(snapshot, root, items)] : []
  return catalogOf(snapshot, {
    ...nested,
    plugins: [...nested.plugins, ...rest],
    leftOut: passedOver(scan),
  })
}

function passedOver(scan: Scan): LeftOut[] {
  return scan.passedOver.map((folder) => ({
    what: `The submodule ${folder}`,
    why: 'It lies among the tests, and was not fetched.',
  }))
}

async function marketplaceCatalog(
  snapshot: Snapshot,
  { root, listings }: Marketplace,
  gaps: Gaps,
): Promise<Catalog> {
  const ownName = listings.some(({ sharesRoot }) => sharesRoot)
    ? undefined
    : await ownPluginName(snapshot, root)
  const local = listings.flatMap((listing) =>
    listing.location.type === 'local' ? [{ root: listing.location.root, listing }] : [],
  )
  // One in a submodule was taken on trust so far.
  const typeOf = (place: { root: string }): string => snapshot.fileSystem.resolve(place.root).type
  const {
    folder: present = [],
    submodule: _,
    ...absent
  } = await lookInto(snapshot, () => Object.groupBy(local, typeOf), gaps)
  const missing = Object.values(absent)
    .flatMap((places = []) => places)
    .map(({ root: folder, listing }) => ({
      what: `The plugin ${listing.name}`,
      why: `Its source ${folder} does not exist.`,
    }))
  const refused = listings.flatMap(({ name, location }) =>
    location.type === 'refused' ? [{ what: `The plugin ${name}`, why: location.why }] : [],
  )
  return catalogOf(snapshot, {
    ...(await readPlugins(snapshot, ownName ? [{ root }, ...present] : present, gaps)),
    remote: listings.filter(({ name, location }) => location.type === 'remote' && name !== ownName),
    leftOut: [...refused, ...missing],
  })
}

async function readPlugins(
  snapshot: Snapshot,
  places: readonly { root: string; listing?: MarketplacePlugin }[],
  gaps: Gaps,
): Promise<Pick<Catalog, 'plugins' | 'broken'>> {
  const broken: Catalog['broken'][number][] = []
  const plugins = await Promise.all(
    places.map(({ root, listing }) =>
      declaredPlugin(snapshot, root, listing, gaps).catch((error: unknown) => {
        if (!(error instanceof SatchelError)) throw error
        broken.push({ name: listing?.name ?? nameOf(root), error })
        return undefined
      }),
    ),
  )
  return { plugins: plugins.filter((plugin) => plugin !== undefined), broken }
}

function scannedPlugin(snapshot: Snapshot, root: string, items: readonly FoundItem[]): Plugin {
  const leftOut = unsupportedParts(snapshot.fileSystem, root, [])
  return { name: nameOf(root) || snapshot.name, description: '', snapshot, root, items, leftOut }
}

/** Adds what a scan finds beyond the declared items, each to the plugin whose folder holds it. */
function withUndeclared(
  { plugins }: Catalog,
  { snapshot, root }: Pick<Plugin, 'snapshot' | 'root'>,
  scan: Scan,
): Plugin[] {
  const known = new Set(plugins.flatMap(({ items }) => items.map(({ path }) => path)))
  // The scan goes on below a skill only at the root of a collection.
  const extras = scan.items
    .filter(
      ({ path }) =>
        !known.has(path) &&
        !ancestorsOf(path).some((folder) => folder !== root && known.has(folder)),
    )
    .map((item) => ({ ...item, undeclared: item.undeclared ?? UNDECLARED }))

  const taken = new Set(plugins.flatMap((plugin) => [plugin.root, `name:${plugin.name}`]))
  const unlisted = [...scan.pluginRoots.filter((folder) => !decoyReason(below(folder, root))), root]
    .filter((folder) => !taken.has(folder))
    .map((folder) => scannedPlugin(snapshot, folder, []))
    .map((plugin) =>
      taken.has(`name:${plugin.name}`) ? { ...plugin, name: `${plugin.name}-unlisted` } : plugin,
    )
  const deepestFirst = [...plugins, ...unlisted].toSorted((a, b) => b.root.length - a.root.length)
  const extrasOf = Map.groupBy(extras, ({ path }) =>
    deepestFirst.find((plugin) => isWithin(path, plugin.root)),
  )
  return [...plugins, ...unlisted.filter((plugin) => extrasOf.has(plugin))].map((plugin) => ({
    ...plugin,
    items: [...plugin.items, ...(extrasOf.get(plugin) ?? [])],
  }))
}
