// Turns what the user ticked into entries.
import { existsSync } from 'node:fs'
import path from 'node:path'
import type { PlanRequest } from '../../../shared/plan.ts'
import { locationOf, type Entry, type Source } from '../../../shared/sources.ts'
import { hermesFacts } from '../hermes/facts.ts'
import type { Home } from '../hermes/home.ts'
import { SKILL_FILE } from '../hermes/rules.ts'
import { readCatalog } from '../sources/catalog.ts'
import { readItems } from '../sources/discover.ts'
import { pathOf, type SourceItem } from '../sources/items.ts'
import { sameRepositoryKey } from '../sources/reference.ts'
import { entryNameFault } from '../store/entry-name.ts'
import { shortenName, slug } from '../sync/naming/candidates.ts'
import type { PlanningContext } from '../sync/planner.ts'
import { changedSelection, newSelection, selectItems } from '../sync/selection.ts'
import { lastKnownIn } from '../sync/entry-comparison.ts'
import { entryTakingArchive } from './archive-updates.ts'
import { withOptions, type Configured } from './options.ts'

/** One entry for each plugin. Ticking more of a plugin that has an entry adds to that entry. */
export async function entriesFor(
  { choices, keepSelection }: PlanRequest & { type: 'import' },
  known: readonly Entry[],
  context: PlanningContext,
): Promise<Configured[]> {
  const configured: Configured[] = []
  for (const { source, plugin, paths, values } of choices) {
    const entries = configured.map(({ entry }) => entry)
    const add = async (entry: Entry): Promise<void> =>
      void configured.push(await withOptions(entry, values, context))
    const free = known.filter(
      ({ name, target }) =>
        !target && !(source.archive && entries.some((one) => one.name === name)),
    )
    const existing = source.archive
      ? await entryTakingArchive(source, free, context)
      : free.find((entry) => isSameSource(entry, source))
    if (existing) {
      const wanted = (selected: string[]): string[] => [...selected, ...paths]
      // Another version or range of a package is the one that is meant from now on.
      const { version = existing.version } = source
      const entry =
        version === existing.version ? existing : { ...existing, version, sha256: undefined }
      const isWhole = keepSelection && !(source.index && source.subdir)
      await add(isWhole ? entry : await withSelection(entry, wanted, context))
    } else {
      const entry = {
        name: freeName(context.cache.home, plugin, [...known, ...entries]),
        ...source,
      }
      await add({
        ...entry,
        // A plugin that has no items yet gets those that it brings later.
        ...(paths.length > 0 && newSelection(await itemsOf(entry, context), new Set(paths))),
        trust: 'review',
      })
    }
  }
  return configured
}

/** `wanted` turns the paths that the entry selects now into those that it should. */
export async function withSelection(
  entry: Entry,
  wanted: (selected: string[]) => readonly string[],
  context: PlanningContext,
): Promise<Entry> {
  const items = await itemsOf(entry, context)
  const paths = new Set(wanted(selectItems(items, entry).items.map(pathOf)))
  return { ...entry, ...changedSelection(items, entry, paths) }
}

/** Everything in an entry's source, declared or not. */
export async function itemsOf(
  entry: Entry,
  { fetcher, state, task }: Pick<PlanningContext, 'fetcher' | 'state' | 'task'>,
): Promise<SourceItem[]> {
  const known = lastKnownIn(state, entry)
  const { plugins } = await readCatalog(fetcher, entry, { ...task, ...known, undeclared: true })
  return readItems(plugins)
}

export function entryNameFor(plugin: string): string {
  const name = shortenName(slug(plugin), 48)
  return entryNameFault(name) ? `${name}-plugin` : name
}

export function freeName(home: Home, plugin: string, entries: readonly Entry[]): string {
  const base = entryNameFor(plugin)
  const isFree = (name: string): boolean =>
    !entries.some((entry) => entry.name.toLowerCase() === name) &&
    !hermesFacts(home).bundledSkills.has(name) &&
    !existsSync(path.join(home.skills, name, SKILL_FILE))
  let name = base
  for (let number = 2; !isFree(name); number += 1) name = `${base}-${number}`
  return name
}

/** Either id may be a short one. */
export function isAtCommit({ commit: pin }: Entry, commit: string): boolean {
  return pin !== undefined && (pin.startsWith(commit) || commit.startsWith(pin))
}

export function isSameSource(entry: Entry, source: Source): boolean {
  const place = (one: Source): string | undefined =>
    one.git ? sameRepositoryKey(one.git) : locationOf(one)?.address
  // An entry for a whole site takes each of its skills.
  if (entry.index && !entry.subdir) return entry.index === source.index
  const isSamePlugin =
    entry.plugin && source.plugin
      ? entry.plugin === source.plugin
      : entry.subdir === source.subdir &&
        (entry.plugin === source.plugin || entry.subdir !== undefined)
  return (
    place(entry) === place(source) &&
    isSamePlugin &&
    (!source.branch || entry.branch === source.branch) &&
    (!source.commit || isAtCommit(entry, source.commit))
  )
}
