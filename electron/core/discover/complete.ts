// What the listings lack and the cache can supply, and a remote plugin's contents on request.
import { existsSync } from 'node:fs'
import { lookUp, type CompatibilityReport } from '../../../shared/compatibility.ts'
import type { Source } from '../../../shared/sources.ts'
import type { TapPlugin, TapProblem } from '../../../shared/taps.ts'
import { SatchelError, toProblem } from '../base/errors.ts'
import type { Task } from '../base/task.ts'
import type { Home } from '../hermes/home.ts'
import { forecast } from '../requests/preview.ts'
import { readCatalog } from '../sources/catalog.ts'
import { discover } from '../sources/discover.ts'
import { readKept } from '../sources/downloads/kept.ts'
import { cacheRoot, Fetcher } from '../sources/fetcher.ts'
import { cacheFolder } from '../sources/git/cache-folder.ts'
import { fetchListing } from '../taps/fetch-listing.ts'
import { knownTaps, requireTap, type SearchedTap } from '../taps/known.ts'
import { asListed, cachedListing, cacheListing, type TapListing } from '../taps/listing.ts'
import { describePlugin } from '../taps/plugins.ts'

/** Lists the marketplaces of imports, and judges compatibility, at commits that were fetched before. */
export async function completeListings(home: Home, task: Task = {}): Promise<TapProblem[]> {
  await using fetcher = new Fetcher(home, { skipCheckout: true })
  const problems = []
  for (const tap of knownTaps(home)) {
    try {
      const listing = await completed(home, fetcher, tap, task)
      if (listing) cacheListing(home, tap, listing)
    } catch (error) {
      task.signal?.throwIfAborted()
      problems.push({ ...toProblem(error), repo: tap.repo })
    }
  }
  return problems
}

/** Undefined if nothing is missing, or only the network has it. */
async function completed(
  home: Home,
  fetcher: Fetcher,
  tap: SearchedTap,
  task: Task,
): Promise<TapListing | undefined> {
  const { synced, source } = tap
  const cached = cachedListing(home, tap)
  const isBehind =
    synced !== undefined &&
    (!cached || (cached.fetchedAt < (synced.syncedAt ?? '') && cached.commit !== synced.commit))
  if (!isBehind && (!cached || cached.isAssessed)) return undefined
  const held = asListed(source, isBehind ? synced : cached)
  if (!isAtHand(home, held)) return undefined
  const judge = async (listing: TapListing): Promise<TapListing> =>
    assessed(listing, await reportOn(home, fetcher, { ...held, subdir: listing.root }, task))
  if (cached?.address && !isBehind) return judge(cached)

  const listing = {
    ...(await fetchListing(fetcher, { ...tap, source: held }, task)),
    fetchedAt: (isBehind ? synced.syncedAt : cached?.fetchedAt) ?? '',
  }
  // A verdict needs every file, and nobody has asked for this tap to be fetched.
  if ((await fetcher.open(held, task)).fileSystem.isPartial) return assessed(listing)
  // It can be searched, even if what follows fails.
  cacheListing(home, tap, listing)
  return judge(listing)
}

function reportOn(...args: Parameters<typeof forecast>): Promise<CompatibilityReport | undefined> {
  return forecast(...args).catch((error: unknown) => {
    // The listing names a broken manifest among what is left out.
    if (error instanceof SatchelError && error.code === 'bad-manifest') return undefined
    throw error
  })
}

function isAtHand(home: Home, { git, commit, sha256, path }: Source): boolean {
  if (git) return commit !== undefined && existsSync(cacheFolder(cacheRoot(home), git))
  return sha256 ? readKept(home, sha256) !== undefined : path !== undefined
}

function assessed(listing: TapListing, report?: CompatibilityReport): TapListing {
  return {
    ...listing,
    isAssessed: true,
    skills: listing.skills.map((skill) => ({
      ...skill,
      compatibility: lookUp(report?.items, skill.path || '.'),
    })),
    plugins: listing.plugins.map((plugin) =>
      plugin.remote === null
        ? { ...plugin, compatibility: lookUp(report?.plugins, plugin.name) }
        : plugin,
    ),
  }
}

/** Its listing then has its contents, until the tap is fetched again. */
export async function lookInside(
  home: Home,
  { source: repo, name }: Pick<TapPlugin, 'source' | 'name'>,
  task: Task,
): Promise<void> {
  const tap = requireTap(home, repo)
  const shown = cachedListing(home, tap)
  const source = { ...asListed(tap.source, shown), subdir: shown?.root, plugin: name }
  await using fetcher = new Fetcher(home, { skipCheckout: true })
  const [plugin] = (await readCatalog(fetcher, source, task)).plugins
  if (!plugin) return
  const { contents, license, keywords } = await describePlugin(
    plugin,
    await discover(fetcher, source, task),
  )
  const compatibility = lookUp((await forecast(home, fetcher, source, task)).plugins, plugin.name)
  // Read again, since the fetch took a while.
  const listing = cachedListing(home, tap)
  if (!listing) return
  const plugins = listing.plugins.map((one) =>
    one.name === name ? { ...one, contents, license, keywords, compatibility } : one,
  )
  cacheListing(home, tap, { ...listing, plugins })
}
