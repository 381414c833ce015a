// Whole plugins as choices, for those who name them rather than tick their items.
import {
  wholeSourceOf,
  withDependencies,
  type Choice,
  type Discovery,
  type Entry,
} from '../../../shared/sources.ts'
import type { Task } from '../base/task.ts'
import { discover } from '../sources/discover.ts'
import type { Fetcher } from '../sources/fetcher.ts'

/** The declared items of each plugin, of which some may have none. */
export function declaredChoices({ plugins, items }: Discovery): Choice[] {
  const declared = Map.groupBy(
    items.filter(({ selected }) => selected),
    ({ plugin }) => plugin,
  )
  return plugins.map(({ name, source }) => ({
    plugin: name,
    source,
    paths: (declared.get(name) ?? []).map(({ path }) => path),
  }))
}

/** Single items, each with the plugin that holds it. */
export function itemChoices({ plugins, items }: Discovery, paths: readonly string[]): Choice[] {
  const chosen = Map.groupBy(
    items.filter(({ path }) => paths.includes(path)),
    ({ plugin }) => plugin,
  )
  return plugins.flatMap(({ name, source }) => {
    const own = chosen.get(name)
    return own ? [{ plugin: name, source, paths: own.map(({ path }) => path) }] : []
  })
}

/** A plugin in another repository is fetched only if it is named itself. */
export async function namedChoices(
  fetcher: Fetcher,
  marketplace: Discovery,
  names: readonly string[],
  { dependencies = true, ...task }: Task & { readonly dependencies?: boolean },
): Promise<Choice[]> {
  const wanted = dependencies ? withDependencies(names, marketplace.plugins) : new Set(names)
  const listed = [
    ...marketplace.plugins,
    ...marketplace.remote.filter(({ name }) => names.includes(name)),
  ]
  const choices: Choice[] = []
  for (const { name, source } of listed.filter((one) => wanted.has(one.name))) {
    const own = declaredChoices(await discover(fetcher, source, task))
    choices.push(...own.filter(({ plugin }) => plugin === name))
  }
  return choices
}

/** A plugin of the marketplace that an entry's own plugin is listed in. */
export async function neighbourChoices(
  fetcher: Fetcher,
  entry: Entry,
  plugin: string,
  task: Task,
): Promise<Choice[]> {
  const source = { ...wholeSourceOf(entry), subdir: entry.subdir, plugin }
  return declaredChoices(await discover(fetcher, source, task))
}
