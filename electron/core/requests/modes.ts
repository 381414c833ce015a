// The modes that the items of a plan come in with.
import type { BackupRequest } from '../../../shared/backup.ts'
import type { LoadMode } from '../../../shared/modes.ts'
import type { MoveInRequest } from '../../../shared/move-in.ts'
import type { EntryPlan, ItemPlan, PlanRequest } from '../../../shared/plan.ts'
import { modesByName, type SkillSet } from '../../../shared/sets.ts'
import type { Entry } from '../../../shared/sources.ts'
import { requireHermesConfig, requireUnmanaged } from '../hermes/config.ts'
import type { Home } from '../hermes/home.ts'
import { readModeRules, requireStoredModes } from '../store/modes.ts'
import type { ItemRecord, State } from '../store/records.ts'
import type { Decision } from '../sync/decide.ts'
import type { EntryWork } from '../sync/entry-work.ts'
import type { ArrivalMode } from '../sync/shifts/in-modes.ts'
import { isSameSource } from './imports.ts'
import { itemModes, readPluginModes, readSetInForce } from './plugin-modes.ts'

const ABSENT: ReadonlySet<ItemPlan['action']> = new Set(['remove', 'refuse', 'fail'])

/** `configured` are the entries of the list of sources, before the plan. */
export function arrivalModes(
  home: Home,
  state: State,
  request: PlanRequest | MoveInRequest | BackupRequest,
  configured: readonly Entry[],
  work: readonly EntryWork[],
): ArrivalMode[] {
  const asked = request.type === 'import' ? request : undefined
  // Fails now, and not with the import done and its mode lost.
  if (asked?.mode === 'on-demand') requireStoredModes(home)
  if (asked?.mode === 'off') {
    requireHermesConfig(home)
    requireUnmanaged(home)
  }
  const listed = new Set(configured.map(({ name }) => name))
  const isArriving = !asked?.mode && work.some((one) => newcomersIn(state, one).length > 0)
  const set = isArriving ? readSetInForce(home, state) : undefined
  return work.flatMap((one): ArrivalMode[] => {
    const {
      plan: { name: entry, items },
      record,
      isFollower,
    } = one
    const source = record?.after?.entry
    if (!source || source.target || isFollower) return []
    const present = items.filter(getsMode)
    const whole = { entry, isForPlugin: true, skills: present }
    const isNew = !state.entries.has(entry)
    const bySet = set && underSet(set, entry, isNew, newcomersIn(state, one))
    if (isNew && !listed.has(entry)) return bySet ?? [{ ...whole, mode: asked?.mode }]
    if (asked?.mode && (isNew || asked.keepSelection)) return [{ ...whole, mode: asked.mode }]
    if (asked?.mode) {
      const added = present.filter(({ key }) => !state.items.has(key))
      return [{ entry, mode: asked.mode, isForPlugin: false, skills: added }]
    }
    // An entry that was renamed in the list is a new one, beside the old.
    const former = [...(isNew ? state.entries.values() : [])].find(
      (old) => !listed.has(old.name) && !old.entry.target && isSameSource(old.entry, source),
    )
    return former ? asUnder(former.name, home, state, one) : (bySet ?? [])
  })
}

/** A skill that Hermes has already is not switched on or off by its adoption. */
function getsMode({ action, adopts }: ItemPlan): boolean {
  return !ABSENT.has(action) && adopts === undefined
}

/** Those that wait for review count, and those that only move do not. */
function newcomersIn(state: State, { decisions }: EntryWork): ItemPlan[] {
  return decisions
    .filter(({ plan, change }) => !state.items.has(plan.key) && !change?.before.record)
    .map(({ plan }) => plan)
    .filter(getsMode)
}

function underSet(
  set: SkillSet,
  entry: string,
  isNew: boolean,
  newcomers: readonly ItemPlan[],
): ArrivalMode[] {
  const inSet = modesByName(set)
  const plugin = { entry, mode: inSet(undefined, entry), isForPlugin: isNew, set: set.name }
  return itemByItem(plugin, newcomers, ({ name }) => inSet(name, entry))
}

/** Each item gets the mode that it has under the entry's former name. */
function asUnder(former: string, home: Home, state: State, work: EntryWork): ArrivalMode[] {
  const modeOf = itemModes(home)
  const old = state.items.values().filter(({ entry }) => entry === former)
  const modes = new Map(old.map((item) => [item.upstream.path, modeOf(item)]))
  const mode = readPluginModes(home, state).get(former)
  const plugin = { entry: work.plan.name, mode, isForPlugin: true }
  const paths = new Map(work.decisions.map((one) => [one.plan, recordIn(one)?.upstream.path ?? '']))
  return itemByItem(
    plugin,
    newcomersIn(state, work),
    (item) => modes.get(paths.get(item) ?? '') ?? mode,
  )
}

/** What the item is recorded as, now or once it is allowed. */
function recordIn({ change, marks = [] }: Decision): ItemRecord | undefined {
  const [offer] = marks.flatMap(({ after }) => (after?.type === 'held' ? after.offer : []))
  return change?.after.record ?? offer
}

/** The plugin's own mode comes first, and then those of the items that differ from it. */
function itemByItem(
  plugin: Omit<ArrivalMode, 'skills'>,
  items: readonly ItemPlan[],
  modeOf: (item: ItemPlan) => LoadMode | undefined,
): ArrivalMode[] {
  const byMode = Map.groupBy(items, modeOf)
  return [...new Set([plugin.mode, ...byMode.keys()])]
    .map((mode) => ({
      ...plugin,
      mode,
      isForPlugin: plugin.isForPlugin && mode === plugin.mode,
      skills: byMode.get(mode) ?? [],
    }))
    .filter(({ isForPlugin, skills }) => isForPlugin || skills.length > 0)
}

/** Says of each entry with new items what mode they get. */
export function withModes(
  home: Home,
  state: State,
  work: readonly EntryWork[],
  arrivals: readonly ArrivalMode[],
): readonly EntryWork[] {
  if (arrivals.length === 0 && work.every(({ plan }) => !plan.addedTokens)) return work
  const [current, rules] = [readPluginModes(home, state), readModeRules(home)]
  const modeFor = ({ name, addedTokens }: EntryPlan): LoadMode | undefined => {
    const arrival = arrivals.find(({ entry }) => entry === name)
    if (!addedTokens) return arrival?.mode
    if (arrival) return arrival.mode ?? rules.default
    return current.get(name) ?? rules.plugins.get(name) ?? rules.default
  }
  return work.map((one) => ({ ...one, plan: { ...one.plan, mode: modeFor(one.plan) } }))
}
