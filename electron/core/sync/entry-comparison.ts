import { existsSync, readdirSync } from 'node:fs'
import path from 'node:path'
import type { Entry } from '../../../shared/sources.ts'
import { count } from '../../../shared/words.ts'
import { isSameFile } from '../base/disks.ts'
import { SatchelError } from '../base/errors.ts'
import { nameOf } from '../base/paths.ts'
import type { Task } from '../base/task.ts'
import type { Home } from '../hermes/home.ts'
import { SKILL_FILE } from '../hermes/rules.ts'
import { readCatalog, type Catalog, type LastKnown } from '../sources/catalog.ts'
import { readItems } from '../sources/discover.ts'
import type { Fetcher, Snapshot } from '../sources/fetcher.ts'
import type { Plugin, SourceItem } from '../sources/items.ts'
import { sameRepositoryKey } from '../sources/reference.ts'
import type { PluginFindings } from '../store/needs.ts'
import type { EntryRecord, ItemRecord, State } from '../store/records.ts'
import { skillFolder } from '../store/staging.ts'
import { vacatingRoot } from './collection-upgrade.ts'
import { readDeclared, type Declared } from '../sources/extensions.ts'
import { readFrozen, type FrozenEntry, type FrozenItem } from './frozen.ts'
import type { Provenance } from './gate/admission.ts'
import { followRenames, matchRecords } from './matching.ts'
import { pluginFindings } from './plugin-findings.ts'
import { selectItems } from './selection.ts'
import { namedInLists } from './shifts/in-use.ts'
import type { ContentCache } from './content-cache.ts'

/** What one entry has upstream, beside what it has installed. */
export interface EntryComparison {
  readonly entry: Entry
  readonly previous?: EntryRecord
  readonly catalog: Catalog
  readonly items: readonly SourceItem[]
  /** Declared, and left out by the entry. */
  readonly unselected: readonly SourceItem[]
  /** The hooks and servers of the plugins that it uses. */
  readonly declared: readonly Declared[]
  readonly findings: PluginFindings
  readonly matches: ReadonlyMap<SourceItem, ItemRecord>
  readonly records: readonly ItemRecord[]
  /** Installed, and no longer upstream or no longer selected. */
  readonly gone: readonly ItemRecord[]
  readonly notes: readonly string[]
  /** A collection's root that was installed with the other skills in it, and now gives them up. */
  readonly vacating?: ItemRecord
  /** Set if it is frozen. */
  readonly places?: ReadonlyMap<SourceItem, FrozenItem>
}

export async function compareEntry(
  cache: ContentCache,
  fetcher: Fetcher,
  entry: Entry,
  previous: EntryRecord | undefined,
  records: readonly ItemRecord[],
  task: Task,
  frozen?: FrozenEntry,
): Promise<EntryComparison> {
  if (!entry.target) requireOwnFolder(cache.home, entry.name, records)
  const undeclared = Boolean(entry.include)
  const options = { ...task, ...lastKnown(entry, previous, records), undeclared }
  const held = frozen && (await readFrozen(fetcher, entry, frozen, options))
  const catalog = held?.catalog ?? (await readCatalog(fetcher, entry, options))
  const offered = held?.offered ?? (await readItems(catalog.plugins))
  const { items, unmatched = [] } = held ? { items: held.items } : selectItems(offered, entry)
  const wanted = held ? items.filter((item) => held.places.get(item)?.digest) : items
  const matches = matchRecords(wanted, records)
  const isNamed = namedInLists(cache.home)
  await followRenames(
    cache,
    {
      offered,
      selected: wanted,
      records,
      isWorthFollowing: (record) => entry.trust === 'review' || isNamed(record),
    },
    matches,
  )
  const matched = new Set(matches.values())

  const notes = [
    ...catalog.notes,
    ...unmatched.map((pattern) => `Nothing matches "${pattern}" in include.`),
  ]
  if (catalog.remote.length > 0) {
    notes.push(
      `${count(catalog.remote.length, 'plugin')} in other repositories can be added by entries with "plugin".`,
    )
  }
  if (items.length === 0 && !entry.include && !frozen) {
    const { plugins } = await readCatalog(fetcher, entry, { ...options, undeclared: true })
    const others = plugins.flatMap((plugin) => plugin.items.filter((item) => item.undeclared))
    if (others.length > 0)
      notes.push(`${count(others.length, 'undeclared item')} can be added with "include".`)
  }
  // With a manifest unreadable, there is no telling what is gone.
  const gone = catalog.broken.length > 0 ? [] : records.filter((record) => !matched.has(record))
  const taken = new Set(items.map((item) => item.path))
  const unselected = offered.filter((item) => !item.undeclared && !taken.has(item.path))
  // Of a marketplace, only the plugins that it takes something from count, or that have no item to take.
  const itemsOf = Map.groupBy(items, ({ plugin }) => plugin)
  const isUsed = (plugin: Plugin): boolean =>
    catalog.plugins.length === 1 ||
    itemsOf.has(plugin) ||
    (plugin.items.length === 0 && !entry.include)
  const declared = await Promise.all(
    catalog.plugins.filter(isUsed).map((plugin) => readDeclared(plugin, itemsOf.get(plugin) ?? [])),
  )
  const findings = pluginFindings(declared)
  const vacating = vacatingRoot(cache, matches)
  return {
    entry,
    previous,
    catalog,
    items,
    unselected,
    declared,
    findings,
    matches,
    records,
    gone,
    notes,
    vacating,
    places: held?.places,
  }
}

export function provenanceOf({ entry, catalog }: EntryComparison, snapshot: Snapshot): Provenance {
  const isElsewhere =
    sameRepositoryKey(snapshot.label) !== sameRepositoryKey(catalog.snapshot.label)
  return { entry, snapshot, isElsewhere }
}

/** What the last sync knew of an entry's plugin, for all who read its source again. */
export function lastKnownIn({ entries, items }: State, entry: Entry): LastKnown {
  const records = [...items.values()].filter((record) => record.entry === entry.name)
  return lastKnown(entry, entries.get(entry.name), records)
}

function lastKnown(
  entry: Entry,
  previous: EntryRecord | undefined,
  records: readonly ItemRecord[],
): LastKnown {
  const knownAs = formerNames(entry, previous)
  const installed = records.map(({ upstream }) => upstream.path)
  const known = { knownAs, installed, downloads: previous?.downloads }
  if (!entry.commit || !previous) return known
  const isSameListing = previous.commit?.startsWith(entry.commit.toLowerCase()) ?? false
  // Journal format 1 has the commit of a remote plugin only on its items, the newest last.
  const { address, commit } = records.at(-1) ?? {}
  const remote =
    previous.remote ?? (isSameListing && address && commit ? { address, commit } : undefined)
  return { ...known, isHeld: isSameListing, pinned: remote && { ...remote, isSameListing } }
}

/** A move is followed only from where the entry was last synced, so a mistyped subdir is an error. */
function formerNames(entry: Entry, previous?: EntryRecord): string[] {
  if (!previous) return []
  const place = ({ git, subdir }: Entry): string =>
    `${sameRepositoryKey(git ?? '')} ${path.posix.join('/', subdir ?? '', '/')}`
  if (place(entry) !== place(previous.entry)) return []
  if (previous.listedAs) return previous.entry.plugin && !entry.plugin ? [] : [previous.listedAs]
  const isAdopted = previous.commit === null && entry.git !== undefined
  return isAdopted && entry.subdir ? [nameOf(entry.subdir.replace(/\/+$/, '')), entry.name] : []
}

function requireOwnFolder(home: Home, name: string, records: readonly ItemRecord[]): void {
  const skillFile = skillFolder(home, `${name}/${SKILL_FILE}`)
  if (records.length > 0 || !existsSync(path.dirname(skillFile))) return
  const spelling = readdirSync(home.skills).find((other) =>
    isSameFile(path.join(home.skills, other), path.dirname(skillFile)),
  )
  // Two spellings would be two records of one folder, and removing either would delete it.
  if (spelling !== undefined && spelling.normalize() !== name.normalize())
    throw new SatchelError(
      'in-the-way',
      `On this disk, "${name}" is the same folder as ${path.join(home.skills, spelling)}.`,
      `Spell the entry "${spelling}", or give it another name.`,
    )
  if (!existsSync(skillFile)) return
  throw new SatchelError(
    'in-the-way',
    `${path.dirname(skillFile)} is a skill already, so "${name}" cannot be installed into it.`,
    'Give the entry another name.',
  )
}
