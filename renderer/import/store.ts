import { create } from 'zustand'
import type { CompatibilityReport } from '../../shared/compatibility.ts'
import type { SourceRef } from '../../shared/ipc.ts'
import type { LoadMode } from '../../shared/modes.ts'
import type { Problem } from '../../shared/problem.ts'
import type { Progress } from '../../shared/progress.ts'
import type { Discovery, OptionValues, PluginSummary } from '../../shared/sources.ts'
import { count, someOf } from '../../shared/words.ts'
import { call, Latest } from '../api.ts'
import { answerTo } from '../app/queries.ts'
import { openIfBackup } from '../backup/store.ts'
import { startJob } from '../plan/store.ts'
import { showPlugin } from '../plugins/store.ts'
import {
  askedTicks,
  choicesOf,
  groupsOf,
  isTicked,
  rowsOf,
  ticksOf,
  usualRows,
  type Group,
} from './groups.ts'
import { installedFrom, modesInUse } from './in-use.ts'
import { importMode, type ModeChoosing } from './mode.ts'

const MOST_REASONS = 4

export interface Choosing extends ModeChoosing {
  readonly step: 'choose'
  /** Which of its text's sources this is. */
  readonly part: number
  readonly discovery: Discovery
  readonly groups: readonly Group[]
  readonly ticked: ReadonlySet<string>
  /** Set for a source that is in use: the paths of the items that Hermes has from it. */
  readonly installed?: ReadonlySet<string>
  /** It arrives a little after the items do. */
  readonly forecast?: CompatibilityReport
  /** What was typed for each group's options. */
  readonly values: ReadonlyMap<string, OptionValues>
  readonly isAsking?: boolean
}

export type ImportFlow =
  | { readonly step: 'source'; readonly problem?: Problem }
  | { readonly step: 'fetching'; readonly progress: Progress }
  | Choosing

interface ImportState {
  readonly flow?: ImportFlow
  readonly text: string
  /** Set when the items of an installed plugin are being changed. */
  readonly plugin?: PluginSummary
  /** What the user ticked and unticked in the source of this text. It outlasts the dialog. */
  readonly ownTicks?: { readonly text: string; readonly byRow: ReadonlyMap<string, boolean> }
  /** Likewise, the mode that they chose. */
  readonly ownMode?: { readonly text: string; readonly mode: LoadMode }
}

export const useImport = create<ImportState>(() => ({ text: '' }))
const fetching = new Latest()
let remoteSignal: AbortSignal | undefined

/** Given a source, goes straight on to fetch it. Otherwise what was typed last is still there. */
export function startImport(text = ''): void {
  if (useImport.getState().flow?.step === 'choose' && !text) return
  useImport.setState((state) => ({
    flow: { step: 'source' },
    text: text || state.text,
    plugin: undefined,
  }))
  if (text) void fetchSource()
}

export function changeItems(plugin: PluginSummary): void {
  useImport.setState({ plugin })
  void fetchSource()
}

export function backToSource(): void {
  fetching.cancel()
  useImport.setState(({ plugin }) => ({ flow: plugin ? undefined : { step: 'source' } }))
}

export function closeImport(): void {
  fetching.cancel()
  useImport.setState({ flow: undefined })
}

/** Goes on to the next source of a text that names several. */
export function nextSource({ part }: Choosing): void {
  useImport.setState({ ownTicks: undefined })
  void fetchSource(part + 1)
}

export async function fetchSource(part = 0): Promise<void> {
  const { text, plugin, ownMode } = useImport.getState()
  const ref: SourceRef = plugin
    ? { type: 'entry', name: plugin.entry.name }
    : { type: 'text', text, part }
  const signal = (remoteSignal = fetching.start())
  const onProgress = (progress: Progress): void =>
    useImport.setState({ flow: { step: 'fetching', progress } })
  onProgress({ message: 'Opening the source' })
  if (!plugin && (await openIfBackup(text.trim(), signal))) {
    if (!signal.aborted) useImport.setState({ flow: undefined, text: '' })
    return
  }
  const [byDefault, result] = await Promise.all([
    call('modes.default', undefined),
    call('source.discover', { ref }, { signal, onProgress }),
  ])
  if (signal.aborted) return
  if (!result.ok) return useImport.setState({ flow: { step: 'source', problem: result.problem } })

  const groups = groupsOf(result.value, plugin?.entry.name)
  if (groups.every((group) => group.rows.length + ticksOf(group).length === 0 && !group.remote))
    return useImport.setState({ flow: { step: 'source', problem: nothingIn(result.value) } })
  const list = answerTo('plugins.list', undefined)
  const installed =
    plugin || !list?.ok ? undefined : installedFrom(result.value, list.value.plugins)
  // An import only adds, so a tick in a source that is in use would bring back what was left out.
  const included =
    installed && !result.value.replaces
      ? new Set()
      : result.value.included && new Set(result.value.included)
  const own = ownTicks()
  const { asked } = result.value
  const named = asked && askedTicks(groups, asked)
  const ticked = groups.flatMap(({ name, rows }) =>
    rows.filter(
      ({ id, item }) =>
        own?.get(id) ??
        named?.has(id) ??
        (item.plugin === name && (included?.has(item.path) ?? (item.selected && !item.problem))),
    ),
  )
  const bare = groups.filter(
    ({ id, rows }) => rows.length === 0 && (own?.get(id) ?? named?.has(id) ?? groups.length === 1),
  )
  useImport.setState({
    flow: {
      step: 'choose',
      part,
      discovery: result.value,
      groups,
      installed,
      ticked: new Set([...ticked, ...bare].map(({ id }) => id)),
      values: new Map(),
      mode: !plugin && ownMode?.text === text ? ownMode.mode : undefined,
      inherited: modesInUse(groups, result.value, plugin || !list?.ok ? [] : list.value.plugins),
      usualMode: plugin?.mode ?? (byDefault.ok ? byDefault.value : 'always'),
    },
  })
  await Promise.all([
    ...groups.filter(({ name }) => asked?.plugins.includes(name)).map(fetchRemote),
    addForecast(plugin ? ref : { type: 'source', source: result.value.source }, signal),
  ])
}

/** Without one, the plan still says how well the import will work. */
async function addForecast(ref: SourceRef, signal?: AbortSignal): Promise<void> {
  const result = await call('source.forecast', { ref }, { signal })
  if (!result.ok || signal?.aborted) return
  const { plugins, items } = result.value
  updateChoosing(({ forecast }) => ({
    forecast: {
      plugins: { ...forecast?.plugins, ...plugins },
      items: { ...forecast?.items, ...items },
    },
  }))
}

function nothingIn({ leftOut, plugins }: Discovery): Problem {
  const reasons = [...leftOut, ...plugins.flatMap((plugin) => plugin.leftOut)]
  return {
    code: 'not-found',
    message: 'This source has no skill, agent, command, hook or MCP server.',
    hint:
      reasons
        .slice(0, MOST_REASONS)
        .map(({ what, why }) => `${what}: ${why}`)
        .join(' ') ||
      'Check the address. For another branch or folder, paste the address of its page.',
  }
}

function updateChoosing(update: (flow: Choosing) => Partial<Choosing>): void {
  useImport.setState(({ flow }) =>
    flow?.step === 'choose' ? { flow: { ...flow, ...update(flow) } } : {},
  )
}

/** None for an installed plugin, whose ticks have to show what it has. */
function ownTicks(): ReadonlyMap<string, boolean> | undefined {
  const { text, plugin, ownTicks: kept } = useImport.getState()
  if (plugin) return undefined
  return kept?.text === text ? kept.byRow : new Map()
}

export function setTicked(rows: readonly { readonly id: string }[], isOn: boolean): void {
  const own = ownTicks()
  if (own) {
    const byRow = new Map([...own, ...rows.map(({ id }) => [id, isOn] as const)])
    useImport.setState(({ text }) => ({ ownTicks: { text, byRow } }))
  }
  const ids = new Set(rows.map(({ id }) => id))
  const { flow } = useImport.getState()
  updateChoosing(({ ticked }) => ({ ticked: isOn ? ticked.union(ids) : ticked.difference(ids) }))
  if (isOn && flow?.step === 'choose') tickDependencies(flow, flow.ticked.union(ids))
}

/** Only when a plugin gets its first tick, so that one of them can be unticked again. */
function tickDependencies(
  { groups, ticked: before, installed }: Choosing,
  ticked: ReadonlySet<string>,
): void {
  const newcomers = groups.filter((group) => isTicked(group, ticked) && !isTicked(group, before))
  const needed = new Set(newcomers.flatMap(({ dependencies }) => dependencies))
  const missing = groups
    .filter((group) => needed.has(group.name) && !isTicked(group, ticked))
    .filter(({ rows }) => !rows.some(({ item }) => installed?.has(item.path)))
    .flatMap(ticksOf)
  if (missing.length > 0) setTicked(missing, true)
}

export function setValues(group: string, values: OptionValues): void {
  updateChoosing((flow) => ({ values: new Map(flow.values).set(group, values) }))
}

export function setImportMode(mode: LoadMode): void {
  useImport.setState(({ text }) => ({ ownMode: { text, mode } }))
  updateChoosing(() => ({ mode }))
}

export function setAsking(isAsking: boolean): void {
  updateChoosing(() => ({ isAsking }))
}

/** The ticked plugins that have options, and are not installed yet. */
export function groupsToConfigure({ groups, ticked, installed }: Choosing): Group[] {
  return groups.filter(
    (group) =>
      group.options.length > 0 &&
      isTicked(group, ticked) &&
      !group.rows.some(({ item }) => installed?.has(item.path)),
  )
}

/** Fetches a plugin that lives in another repository, and ticks its declared items. */
export async function fetchRemote({ id, source, remote }: Group): Promise<void> {
  if (remote?.state !== 'listed') return
  const signal = remoteSignal
  const update = (changes: Partial<Group>): void =>
    updateChoosing(({ groups }) => ({
      groups: groups.map((group) => (group.id === id ? { ...group, ...changes } : group)),
    }))
  const ref: SourceRef = { type: 'source', source }

  update({ remote: { url: remote.url, state: 'fetching' } })
  const result = await call('source.discover', { ref }, { signal })
  if (signal?.aborted) return
  if (!result.ok) return update({ remote: { ...remote, problem: result.problem } })
  const { items, plugins } = result.value
  const rows = rowsOf(id, items, ref)
  const extensions = plugins.flatMap((plugin) => plugin.extensions)
  update({
    rows,
    extensions,
    leftOut: plugins.flatMap(({ leftOut }) => leftOut),
    dependencies: plugins.flatMap(({ dependencies }) => dependencies),
    options: plugins.flatMap(({ options }) => options),
    remote: { url: remote.url, state: 'fetched' },
  })
  const isBare = rows.length === 0 && extensions.length > 0
  setTicked(isBare ? [{ id }] : usualRows(rows).filter(({ item }) => item.selected), true)
  await addForecast(ref, signal)
}

export async function reviewChoice(flow: Choosing): Promise<void> {
  if (!useImport.getState().plugin && groupsToConfigure(flow).length > 0) setAsking(true)
  else await planChoice(flow)
}

export function planChoice(flow: Choosing): Promise<void> {
  const { groups, ticked, values } = flow
  setAsking(false)
  const choices = choicesOf(groups, ticked, values)
  const items = choices.flatMap(({ paths }) => paths).length
  const name = useImport.getState().plugin?.entry.name
  if (name) {
    return startJob({
      request: { type: 'select', name, paths: choices.flatMap(({ paths }) => paths) },
      title: `Change the items of ${name}`,
      verb: 'Apply',
      doneMessage: `Changed the items of ${name}`,
      idleMessage: 'Nothing needed to change',
      onApplied: closeImport,
    })
  }
  const { replaces = [] } = flow.discovery
  const isUpdate = replaces.length >= choices.length
  return startJob({
    request: { type: 'import', choices, mode: importMode(flow) },
    title: `Import ${items > 0 ? count(items, 'item') : count(choices.length, 'plugin')}`,
    verb: 'Import',
    doneMessage: `Imported ${choices.length === 1 ? choices[0]?.plugin : count(choices.length, 'plugin')}`,
    ...(isUpdate && {
      title: `Update ${someOf(replaces, 3)}`,
      verb: 'Update',
      doneMessage: `Updated ${someOf(replaces, 3)}`,
    }),
    idleMessage: 'All of that is installed already',
    onApplied({ entries }) {
      if (flow.discovery.following?.length) return nextSource(flow)
      closeImport()
      useImport.setState({ text: '', ownTicks: undefined, ownMode: undefined })
      showPlugin(entries[0]?.name ?? '')
    },
  })
}
