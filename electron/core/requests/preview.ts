// What an import would give, worked out without the gate and without a plan.
import type { Compatibility, CompatibilityReport } from '../../../shared/compatibility.ts'
import type { ItemPreview, Source } from '../../../shared/sources.ts'
import { inBatches } from '../base/batches.ts'
import { SatchelError, toProblem } from '../base/errors.ts'
import type { Task } from '../base/task.ts'
import type { Home } from '../hermes/home.ts'
import { SKILL_FILE } from '../hermes/rules.ts'
import { readCatalog, type LastKnown } from '../sources/catalog.ts'
import { readItems } from '../sources/discover.ts'
import type { Fetcher } from '../sources/fetcher.ts'
import { pathOf, type SourceItem } from '../sources/items.ts'
import { cheapToRead } from '../sources/within-budget.ts'
import type { EntryRecord, Offer, State } from '../store/records.ts'
import { readState } from '../store/state.ts'
import { assess } from '../sync/compatibility/assess.ts'
import { Installation } from '../sync/compatibility/installation.ts'
import { reasonsFor } from '../sync/compatibility/reasons.ts'
import { ContentCache } from '../sync/content-cache.ts'
import { readDeclared, type Declared } from '../sources/extensions.ts'
import { ItemTranslator } from '../sync/item-translator.ts'
import type { SelectedItem } from '../sync/naming/assign.ts'
import { pluginFindings } from '../sync/plugin-findings.ts'
import { ItemFiles } from '../sync/translate/item-files.ts'
import { entryNameFor } from './imports.ts'

/** One item beside what it becomes, if it were imported with the declared items of its plugin. */
export async function previewItem(
  home: Home,
  fetcher: Fetcher,
  source: Source,
  path: string,
  known?: LastKnown,
): Promise<ItemPreview> {
  const { plugins } = await readCatalog(fetcher, source, { undeclared: true, ...known })
  const plugin = plugins.find(({ items }) => items.some((found) => pathOf(found) === path))
  const items = plugin ? await readItems([plugin]) : []
  const state = readState(home)
  const selection = selectionOf(
    state,
    items.filter((item) => !item.undeclared || pathOf(item) === path),
  )
  const selected = selection.find(({ item }) => pathOf(item) === path)
  if (!selected)
    throw new SatchelError(
      'not-found',
      `The source has no item at ${path}.`,
      'Open the source again.',
    )

  const translator = new ItemTranslator(new ContentCache(home), state, selection)
  const { notes, itemFiles } = await translator.prepare(selected, await ItemFiles.of(selected.item))
  return {
    original: itemFiles.content.text,
    translated: itemFiles.files.get(SKILL_FILE)?.data.toString() ?? '',
    files: [...itemFiles.files.keys()].toSorted(),
    notes,
  }
}

/** How each plugin of a source would work, were it alone added to what is installed now. */
export async function forecast(
  home: Home,
  fetcher: Fetcher,
  source: Source,
  options: Task & LastKnown = {},
): Promise<CompatibilityReport> {
  const { plugins } = await readCatalog(fetcher, source, options)
  const [state, cache] = [readState(home), new ContentCache(home)]
  const selection = selectionOf(
    state,
    (await readItems(plugins)).filter(({ undeclared }) => !undeclared),
  )
  const translator = new ItemTranslator(cache, state, selection)
  const offers = new Map<SelectedItem, Offer>()
  const items = new Map<string, Compatibility>()
  // Nothing is ticked yet, so no large download is made for a verdict.
  const cheap = await cheapToRead(selection.map(({ item }) => item))
  const judged = selection.filter(({ item }) => cheap.has(item))
  const unjudged = new Set(selection.flatMap(({ item }) => (cheap.has(item) ? [] : item.plugin)))
  for await (const batch of inBatches(judged, {
    ...options,
    message: 'Working out how well it will work',
  })) {
    const reading = batch.map((selected) => ({ selected, itemFiles: ItemFiles.of(selected.item) }))
    await Promise.allSettled(reading.map(({ itemFiles }) => itemFiles))
    for (const { selected, itemFiles } of reading) {
      try {
        offers.set(selected, (await translator.prepare(selected, await itemFiles)).record)
      } catch (error) {
        const lack = { kind: 'failed', detail: toProblem(error).message } as const
        items.set(pathOf(selected.item), { state: 'inert', reasons: reasonsFor([lack], true) })
      }
      cache.retain()
    }
  }

  const installed = new Installation(home, state)
  const byPlugin = Map.groupBy(offers, ([{ item }]) => item.plugin)
  const states = new Map<string, Compatibility>()
  for (const plugin of plugins) {
    const own = byPlugin.get(plugin) ?? []
    const declared = await readDeclared(
      plugin,
      own.map(([{ item }]) => item),
    )
    const entry = entryRecordOf(declared, own[0]?.[0].entry ?? entryNameFor(plugin.name), state)
    const assessed = assess(
      entry,
      installed.after({ entries: [entry], items: own.map(([, offer]) => offer) }),
    )
    if (!unjudged.has(plugin)) states.set(plugin.name, assessed.plugin)
    for (const [{ item }, { key }] of own) {
      const compatibility = assessed.items.get(key)
      if (compatibility) items.set(pathOf(item), compatibility)
    }
  }
  return { plugins: Object.fromEntries(states), items: Object.fromEntries(items) }
}

/** An item that is installed keeps its entry and its name. */
function selectionOf(state: State, items: readonly SourceItem[]): SelectedItem[] {
  const records = Map.groupBy(state.items.values(), ({ upstream }) => upstream.plugin)
  const byPath = new Map(
    [...state.items.values()].map((record) => [
      `${record.upstream.plugin} ${record.upstream.path}`,
      record,
    ]),
  )
  return items.map((item) => {
    const { name } = item.plugin
    const entry = records.get(name)?.[0]?.entry ?? entryNameFor(name)
    const record = byPath.get(`${name} ${item.path}`)
    return {
      entry,
      item,
      record,
      values: state.entries.get(entry)?.entry.options,
      isLeaving: () => false,
    }
  })
}

function entryRecordOf(declared: Declared, name: string, { entries }: State): EntryRecord {
  const blank = { name, entry: { name }, branch: null, commit: null, syncedAt: null }
  return { ...(entries.get(name) ?? blank), findings: pluginFindings([declared]) }
}
