// `skills/.plugin_sync_manifest.json`, in hermetic's schema.
import path from 'node:path'
import { locationOf } from '../../../shared/sources.ts'
import { compareText } from '../../../shared/words.ts'
import { readIfExists, replaceFile } from '../base/files.ts'
import { sha256 } from '../base/hash.ts'
import { isFields, parseJson, type Fields } from '../base/text/json.ts'
import type { Home } from '../hermes/home.ts'
import { hideCredentials } from '../sources/reference.ts'
import { isOutsideHome } from './place.ts'
import type { EntryRecord, ItemRecord, State } from './records.ts'

export const PLUGINS_KEY = '_plugins'

export type ListedItem = Pick<ItemRecord, 'key' | 'kind' | 'entry' | 'originHash' | 'sourcePath'>

/** The part of the state that the manifest holds. */
export interface Listed extends Pick<State, 'entries'> {
  readonly items: readonly ListedItem[]
}

export function manifestFile(home: Home): string {
  return path.join(home.skills, '.plugin_sync_manifest.json')
}

export function readManifest(home: Home): Fields | 'missing' | 'corrupt' {
  const data = readIfExists(manifestFile(home))
  if (!data) return 'missing'
  try {
    const manifest = parseJson(data)
    return isFields(manifest) ? manifest : 'corrupt'
  } catch {
    return 'corrupt'
  }
}

/** A corrupt manifest is kept beside the new one. */
export function writeManifest(home: Home, listed: Listed): void {
  const file = manifestFile(home)
  const old = readIfExists(file)
  const text = renderManifest(listed)
  if (old ? old.toString() === text : listed.entries.values().every(({ entry }) => entry.target))
    return
  if (old && readManifest(home) === 'corrupt')
    replaceFile(`${file}.corrupt-${sha256(old).slice(0, 8)}`, old)
  replaceFile(file, text, { isUnderLock: true })
}

/** What hermetic calls `git`: for a local folder, its path. */
export function addressOf({ entry }: EntryRecord): string | null {
  const location = locationOf(entry)
  return location?.type === 'git' ? hideCredentials(location.address) : (location?.address ?? null)
}

function renderManifest({ entries, items }: Listed): string {
  const plugins = [...entries.values()]
    .filter((record) => addressOf(record) !== null && !record.entry.target)
    .map((record) => [
      record.name,
      { branch: record.branch, git: addressOf(record), last_synced: record.syncedAt },
    ])
  const rows = items
    .filter(({ key }) => !isOutsideHome(key))
    .map((item) => [
      item.key,
      {
        kind: item.kind,
        origin_hash: item.originHash,
        plugin: item.entry,
        source_path: item.sourcePath,
      },
    ])
  return pythonJson({ [PLUGINS_KEY]: Object.fromEntries(plugins), ...Object.fromEntries(rows) })
}

/** As Python's `json.dumps(value, indent=2, sort_keys=True)` writes it. */
export function pythonJson(value: unknown): string {
  const isSorted = (keys: string[]): boolean =>
    keys.every((key, index) => compareText(keys[index - 1] ?? '', key) <= 0)
  const sortKeys = (_: string, nested: unknown): unknown =>
    isFields(nested) && !isSorted(Object.keys(nested))
      ? Object.fromEntries(Object.entries(nested).toSorted(([a], [b]) => compareText(a, b)))
      : nested
  return JSON.stringify(value, sortKeys, 2).replace(
    /[\u007F-\uFFFF]/g,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`,
  )
}
