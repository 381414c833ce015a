// Turns what the user ticked into entries.
import { existsSync } from 'node:fs'
import path from 'node:path'
import type { Choice, Entry, Source } from '../../../shared/sources.ts'
import { entryNameFault } from '../config/entry-name.ts'
import type { Home } from '../hermes/home.ts'
import { BUNDLED_SKILLS } from '../hermes/reserved.ts'
import { SKILL_FILE } from '../hermes/rules.ts'
import { discover } from '../sources/discover.ts'
import { sameRepositoryKey } from '../sources/reference.ts'
import { shorten, slug } from './naming/candidates.ts'
import type { PlanningContext } from './planner.ts'
import { selectionOf } from './selection.ts'
import { formerNames } from './survey.ts'

/** One entry for each plugin. Ticking more of a plugin that has an entry adds to that entry. */
export async function entriesFor(
  choices: readonly Choice[],
  known: readonly Entry[],
  context: PlanningContext,
): Promise<Entry[]> {
  const entries: Entry[] = []
  for (const { source, plugin, paths } of choices) {
    const existing = known.find((entry) => isSameSource(entry, source))
    const entry = existing ?? {
      name: freeName(context.bench.home, plugin, [...known, ...entries]),
      ...source,
    }
    const installed = [...context.state.items.values()]
      .filter((item) => item.entry === entry.name)
      .map(({ upstream }) => upstream.path || '.')
    entries.push(await withSelection(entry, [...installed, ...paths], context))
  }
  return entries
}

export async function withSelection(
  entry: Entry,
  paths: readonly string[],
  { fetcher, state, task }: PlanningContext,
): Promise<Entry> {
  const knownAs = formerNames(entry, state.entries.get(entry.name))
  return {
    ...entry,
    ...selectionOf(await discover(fetcher, entry, { ...task, knownAs }), new Set(paths)),
  }
}

export function entryNameFor(plugin: string): string {
  const name = shorten(slug(plugin), 48)
  return entryNameFault(name) ? `${name}-plugin` : name
}

function freeName(home: Home, plugin: string, entries: readonly Entry[]): string {
  const base = entryNameFor(plugin)
  const isFree = (name: string): boolean =>
    !entries.some((entry) => entry.name.toLowerCase() === name) &&
    !BUNDLED_SKILLS.has(name) &&
    !existsSync(path.join(home.skills, name, SKILL_FILE))
  let name = base
  for (let number = 2; !isFree(name); number += 1) name = `${base}-${number}`
  return name
}

function isSameSource(entry: Entry, source: Source): boolean {
  const place = ({ git, path: folder }: Source): string | undefined =>
    git ? sameRepositoryKey(git) : folder
  const isSamePlugin =
    entry.plugin && source.plugin
      ? entry.plugin === source.plugin
      : entry.subdir === source.subdir &&
        (entry.plugin === source.plugin || entry.subdir !== undefined)
  return (
    place(entry) === place(source) &&
    isSamePlugin &&
    (!source.branch || entry.branch === source.branch)
  )
}
