// A newer archive of something that is installed is an update of its entry, wherever it lies.
import { existsSync } from 'node:fs'
import type { Discovery, Entry, Source } from '../../../shared/sources.ts'
import type { Task } from '../base/task.ts'
import { readCatalog } from '../sources/catalog.ts'
import { readItems } from '../sources/discover.ts'
import { isWebAddress } from '../sources/downloads/http.ts'
import { isSuccessor } from '../sources/downloads/succession.ts'
import type { Fetcher } from '../sources/fetcher.ts'
import { pathOf } from '../sources/items.ts'
import { heldItems } from '../store/marks.ts'
import type { State } from '../store/records.ts'
import { selectItems } from '../sync/selection.ts'

interface Context {
  readonly fetcher: Fetcher
  readonly state: State
  readonly task: Task
}

/** The one among `entries` that has this or another version of the archive, as it is to become. */
export async function entryTakingArchive(
  source: Source,
  entries: readonly Entry[],
  { fetcher, state, task }: Context,
): Promise<Entry | undefined> {
  const candidates = entries.filter(({ archive, plugin }) => archive && plugin === source.plugin)
  if (!source.archive || candidates.length === 0) return undefined
  const { plugins } = await readCatalog(fetcher, source, task)
  const items = await readItems(plugins)
  const recordsOf = Map.groupBy(
    [...state.items.values(), ...heldItems(state).map(({ offer }) => offer)],
    ({ entry }) => entry,
  )
  const isEarlier = ({ name, archive = '', subdir }: Entry): boolean => {
    const known = (recordsOf.get(name) ?? []).map(({ upstream }) => upstream)
    const isSameAddress = archive === source.archive && subdir === source.subdir
    if (known.length === 0) return isSameAddress || plugins.some((one) => one.name === name)
    return (isSameAddress && isWebAddress(archive)) || isSuccessor(known, plugins, items)
  }
  const entry = candidates.find(isEarlier)
  const { archive, sha256, subdir } = source
  if (!entry || (entry.archive === archive && entry.sha256 === sha256 && entry.subdir === subdir))
    return entry
  // Whoever vouched for the earlier file has not seen this one.
  return { ...entry, archive, sha256, subdir, trust: 'review' }
}

/** Says which entries an archive would update, and what they select of it. */
export async function withReplaced(
  discovery: Discovery,
  known: readonly Entry[],
  context: Context,
): Promise<Discovery> {
  const [replaces, included]: [string[], string[]] = [[], []]
  for (const { source } of discovery.plugins) {
    const free = known.filter(({ name, target }) => !target && !replaces.includes(name))
    const entry = await entryTakingArchive(source, free, context)
    if (!entry) continue
    const options = { ...context.task, undeclared: true }
    const { plugins } = await readCatalog(context.fetcher, source, options)
    replaces.push(entry.name)
    included.push(...selectItems(await readItems(plugins), entry).items.map(pathOf))
  }
  return replaces.length > 0 ? { ...discovery, replaces, included } : discovery
}

/** If its file is gone, a new entry can find Satchel's copy only by the hash. */
export function atKeptCopy(entry: Entry, { entries }: State): Entry {
  const [last] = entries.get(entry.name)?.downloads ?? []
  const isGone = entry.archive && last && !isWebAddress(last.address) && !existsSync(last.address)
  return isGone ? { ...entry, sha256: last.sha256 } : entry
}
