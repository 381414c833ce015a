// How a home differs from its lock. It needs no network, and writes nothing.
import path from 'node:path'
import type { Drift, LockStatus } from '../../../shared/lock.ts'
import { someOf } from '../../../shared/words.ts'
import { attempt, toProblem } from '../base/errors.ts'
import { isAbsent } from '../base/tree.ts'
import { configPathOf, readConfig } from '../config/file.ts'
import type { Home } from '../hermes/home.ts'
import { Seeding } from '../hermes/seeding.ts'
import { HermesView } from '../hermes/view.ts'
import type { ItemRecord, State } from '../store/records.ts'
import { readState } from '../store/state.ts'
import { observe } from '../store/observe.ts'
import { ContentCache } from '../sync/content-cache.ts'
import { configDrifts, entryDrifts, extraEntry } from './compare.ts'
import { hasLock, knownConfigs, lockPathOf, requireLock } from './file.ts'
import { isLockable, lockOf, withoutCleared, type Lock } from './lock.ts'

interface Look {
  readonly state: State
  readonly cache: ContentCache
  readonly view: HermesView
}

const MOST_SHOWN = 12
/** What the user or their agent did in `skills/`, and installing the lock would not overrule. */
const isHandmade = ({ kind }: Drift): boolean => kind === 'altered' || kind === 'doubled'

export function findDrift(
  home: Home,
  whole: Lock,
  configFile: string,
  {
    state = readState(home),
    cache = new ContentCache(home),
    view = new HermesView(home),
  }: Partial<Look> = {},
): Drift[] {
  const lock = withoutCleared(whole)
  const installed = lockOf(state, cache.content, lock.keys())
  const records = [...state.items.values()].filter((one) => lock.has(one.entry) && !one.orphaned)
  return [
    ...configDrifts(whole, readConfig(configFile)),
    ...[...lock].flatMap(([name, locked]) => entryDrifts(name, locked, installed.get(name))),
    ...unlockedEntries(home, lock, configFile, state).map(extraEntry),
    ...folderDrifts(home, lock, records, { state, cache, view }),
  ]
}

/** Those that another of the home's lists of sources has are that one's business. */
export function unlockedEntries(
  home: Home,
  lock: Lock,
  configFile: string,
  { entries }: State,
): string[] {
  const elsewhere = new Set(
    knownConfigs(home)
      .filter((file) => file !== path.resolve(configFile))
      .flatMap((file) => attempt(() => readConfig(file).entries) ?? [])
      .map(({ name }) => name),
  )
  return [...entries.values()]
    .filter(({ name, entry }) => isLockable(entry) && !lock.has(name) && !elsewhere.has(name))
    .map(({ name }) => name)
}

function folderDrifts(
  home: Home,
  lock: Lock,
  records: readonly ItemRecord[],
  { state, cache, view }: Look,
): Drift[] {
  const isImported = (key: string): boolean =>
    state.items.has(key) && !state.items.get(key)?.orphaned
  const others = [...view.skills.values()].filter(
    ({ root, owner }) => root !== home.skills || !isImported(owner),
  )
  const namesakes = Map.groupBy(others, ({ name }) => name)
  const placeOf = ({ root, key, directory }: (typeof others)[number]): string =>
    root === home.skills ? key : directory

  const drifts = records.flatMap((record): Drift[] => {
    const { entry, key, name, base } = record
    const drift = (kind: Drift['kind'], cause: string): Drift => ({
      kind,
      entry,
      key,
      message: `${key} ${cause}`,
    })
    const rivals = someOf((namesakes.get(name) ?? []).map(placeOf))
    const doubled = rivals ? [drift('doubled', `shares the name ${name} with ${rivals}.`)] : []
    try {
      const live = cache.readLive(key, record)
      if (isAbsent(live))
        return [
          rivals ? drift('renamed', `has been moved to ${rivals}.`) : drift('deleted', 'is gone.'),
        ]
      const edits = base && live ? cache.edits(base, live) : []
      const files = someOf(edits.map(({ path: file, change }) => `${file} (${change})`))
      return [...(files ? [drift('altered', `has been altered: ${files}.`)] : []), ...doubled]
    } catch (error) {
      return [drift('altered', `cannot be read. ${toProblem(error).message}`)]
    } finally {
      cache.retain()
    }
  })

  // The user's own skills and Hermes' are no concern of the lock's, unless they lie among a plugin's.
  const [names, seeding] = [new Set(records.map(({ name }) => name)), new Seeding(home)]
  const strays = others.flatMap(({ root, key, owner, name }): Drift[] => {
    const [entry = ''] = key.split('/')
    const isStray = root === home.skills && key === owner && lock.has(entry) && !names.has(name)
    return isStray && !seeding.isBundled(name)
      ? [
          {
            kind: 'extra',
            key,
            message: `${key} lies among the skills of ${entry}, and is not in the lock.`,
          },
        ]
      : []
  })
  return [...drifts, ...strays]
}

/** `look` is taken only if there is a lock. */
export async function lockStatus(home: Home, look: () => HermesView): Promise<LockStatus> {
  const configFile = configPathOf(home)
  const status = { path: lockPathOf(configFile), isOn: hasLock(configFile) }
  const quiet = { ...status, drifts: [], driftCount: 0, isInstallable: false }
  if (!status.isOn) return quiet
  try {
    const [{ state, skills }, view] = [await observe(home, { dryRun: true }), look()]
    const cache = new ContentCache(home, skills)
    const drifts = findDrift(home, requireLock(configFile).lock, configFile, { state, cache, view })
    return {
      ...status,
      drifts: drifts.slice(0, MOST_SHOWN),
      driftCount: drifts.length,
      isInstallable: drifts.some((one) => one.entry && one.kind !== 'config' && !isHandmade(one)),
    }
  } catch (error) {
    return { ...quiet, problem: toProblem(error) }
  }
}
