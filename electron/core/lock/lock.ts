// What a lock holds, and how that follows from a home's records.
import path from 'node:path'
import { locationOf, type Entry, type SourceVersion } from '../../../shared/sources.ts'
import { compareText } from '../../../shared/words.ts'
import { sha256 } from '../base/hash.ts'
import type { ContentLookup } from '../base/tree.ts'
import { gitUrlOf, hideCredentials, isLocalUrl, sameRepositoryKey } from '../sources/reference.ts'
import { heldAt, heldItems } from '../store/marks.ts'
import { isOutsideHome } from '../store/place.ts'
import type { EntryRecord, ItemRecord, State } from '../store/records.ts'
import type { FrozenEntry, FrozenItem } from '../sync/frozen.ts'
import { Directory } from '../sync/references/directory.ts'
import { contentDigest } from './digest.ts'

/** By the entries' names. */
export type Lock = ReadonlyMap<string, LockedEntry>

export interface LockedEntry extends FrozenEntry {
  /** Its address, or {@link LOCAL}. */
  readonly source: string
  /** A digest of what else its entry says, which may hold paths. */
  readonly config: string
  /** Their commits, by their paths. The commit of the source decides them. */
  readonly submodules?: Readonly<Record<string, string>>
  /** It was removed from the home and left in the list of sources, so the lock installs nothing of it. */
  readonly cleared?: true
}

export type LockedItem = FrozenItem

/** In place of a path, which only the list of sources has. */
export const LOCAL = 'local'

/** What decides an entry's items and their texts, beside its address. */
const CONFIG_KEYS = [
  'version',
  'branch',
  'commit',
  'sha256',
  'subdir',
  'plugin',
  'only',
  'include',
  'exclude',
  'options',
] as const

/** An entry for another harness has its folders outside the home. */
export function isLockable({ target }: Entry): boolean {
  return target === undefined
}

/** Of the installed entries, or of those among them that are named. */
export function lockOf(
  state: State,
  content: ContentLookup,
  names: Iterable<string> = state.entries.keys(),
): Lock {
  const installed = Map.groupBy(state.items.values(), ({ entry }) => entry)
  const held = heldItems(state).flatMap(({ key, offer }) => (state.items.has(key) ? [] : offer))
  const waiting = Map.groupBy(held, ({ entry }) => entry)
  let directory: Directory | undefined
  const everyName = (): Directory =>
    (directory ??= new Directory(
      [...state.items.values(), ...held].filter(({ key }) => !isOutsideHome(key)),
    ))
  const lockEntry = (record: EntryRecord): LockedEntry => {
    const { name, entry, listedAs, submodules, behind = [], deleted = [] } = record
    const versions = versionsOf(record)
    const lockItem = (item: ItemRecord): LockedItem => {
      const { key, base, upstream, findings, pending, chosen } = item
      const own = item.commit ? { commit: item.commit } : item.download
      const isBehind =
        (pending ?? heldAt(state, key)) !== undefined || behind.includes(upstream.path)
      const isElsewhere = isBehind && idOf(own) !== idOf(versions.plugin ?? versions.at)
      return {
        ...placeOf(item),
        digest: base ? contentDigest(base, findings, content) : undefined,
        at: isElsewhere ? own : undefined,
        chosen,
        unlinked: unlinkedIn(item, everyName),
        holdsShared: findings?.holdsShared,
        moved: findings?.moved,
      }
    }
    // What upstream has dropped stays only for its edits, and so is the user's own.
    const items = (installed.get(name) ?? []).filter(({ orphaned }) => !orphaned).map(lockItem)
    return {
      ...identityOf({ ...entry, exclude: entry.exclude?.filter((one) => !deleted.includes(one)) }),
      ...versions,
      listedAs: entry.plugin ? undefined : listedAs,
      submodules,
      items: [...items, ...(waiting.get(name) ?? []).map(placeOf)].toSorted((a, b) =>
        compareText(a.key, b.key),
      ),
    }
  }
  return new Map(
    [...names].toSorted(compareText).flatMap((name) => {
      const record = state.entries.get(name)
      return record && isLockable(record.entry) ? [[name, lockEntry(record)]] : []
    }),
  )
}

export function clearedFrom({ source, config }: LockedEntry): LockedEntry {
  return { source, config, at: {}, cleared: true, items: [] }
}

export function withoutCleared(lock: Lock): Lock {
  return new Map([...lock].filter(([, { cleared }]) => !cleared))
}

/** The same for an entry in the list of sources, whose folder is `baseFolder`, and for its record. */
export function identityOf(entry: Entry, baseFolder = ''): Pick<LockedEntry, 'source' | 'config'> {
  const options = Object.entries(entry.options ?? {}).toSorted(([a], [b]) => compareText(a, b))
  // A sync adds to what a personal source excludes, by what this computer has.
  const exclude = entry.only ? [] : (entry.exclude ?? [])
  const values = CONFIG_KEYS.map((key) => ({ ...entry, options, exclude })[key])
  return {
    source: addressOf(entry, baseFolder),
    config: sha256(JSON.stringify(values)).slice(0, 16),
  }
}

/** The commit or hash. */
export function idOf(version: SourceVersion | undefined): string | undefined {
  return version?.commit ?? version?.sha256
}

function addressOf(entry: Entry, baseFolder: string): string {
  const location = locationOf(entry)
  if (!location || location.type === 'folder') return LOCAL
  const { type, address } = location
  if (type === 'npm') return hideCredentials(address)
  if (type !== 'git') return /^https?:/i.test(address) ? hideCredentials(address) : LOCAL
  const url = gitUrlOf(address, baseFolder ? [path.resolve(baseFolder)] : [])
  return !url || isLocalUrl(url) ? LOCAL : sameRepositoryKey(url)
}

function versionsOf(record: EntryRecord): Pick<LockedEntry, 'at' | 'plugin'> {
  const { entry, commit, remote, downloads = [] } = record
  const versions = downloads.map(({ sha256: hash, version }) => ({ sha256: hash, version }))
  const isDownload = (entry.archive ?? entry.index ?? entry.npm) !== undefined
  const own = isDownload ? versions.shift() : undefined
  return {
    at: commit ? { commit } : (own ?? {}),
    plugin: remote ? { commit: remote.commit } : versions[0],
  }
}

/** Installing a lock gives every item of it a name, also one that is turned down or was allowed later. */
function unlinkedIn(item: ItemRecord, directory: () => Directory): string[] | undefined {
  const keys = (item.findings?.needs ?? []).flatMap((need) => {
    const target = need.type === 'item' && !need.leadsTo ? directory().find(need, item) : undefined
    return target?.key && target.entry !== item.entry ? target.key : []
  })
  return keys.length > 0 ? [...new Set(keys)].toSorted(compareText) : undefined
}

function placeOf({ key, name, kind, upstream }: ItemRecord): LockedItem {
  return { key, name, kind, from: upstream.path }
}
