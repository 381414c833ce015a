// What the entries, the waiting updates and the taps need of each git cache.
import path from 'node:path'
import { attempt } from '../base/errors.ts'
import { below, contains, isWithin, resolveInside, toSlashes } from '../base/paths.ts'
import type { Home } from '../hermes/home.ts'
import { cacheRoot } from '../sources/fetcher.ts'
import { cacheFolder } from '../sources/git/cache-folder.ts'
import { localRef } from '../sources/git/downloads.ts'
import type { ItemPlace, Need } from '../sources/git/needed-files.ts'
import { gitUrlOf } from '../sources/reference.ts'
import { offersIn, type Offered } from '../store/extensions.ts'
import { heldItems } from '../store/marks.ts'
import type { EntryRecord, ItemRecord, State } from '../store/records.ts'
import { PLUGIN_FILES } from '../sync/translate/linker.ts'
import { knownTaps } from '../taps/known.ts'
import { cachedListing } from '../taps/listing.ts'

/** By the cache's folder. */
export type Needs = Map<string, Need[]>

type Placed = Need & { readonly folder: string }

export function cacheNeeds(home: Home, state: State): Needs {
  const root = cacheRoot(home)
  const records = [...state.items.values(), ...heldItems(state).map(({ offer }) => offer)]
  const itemsOf = Map.groupBy(
    records.flatMap((record) => [record, ...(record.pending ? [record.pending] : [])]),
    ({ entry }) => entry,
  )
  const offersOf = Map.groupBy(offersIn(state), ({ entry }) => entry)
  // Entries that share a plain copy see it at the commit of the one that was synced last.
  const latestFirst = [...new Set([...state.entries.keys(), ...itemsOf.keys()])].toSorted(
    (a, b) => syncTime(state.entries.get(b)) - syncTime(state.entries.get(a)),
  )
  const ofEntries = latestFirst.flatMap((name) => {
    const record = state.entries.get(name)
    return [
      ...(record ? entryNeeds(root, record, offersOf.get(name) ?? []) : []),
      ...(itemsOf.get(name) ?? []).flatMap((item) => itemNeeds(root, item, record)),
    ]
  })
  const ofTaps = (attempt(() => knownTaps(home, state)) ?? []).flatMap((tap) => {
    const commit = cachedListing(home, tap)?.commit || tap.synced?.commit || localRef('HEAD')
    return tap.source.git ? { folder: cacheOf(root, tap.source.git), commit, scope: '' } : []
  })
  return Map.groupBy([...ofEntries, ...ofTaps], ({ folder }) => folder)
}

/** For an address as a config or a list of taps has it. */
export function cacheOf(root: string, git: string): string {
  return cacheFolder(root, gitUrlOf(git, []) ?? git)
}

function syncTime(record: EntryRecord | undefined): number {
  return Date.parse(record?.syncedAt ?? '') || 0
}

function entryNeeds(
  root: string,
  { entry, commit, remote }: EntryRecord,
  offers: readonly Offered[],
): Placed[] {
  const own = entry.git && cacheOf(root, entry.git)
  const scope = resolveInside('', entry.subdir ?? '') ?? ''
  const programs = offers.map(({ version }) => version.files.map((file) => file.path))
  return [
    // hermetic recorded no commit.
    ...(own ? [{ folder: own, commit: commit ?? localRef('HEAD'), scope, programs }] : []),
    ...(remote
      ? [{ folder: cacheFolder(root, remote.address), commit: remote.commit, scope: '', programs }]
      : []),
  ]
}

/** An item of a remote plugin or a submodule lies in another cache than its entry's. */
function itemNeeds(root: string, record: ItemRecord, entry: EntryRecord | undefined): Placed[] {
  if (!contains(root, path.dirname(record.sourcePath))) return []
  const [name = '', label = '', ...rest] = toSlashes(path.relative(root, record.sourcePath)).split(
    '/',
  )
  const folder = path.join(root, name)
  const item = placeOf(record, rest.join('/'))
  const isOfSubmodule = record.address !== undefined && cacheFolder(root, record.address) !== folder
  // An item keeps the commit at which its bytes were first seen.
  const latest = (entry?.remote ? entry.remote.commit : entry?.commit) ?? record.commit
  const shown = /^[0-9a-f]+$/i.test(label) ? label.toLowerCase() : latest
  const scope = /^(.*?)\/?\b(?:skills|agents|commands)\//.exec(item.path)?.[1] ?? item.path
  return [
    // A plugin that has moved is no longer where its entry says.
    ...(shown
      ? [
          {
            folder,
            commit: shown,
            item,
            copy: path.join(folder, label),
            ...(entry?.listedAs && { scope }),
          },
        ]
      : []),
    ...(record.commit && !isOfSubmodule ? [{ folder, commit: record.commit, item }] : []),
  ]
}

function placeOf({ base }: ItemRecord, place: string): ItemPlace {
  const { copies = [], files = [] } = Object.groupBy(
    (base ?? []).map((file) => file.path),
    (file) => (isWithin(file, PLUGIN_FILES) ? 'copies' : 'files'),
  )
  return { path: place, files, copies: copies.map((file) => below(file, PLUGIN_FILES)) }
}
