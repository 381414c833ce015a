import type { Discovery, PluginSummary, Source } from '../../shared/sources.ts'
import { sourceLabel } from '../ui/text.ts'

const placeOf = (source: Source): string =>
  source.git ? sourceLabel(source).toLowerCase() : sourceLabel(source)

/** The paths of the items that Hermes has from this source. Undefined if no entry uses it. */
export function installedFrom(
  { source, plugins }: Discovery,
  all: readonly PluginSummary[],
): ReadonlySet<string> | undefined {
  const offered = [source, ...plugins.map((plugin) => plugin.source)]
  const users = all.filter(
    ({ entry }) =>
      !entry.target &&
      placeOf(entry) === placeOf(source) &&
      (!source.branch || entry.branch === source.branch) &&
      offered.some(({ subdir, plugin }) =>
        entry.plugin && plugin ? entry.plugin === plugin : entry.subdir === subdir,
      ),
  )
  return users.length > 0
    ? new Set(users.flatMap(({ items }) => items.map(({ path }) => path)))
    : undefined
}
