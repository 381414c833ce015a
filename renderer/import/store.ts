import { create } from 'zustand'
import type { SourceRef } from '../../shared/ipc.ts'
import type { Problem } from '../../shared/problem.ts'
import type { Progress } from '../../shared/progress.ts'
import type { Discovery, PluginSummary } from '../../shared/sources.ts'
import { count } from '../../shared/words.ts'
import { call, Latest } from '../api.ts'
import { answerTo } from '../app/queries.ts'
import { showScreen } from '../app/store.ts'
import { startJob } from '../plan/store.ts'
import { usePlugins } from '../plugins/store.ts'
import { choicesOf, groupsOf, rowsOf, usualRows, type Group, type ItemRow } from './groups.ts'
import { installedFrom } from './in-use.ts'

const MOST_REASONS = 4

export interface Choosing {
  readonly step: 'choose'
  readonly discovery: Discovery
  readonly groups: readonly Group[]
  readonly ticked: ReadonlySet<string>
  /** Set for a source that is in use: the paths of the items that Hermes has from it. */
  readonly installed?: ReadonlySet<string>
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

export async function fetchSource(): Promise<void> {
  const { text, plugin } = useImport.getState()
  const ref: SourceRef = plugin
    ? { type: 'entry', name: plugin.entry.name }
    : { type: 'text', text }
  const signal = (remoteSignal = fetching.start())
  const onProgress = (progress: Progress): void =>
    useImport.setState({ flow: { step: 'fetching', progress } })
  onProgress({ message: 'Opening the source' })
  const result = await call('source.discover', { ref }, { signal, onProgress })
  if (signal.aborted) return
  if (!result.ok) return useImport.setState({ flow: { step: 'source', problem: result.problem } })

  const groups = groupsOf(result.value, plugin?.entry.name)
  if (groups.every(({ rows, remote }) => rows.length === 0 && !remote))
    return useImport.setState({ flow: { step: 'source', problem: nothingIn(result.value) } })
  const list = answerTo('plugins.list', undefined)
  const installed =
    plugin || !list?.ok ? undefined : installedFrom(result.value, list.value.plugins)
  // An import only adds, so a tick in a source that is in use would bring back what was left out.
  const included = installed ? new Set() : result.value.included && new Set(result.value.included)
  const own = ownTicks()
  const ticked = groups.flatMap(({ name, rows }) =>
    rows.filter(
      ({ id, item }) =>
        own?.get(id) ??
        (item.plugin === name && (included?.has(item.path) ?? (item.selected && !item.problem))),
    ),
  )
  useImport.setState({
    flow: {
      step: 'choose',
      discovery: result.value,
      groups,
      installed,
      ticked: new Set(ticked.map(({ id }) => id)),
    },
  })
}

function nothingIn({ leftOut, plugins }: Discovery): Problem {
  const reasons = [...leftOut, ...plugins.flatMap((plugin) => plugin.leftOut)]
  return {
    code: 'not-found',
    message: 'This source has no skill, agent or command.',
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

export function setTicked(rows: readonly ItemRow[], isTicked: boolean): void {
  const own = ownTicks()
  if (own) {
    const byRow = new Map([...own, ...rows.map(({ id }) => [id, isTicked] as const)])
    useImport.setState(({ text }) => ({ ownTicks: { text, byRow } }))
  }
  const ids = new Set(rows.map(({ id }) => id))
  updateChoosing(({ ticked }) => ({
    ticked: isTicked ? ticked.union(ids) : ticked.difference(ids),
  }))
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
  const rows = rowsOf(id, result.value.items, ref)
  update({
    rows,
    leftOut: result.value.plugins.flatMap(({ leftOut }) => leftOut),
    remote: { url: remote.url, state: 'fetched' },
  })
  setTicked(
    usualRows(rows).filter(({ item }) => item.selected),
    true,
  )
}

export function reviewChoice({ groups, ticked }: Choosing): Promise<void> {
  const choices = choicesOf(groups, ticked)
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
  return startJob({
    request: { type: 'import', choices },
    title: `Import ${count(ticked.size, 'item')}`,
    verb: 'Import',
    doneMessage: `Imported ${choices.length === 1 ? choices[0]?.plugin : count(choices.length, 'plugin')}`,
    idleMessage: 'All of that is installed already',
    onApplied({ entries }) {
      closeImport()
      useImport.setState({ text: '', ownTicks: undefined })
      usePlugins.setState({ selected: entries[0]?.name, query: '' })
      showScreen('plugins')
    },
  })
}
