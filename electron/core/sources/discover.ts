import {
  locationOf,
  type DiscoveredItem,
  type Discovery,
  type Source,
} from '../../../shared/sources.ts'
import { inBatches } from '../base/batches.ts'
import { toProblem } from '../base/errors.ts'
import type { Task } from '../base/task.ts'
import { canRun } from '../hermes/hook-support.ts'
import { readCatalog, type Catalog, type LastKnown } from './catalog.ts'
import { readDeclared, unusableParts } from './extensions.ts'
import type { Fetcher } from './fetcher.ts'
import { pathOf, readItem, type Plugin, type SourceItem } from './items.ts'
import { dependenciesOf, optionsOf } from './options.ts'
import { hideCredentials } from './reference.ts'

/** Everything in a source, declared or not. Remote marketplace entries are listed, not fetched. */
export async function discover(
  fetcher: Fetcher,
  source: Source,
  options: Task & LastKnown = {},
): Promise<Discovery> {
  const catalog = await readCatalog(fetcher, source, {
    ...options,
    undeclared: true,
    installed: [],
  })
  options.onProgress?.({ message: 'Reading skills, agents and commands' })
  const items = await readItems(catalog.plugins)
  const owners = new Map(items.map(({ file, plugin }) => [file, plugin]))
  const itemsOf = Map.groupBy(
    items.filter(({ undeclared }) => !undeclared),
    ({ plugin }) => plugin,
  )
  const declared = await Promise.all(
    catalog.plugins.map((plugin) => readDeclared(plugin, itemsOf.get(plugin) ?? [])),
  )
  return {
    source,
    branch: catalog.snapshot.branch,
    commit: catalog.snapshot.commit,
    download: catalog.snapshot.download,
    plugins: declared.map(({ plugin, hooks, servers }) => ({
      name: plugin.name,
      description: plugin.description,
      source: pluginSource(source, catalog, plugin),
      shared: plugin.items.filter(({ file }) => owners.get(file) !== plugin).map(pathOf),
      dependencies: dependenciesOf(plugin),
      options: optionsOf(plugin),
      extensions: [
        ...(hooks.handlers.some(canRun) ? [{ kind: 'hooks', name: 'hooks' } as const] : []),
        ...servers.servers.map(({ name }) => ({ kind: 'server', name }) as const),
      ],
      leftOut: [...plugin.leftOut, ...unusableParts([{ hooks, servers }])],
    })),
    items: items.map(describeItem),
    remote: catalog.remote.map(({ name, description, location }) => ({
      name,
      description,
      url: hideCredentials(
        (location.type === 'remote' && locationOf(location.source)?.address) || '',
      ),
      source: { ...source, plugin: name },
    })),
    leftOut: [
      ...catalog.leftOut,
      ...catalog.broken.map(({ name, error }) => ({
        what: `The plugin ${name}`,
        why: error.message,
      })),
    ],
  }
}

/** A file that several plugins list is one item, and belongs to the first. */
export async function readItems(plugins: readonly Plugin[]): Promise<SourceItem[]> {
  const seen = new Set<string>()
  const places = plugins.flatMap((plugin) =>
    plugin.items
      .filter(({ file }) => !seen.has(file) && seen.add(file))
      .map((found) => ({ plugin, found })),
  )
  const items: SourceItem[] = []
  for await (const batch of inBatches(places))
    items.push(...(await Promise.all(batch.map(({ plugin, found }) => readItem(plugin, found)))))
  return items
}

function pluginSource(source: Source, catalog: Catalog, plugin: Plugin): Source {
  if (plugin.snapshot !== catalog.snapshot) return source
  return { ...source, subdir: plugin.root || undefined, plugin: plugin.listedAs }
}

function describeItem(item: SourceItem): DiscoveredItem {
  return {
    kind: item.kind,
    name: item.name,
    description: item.description,
    plugin: item.plugin.name,
    path: pathOf(item),
    selected: !item.undeclared,
    reason: item.undeclared,
    problem: item.fault && toProblem(item.fault),
  }
}
