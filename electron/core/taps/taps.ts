import type { Source } from '../../../shared/sources.ts'
import type { TapProblem, TapSkill, TapSummary } from '../../../shared/taps.ts'
import { compareText } from '../../../shared/words.ts'
import { SatchelError, toProblem } from '../base/errors.ts'
import type { Task } from '../base/task.ts'
import type { Home } from '../hermes/home.ts'
import { Fetcher } from '../sources/fetcher.ts'
import { readState } from '../store/state.ts'
import { readTrusted } from '../sync/gate/policy.ts'
import { isTrusted } from '../sync/gate/trusted-address.ts'
import { addressOfTap, Holdings, listedIn } from './entries.ts'
import { fetchListing } from './fetch-listing.ts'
import { isSameRepo, readTaps, REPO } from './file.ts'
import { knownTaps, requireTap } from './known.ts'
import { cachedListing, cacheListing } from './listing.ts'

export function listTaps(home: Home): TapSummary[] {
  const trusted = readTrusted(home)
  return knownTaps(home).map((tap) => {
    const listing = cachedListing(home, tap)
    return {
      repo: tap.repo,
      path: tap.path,
      origin: tap.origin,
      isTrusted: isTrusted(addressOfTap(tap), trusted),
      fetchedAt: listing?.fetchedAt ?? null,
      skillCount: listing?.skills.length ?? 0,
      pluginCount: listing?.plugins.length ?? 0,
      leftOut: listing?.leftOut ?? [],
    }
  })
}

/** A tap that cannot be fetched keeps what is known of it. */
export async function refreshTaps(
  home: Home,
  { onlyNew, ...task }: Task & { onlyNew?: boolean } = {},
): Promise<TapProblem[]> {
  await using fetcher = new Fetcher(home, { skipCheckout: true })
  const taps = onlyNew ? readTaps(home).filter((tap) => !cachedListing(home, tap)) : knownTaps(home)
  const problems = []
  for (const tap of taps) {
    try {
      if (tap.origin === 'hermes' && !REPO.test(tap.repo))
        throw new SatchelError(
          'bad-config',
          `The tap "${tap.repo}" is not of the form owner/name.`,
          'Remove it, and add it again.',
        )
      cacheListing(home, tap, await fetchListing(fetcher, tap, task))
    } catch (error) {
      task.signal?.throwIfAborted()
      problems.push({ ...toProblem(error), repo: tap.repo })
    }
  }
  return problems
}

/** Lists anew the taps of a repository that `fetcher` has found changed. */
export async function relistTapsAt(
  home: Home,
  fetcher: Fetcher,
  address: string,
  task: Task,
): Promise<void> {
  for (const tap of knownTaps(home))
    if (isSameRepo(addressOfTap(tap), address))
      cacheListing(home, tap, await fetchListing(fetcher, tap, task))
}

/** Every skill of the taps that were added, from the cache. */
export function tapSkills(home: Home): TapSkill[] {
  const holdings = new Holdings(home, readState(home))
  return listedIn(home, readTaps(home))
    .flatMap((one) => (one.kind === 'skill' ? holdings.skillRow(one) : []))
    .toSorted((a, b) => compareText(a.name.toLowerCase(), b.name.toLowerCase()))
}

/** The repository, folder or site of a tap, in which the paths of its rows lie. */
export function sourceOfTap(home: Home, repo: string): Source {
  return { ...requireTap(home, repo).source, subdir: undefined }
}

/** The kept downloads that taps are read from. */
export function downloadsOfTaps(home: Home): string[] {
  return knownTaps(home).flatMap((tap) => cachedListing(home, tap)?.sha256 ?? [])
}
