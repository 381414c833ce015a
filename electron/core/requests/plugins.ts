import type { CompatibilityReport } from '../../../shared/compatibility.ts'
import type { PluginList } from '../../../shared/sources.ts'
import { compareText } from '../../../shared/words.ts'
import { toProblem } from '../base/errors.ts'
import { statsAt } from '../base/paths.ts'
import { configPathOf, readConfig, type ConfigFile } from '../config/file.ts'
import { archivedCopyOf, readArchive } from '../hermes/archive.ts'
import { hermesVariables } from '../hermes/config.ts'
import type { Home } from '../hermes/home.ts'
import type { HermesView } from '../hermes/view.ts'
import { isPersonalSource } from '../sources/personal.ts'
import { withoutCredentials } from '../sources/reference.ts'
import { offersIn } from '../store/extensions.ts'
import { heldItems } from '../store/marks.ts'
import { directoryOf } from '../store/place.ts'
import type { ItemRecord } from '../store/records.ts'
import { readState } from '../store/state.ts'
import { isOptionSet } from '../sync/compatibility/lacks.ts'
import { assessHome } from '../sync/compatibility/of-home.ts'
import { Standings } from '../sync/offers/standing.ts'
import { readTrusted } from '../sync/gate/policy.ts'
import { isTrusted } from '../sync/gate/trusted-address.ts'
import { findOldClones } from '../sync/old-clones.ts'
import { knownEntries } from '../sync/plan.ts'
import { readPluginModes } from './plugin-modes.ts'

/** Every entry that is configured or installed. */
export function listPlugins(home: Home, look?: () => HermesView): PluginList {
  const state = readState(home)
  const itemsOf = Map.groupBy(state.items.values(), ({ entry }) => entry)
  let config: ConfigFile | undefined
  let configProblem: PluginList['configProblem']
  try {
    config = readConfig(configPathOf(home))
  } catch (error) {
    configProblem = toProblem(error)
  }

  const trusted = readTrusted(home)
  const standings = new Standings(home, state)
  const waiting = [
    ...heldItems(state).flatMap((held) => (held.state === 'waiting' ? held.offer : [])),
    ...offersIn(state).filter((offer) => standings.of(offer) === 'waiting'),
  ]
  const archive = readArchive(home)
  const archived = (record: ItemRecord): string | undefined => {
    const copy = archivedCopyOf(archive, record)
    return copy && !statsAt(directoryOf(home, record.key)) ? copy.directory : undefined
  }
  const modes = readPluginModes(home, state, look)
  const configured = config?.entries ?? []
  const plugins = knownEntries(configured, state).map((entry) => {
    const record = state.entries.get(entry.name)
    return {
      entry: withoutCredentials(entry),
      trust:
        isTrusted(entry.git ?? '', trusted) || (!entry.trust && isPersonalSource(entry))
          ? ('trusted' as const)
          : entry.trust
            ? ('reviewed' as const)
            : ('unreviewed' as const),
      waiting: waiting.filter((one) => one.entry === entry.name).length,
      mode: modes.get(entry.name),
      inConfig: configured.includes(entry),
      branch: record?.branch ?? null,
      commit: record?.commit ?? null,
      download: record?.downloads?.at(-1),
      syncedAt: record?.syncedAt ?? null,
      options: (record?.findings?.options ?? []).map((option) => ({
        ...option,
        isSet:
          record !== undefined &&
          isOptionSet(record, option.key, (name) => Boolean(hermesVariables(home)[name])),
      })),
      items: (itemsOf.get(entry.name) ?? [])
        .map((item) => {
          const { key, kind, name, upstream } = item
          return { key, kind, name, path: upstream.path || '.', archivedAt: archived(item) }
        })
        .toSorted((a, b) => compareText(a.name, b.name)),
    }
  })
  return {
    plugins: plugins.toSorted((a, b) => compareText(a.entry.name, b.entry.name)),
    configProblem,
    oldClones: findOldClones(home, state),
  }
}

/** Items that work are left out, as there may be ten thousand. */
export function reportCompatibility(home: Home, view: HermesView): CompatibilityReport {
  const assessed = [...assessHome(home, readState(home), view)]
  return {
    plugins: Object.fromEntries(assessed.map(([name, { plugin }]) => [name, plugin])),
    items: Object.fromEntries(
      assessed.flatMap(([, { items }]) => [...items].filter(([, { state }]) => state !== 'works')),
    ),
  }
}
