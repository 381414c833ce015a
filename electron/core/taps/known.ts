// Every tap that Discover searches: those that were added, and the marketplaces of imports.
import path from 'node:path'
import { locationOf, wholeSourceOf, type Source } from '../../../shared/sources.ts'
import { SatchelError } from '../base/errors.ts'
import { expandTilde } from '../base/paths.ts'
import { configPathOf } from '../config/file.ts'
import type { Home } from '../hermes/home.ts'
import { archiveAddress } from '../sources/downloads/open.ts'
import { gitUrlOf, hideCredentials } from '../sources/reference.ts'
import type { EntryRecord, State } from '../store/records.ts'
import { readState } from '../store/state.ts'
import { isSameRepo, readTaps, REPO, type KnownTap } from './file.ts'

export interface SearchedTap extends KnownTap {
  /** For the marketplace of an import: its latest sync, whose commit the cache has. */
  readonly synced?: Pick<EntryRecord, 'commit' | 'syncedAt'>
}

export function knownTaps(home: Home, state: State = readState(home)): SearchedTap[] {
  const taps: SearchedTap[] = readTaps(home)
  const latestFirst = importsOfMarketplaces(state).toSorted((a, b) =>
    (b.syncedAt ?? '').localeCompare(a.syncedAt ?? ''),
  )
  for (const { entry, commit, syncedAt } of latestFirst) {
    const source = wholeSource(home, entry)
    const repo = repoOf(source)
    if (repo && !taps.some((tap) => isSameRepo(tap.repo, repo)))
      taps.push({ repo, path: '', source, origin: 'imported', synced: { commit, syncedAt } })
  }
  return taps
}

/** An entry names one plugin of a marketplace, or takes all of them. */
function importsOfMarketplaces({ entries, items }: State): EntryRecord[] {
  const itemsOf = Map.groupBy(items.values(), ({ entry }) => entry)
  const hasSeveral = (name: string): boolean =>
    new Set(itemsOf.get(name)?.map(({ upstream }) => upstream.plugin)).size > 1
  return [...entries.values()].filter(
    ({ name, entry, listedAs }) => entry.plugin ?? listedAs ?? hasSeveral(name),
  )
}

/** All of an entry's source at its newest, wherever the command is run. */
export function wholeSource(home: Home, entry: Source): Source {
  const source = { ...wholeSourceOf(entry), commit: undefined, sha256: undefined }
  const base = path.dirname(configPathOf(home))
  if (source.git) return { ...source, git: gitUrlOf(source.git, [base]) ?? source.git }
  if (source.archive) return { ...source, archive: archiveAddress(source.archive, base) }
  return source.path ? { ...source, path: path.resolve(base, expandTilde(source.path)) } : source
}

/** What a tap of this source is called. */
export function repoOf(source: Source): string {
  const address = hideCredentials(locationOf(source)?.address ?? '')
  const [, repo = ''] =
    /^(?:https:\/\/github\.com\/|git@github\.com:)(.+?)(?:\.git)?\/?$/i.exec(address) ?? []
  return source.git && REPO.test(repo) ? repo : address
}

export function requireTap(home: Home, text: string): SearchedTap {
  const spellings = [text, repoOf({ git: text }), path.resolve(expandTilde(text))]
  const site = `${text.replace(/^well-known:/, '').replace(/\/+$/, '')}/.well-known/`
  const taps = knownTaps(home)
  const tap =
    taps.find(({ repo }) => spellings.some((one) => isSameRepo(repo, one))) ??
    taps.find(({ source }) => source.index?.startsWith(site))
  if (tap) return tap
  throw new SatchelError(
    'not-found',
    `There is no tap ${hideCredentials(text)}.`,
    'List them with: satchel tap list',
  )
}
