import type { LoadMode } from '../../shared/modes.ts'
import type { Discovery, PluginSummary, Source } from '../../shared/sources.ts'
import { sourceLabel } from '../ui/text.ts'
import type { Group } from './groups.ts'

const placeOf = (source: Source): string =>
  source.git ? sourceLabel(source).toLowerCase() : sourceLabel(source)

/** The paths of the items that Hermes has from this source. Undefined if no entry uses it. */
export function installedFrom(
  discovery: Discovery,
  all: readonly PluginSummary[],
): ReadonlySet<string> | undefined {
  const users = usersOf(discovery, all)
  return users.length > 0
    ? new Set(users.flatMap(({ items }) => items.map(({ path }) => path)))
    : undefined
}

/** The mode of each group that is installed, by its id. */
export function modesInUse(
  groups: readonly Group[],
  { replaces }: Discovery,
  all: readonly PluginSummary[],
): Map<string, LoadMode> {
  return new Map(
    groups.flatMap(({ id, source }) => {
      const mode = usersOf({ source, plugins: [], replaces }, all)[0]?.mode
      return mode ? [[id, mode]] : []
    }),
  )
}

function usersOf(
  { source, plugins, replaces = [] }: Pick<Discovery, 'source' | 'plugins' | 'replaces'>,
  all: readonly PluginSummary[],
): PluginSummary[] {
  const offered = [source, ...plugins.map((plugin) => plugin.source)]
  return all.filter(
    ({ entry }) =>
      !entry.target &&
      (source.archive ? replaces.includes(entry.name) : placeOf(entry) === placeOf(source)) &&
      (!source.branch || entry.branch === source.branch) &&
      // A site's skills have the same paths, whether an entry takes one or all.
      (source.index !== undefined ||
        offered.some(({ subdir, plugin }) =>
          entry.plugin && plugin ? entry.plugin === plugin : entry.subdir === subdir,
        )),
  )
}
