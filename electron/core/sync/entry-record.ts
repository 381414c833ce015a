// What a sync records of an entry.
import path from 'node:path'
import { asText } from '../base/text/json.ts'
import { isSameTree } from '../base/tree.ts'
import type { Plugin } from '../sources/items.ts'
import { hideCredentials } from '../sources/reference.ts'
import type { EntryRecord } from '../store/records.ts'
import type { ContentCache } from './content-cache.ts'
import type { Decision } from './decide.ts'
import type { EntryComparison } from './entry-comparison.ts'
import { fingerprint } from './shortcut.ts'

/** None where the commit alone does not decide the result, or where something must be said again. */
export function fingerprintOf(
  { entry, catalog, places }: EntryComparison,
  arrivals: readonly Decision[],
  { home }: ContentCache,
): string | undefined {
  const { snapshot, plugins, broken } = catalog
  const offered = arrivals.flatMap((decision) => decision.offered ?? [])
  const isComplete =
    broken.length === 0 && !snapshot.fileSystem.hasGaps && offered.length === arrivals.length
  const isOneSource = plugins.every((plugin) => plugin.snapshot === snapshot)
  return snapshot.commit && isComplete && isOneSource && !places
    ? fingerprint(home, entry, snapshot.commit, offered)
    : undefined
}

export function entryRecord(
  { entry, previous, findings, catalog, records, places }: EntryComparison,
  digest?: string,
  arrivals: readonly Decision[] = [],
): EntryRecord {
  const { snapshot, plugins, listedAs, fetchedRemote } = catalog
  const snapshots = new Set([snapshot, ...plugins.map((plugin) => plugin.snapshot)])
  const downloads = [...snapshots].flatMap(({ download }) => download ?? [])
  // Stored so that it means the same without its config file, and gives away no password.
  const git =
    entry.git && hideCredentials(path.isAbsolute(snapshot.label) ? snapshot.label : entry.git)
  const deleted = previous?.deleted?.filter((pattern) => entry.exclude?.includes(pattern))
  const submodules = plugins.flatMap((one) => one.snapshot.submodules?.commitsAt(one.root) ?? [])
  const installed = new Map(records.map((one) => [one.key, one]))
  const behind = arrivals.flatMap(({ plan, change, offered }) => {
    const record = change?.after.record ?? installed.get(plan.key)
    return record && !isSameTree(record.base, offered?.base) ? record.upstream.path : []
  })
  for (const { at, from } of places?.values() ?? []) if (at) behind.push(from)
  const record: EntryRecord = {
    name: entry.name,
    entry: {
      ...entry,
      git,
      path: entry.path && snapshot.label,
      url: entry.url && snapshot.label,
      archive: entry.archive && snapshot.label,
      index: entry.index && snapshot.label,
      registry: entry.registry && hideCredentials(entry.registry),
    },
    listedAs,
    branch: snapshot.branch,
    commit: snapshot.commit,
    remote: fetchedRemote,
    downloads: downloads.length > 0 ? downloads : undefined,
    submodules: submodules.length > 0 ? Object.fromEntries(submodules) : undefined,
    behind: behind.length > 0 ? behind : undefined,
    version: versionOf(plugins),
    fingerprint: digest,
    findings,
    deleted: deleted?.length ? deleted : undefined,
    syncedAt: previous?.syncedAt ?? null,
  }
  // As it will be read back, without the keys that are undefined.
  return JSON.parse(JSON.stringify(record))
}

function versionOf([plugin, ...others]: readonly Plugin[]): string | undefined {
  if (!plugin || others.length > 0 || plugin.snapshot.commit) return undefined
  const [declared] = plugin.definitions?.flatMap(({ version }) => asText(version) ?? []) ?? []
  return declared ?? plugin.snapshot.download?.version
}
