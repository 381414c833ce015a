// Takes over what only the manifest knows: hermetic's installs, or ours after `satchel/` was lost.
import { ITEM_KINDS } from '../../../shared/sources.ts'
import { isConfined, isWithin, nameOf, stemOf } from '../base/paths.ts'
import { asFields, asText, type Fields } from '../base/text/json.ts'
import type { Home } from '../hermes/home.ts'
import { readListing } from '../hermes/skill-listing.ts'
import { entryNameFault } from './entry-name.ts'
import { PLUGINS_KEY, readManifest } from './manifest.ts'
import type { EntryRecord, ItemRecord, StateSummary, State } from './records.ts'

export interface Adopted {
  readonly entries: EntryRecord[]
  readonly items: ItemRecord[]
}

const OWN_CACHE = /\/satchel\/cache\/[^/]+\/[^/]+(?:\/|$)/

export function findUnrecorded(home: Home, state: StateSummary): Adopted {
  const manifest = readManifest(home)
  if (typeof manifest === 'string') return { entries: [], items: [] }
  const plugins = asFields(manifest[PLUGINS_KEY])
  const items = Object.keys(manifest)
    .filter((given) => !state.items.has(given) && !state.items.has(given.replaceAll('\\', '/')))
    .flatMap(
      (given) => itemRecord(home, given.replaceAll('\\', '/'), asFields(manifest[given])) ?? [],
    )
  const names = new Set([...Object.keys(plugins), ...items.map((item) => item.entry)])
  const entries = [...names]
    .filter((name) => !state.entries.has(name) && !entryNameFault(name))
    .map((name) =>
      entryRecord(
        name,
        asFields(plugins[name]),
        items.filter((item) => item.entry === name),
      ),
    )
  return { entries, items }
}

export function hasAny({ entries, items }: Adopted): boolean {
  return entries.length + items.length > 0
}

export function withAdopted(state: State, adopted: Adopted): State {
  if (!hasAny(adopted)) return state
  const { entries, items } = adopted
  return {
    ...state,
    entries: new Map([...state.entries, ...entries.map((entry) => [entry.name, entry] as const)]),
    items: new Map([...state.items, ...items.map((item) => [item.key, item] as const)]),
  }
}

function itemRecord(home: Home, key: string, row: Fields): ItemRecord | undefined {
  const entry = asText(row.plugin)
  const kind = ITEM_KINDS.find((candidate) => candidate === row.kind)
  // A manifest can be edited, and must not be able to point Satchel at someone else's folder.
  if (
    !entry ||
    !kind ||
    entryNameFault(entry) ||
    !isConfined(key) ||
    key === entry ||
    !isWithin(key, entry)
  ) {
    return undefined
  }
  const sourcePath = asText(row.source_path) ?? ''
  const slashed = sourcePath.replaceAll('\\', '/')
  const clone = `/plugins/${entry}/`
  const cache = OWN_CACHE.exec(slashed)
  const start = cache ? cache.index + cache[0].length : slashed.indexOf(clone) + clone.length
  const path = cache || slashed.includes(clone) ? slashed.slice(start) : ''
  return {
    key,
    entry,
    kind,
    name: readListing(`${home.skills}/${key}`).name,
    upstream: { stem: stemOf(slashed) || nameOf(key), path },
    sourcePath,
    originHash: asText(row.origin_hash) ?? '',
    base: null,
    commit: null,
    ...(!cache && { fromHermetic: true }),
  }
}

function entryRecord(name: string, fields: Fields, items: readonly ItemRecord[]): EntryRecord {
  const branch = asText(fields.branch)
  // hermetic does not record `subdir`, but every source path begins with it.
  const subdirs = new Set(
    items.map(
      ({ upstream }) => /^(?:(.*?)\/)??(?:skills|agents|commands)\//.exec(upstream.path)?.[1],
    ),
  )
  const subdir = subdirs.size === 1 ? [...subdirs][0] : undefined
  return {
    name,
    // The manifest does not say whether the user ever approved this source.
    entry: { name, git: asText(fields.git), branch, subdir, trust: 'review' },
    branch: branch ?? null,
    commit: null,
    syncedAt: asText(fields.last_synced) ?? null,
  }
}
