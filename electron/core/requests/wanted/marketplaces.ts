// `/plugin install x@y` knows its marketplace only by the name that this gives itself.
import { locationOf, type Source } from '../../../../shared/sources.ts'
import { SatchelError } from '../../base/errors.ts'
import { joinPath } from '../../base/paths.ts'
import type { Task } from '../../base/task.ts'
import { asFields, asText, type Fields } from '../../base/text/json.ts'
import type { Home } from '../../hermes/home.ts'
import { claudeCodeOrigin } from '../../sources/claude-code-marketplaces.ts'
import type { Fetcher } from '../../sources/fetcher.ts'
import { MARKETPLACE_MANIFEST, readPluginJson } from '../../sources/manifests.ts'
import type { Ask } from '../../sources/pasted/installers.ts'
import { knownTaps } from '../../taps/known.ts'
import { asListed, cachedListing } from '../../taps/listing.ts'

/** `given` are the marketplaces that the same text adds. */
export async function findMarketplace(
  home: Home,
  fetcher: Fetcher,
  { marketplace: name, plugins = [] }: Ask,
  given: readonly Source[],
  task: Task,
): Promise<{ source: Source; notes?: string[] } & Pick<Ask, 'plugins'>> {
  const nameOf = async (source: Source): Promise<string | undefined> =>
    asText((await manifestOf(fetcher, source, task))?.name)
  for (const source of given) if (!name || (await nameOf(source)) === name) return { source }

  const { plugin, ...known } = (name && claudeCodeOrigin(name, plugins[0] ?? '')) || {}
  // The plugin's own source, where its marketplace is a bare list, is taken whole.
  if (locationOf(known)) return { source: known, plugins: plugin ? plugins : undefined }
  const [source] = given
  if (source) {
    const note = `@${name} was not used: the marketplace that was added with it has another name.`
    return { source, notes: [note] }
  }
  const taps = knownTaps(home).map((tap) => {
    const listing = cachedListing(home, tap)
    const used = { ...tap.source, subdir: listing?.root || tap.source.subdir }
    return { used, listing, held: asListed(used, listing ?? tap.synced) }
  })
  for (const { used, held } of name ? taps : []) {
    // One that is out of reach does not keep the others from being asked.
    const own = await nameOf(held).catch(() => task.signal?.throwIfAborted())
    if (own === name) return { source: used }
  }
  const [only, ...others] = taps.filter(({ listing }) =>
    listing?.plugins.some((one) => plugins.includes(one.name)),
  )
  if (!name && only && others.length === 0) return { source: only.used }
  throw new SatchelError(
    'not-found',
    name
      ? `Satchel does not know where the marketplace "${name}" is.`
      : `The command does not say which marketplace has "${plugins[0]}".`,
    'Paste its "/plugin marketplace add …" line together with this one.',
  )
}

/** For `marketplace/plugin`. Undefined unless that marketplace lists it, since it may be `owner/repo`. */
export async function findListed(
  fetcher: Fetcher,
  identifier: string,
  given: readonly Source[],
  task: Task,
): Promise<{ source: Source; plugins: string[] } | undefined> {
  const [, name, plugin] = /^(\w[^/]*)\/([^/]+)$/.exec(identifier) ?? []
  if (!name || !plugin) return undefined
  const { plugin: isInMarketplace, ...known } = claudeCodeOrigin(name, plugin) ?? {}
  for (const source of isInMarketplace ? [...given, known] : given) {
    const { name: own, plugins } = (await manifestOf(fetcher, source, task)) ?? {}
    const isListed = Array.isArray(plugins) && plugins.some((one) => asFields(one).name === plugin)
    if (isListed && (own === name || source === known)) return { source, plugins: [plugin] }
  }
  return undefined
}

async function manifestOf(
  fetcher: Fetcher,
  source: Source,
  task: Task,
): Promise<Fields | undefined> {
  const file = joinPath(source.subdir ?? '', MARKETPLACE_MANIFEST)
  return readPluginJson(await fetcher.open(source, task), file)
}
