import type { PluginList } from '../../../shared/sources.ts'
import { compareText } from '../../../shared/words.ts'
import { toProblem } from '../base/errors.ts'
import { configPathOf, readConfig, type ConfigFile } from '../config/file.ts'
import type { Home } from '../hermes/home.ts'
import { hideCredentials } from '../sources/reference.ts'
import { heldItems } from '../store/marks.ts'
import { readState } from '../store/state.ts'
import { readTrusted } from '../sync/gate/policy.ts'
import { isTrusted } from '../sync/gate/trusted-address.ts'
import { findOldClones } from '../sync/old-clones.ts'
import { knownEntries } from '../sync/plan.ts'

/** Every entry that is configured or installed. */
export function listPlugins(home: Home): PluginList {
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
  const held = heldItems(state).filter(({ state: stage }) => stage === 'waiting')
  const configured = config?.entries ?? []
  const plugins = knownEntries(configured, state).map((entry) => {
    const record = state.entries.get(entry.name)
    return {
      entry: { ...entry, git: entry.git && hideCredentials(entry.git) },
      trust: isTrusted(entry.git ?? '', trusted)
        ? ('trusted' as const)
        : entry.trust
          ? ('reviewed' as const)
          : ('unreviewed' as const),
      waiting: held.filter(({ offer }) => offer.entry === entry.name).length,
      inConfig: configured.includes(entry),
      branch: record?.branch ?? null,
      commit: record?.commit ?? null,
      syncedAt: record?.syncedAt ?? null,
      items: (itemsOf.get(entry.name) ?? [])
        .map(({ key, kind, name, upstream }) => ({ key, kind, name, path: upstream.path || '.' }))
        .toSorted((a, b) => compareText(a.name, b.name)),
    }
  })
  return {
    plugins: plugins.toSorted((a, b) => compareText(a.entry.name, b.entry.name)),
    configProblem,
    oldClones: findOldClones(home, state),
  }
}
