// Names, translates and decides on every item that upstream offers.
import { inBatches } from '../base/batches.ts'
import { attempt, toProblem } from '../base/errors.ts'
import type { Task } from '../base/task.ts'
import { type Tree } from '../base/tree.ts'
import { KEPT_MEANWHILE } from './adoption/notes.ts'
import { searchBase, type BaseSearch } from './base/search.ts'
import { decideArrival, isEdited, type Decision, type TranslatedItem } from './decide.ts'
import type { Admission, Provenance } from './gate/admission.ts'
import type { ItemTranslator } from './item-translator.ts'
import { decideUnchanged } from './shortcut.ts'
import { type SelectedItem } from './naming/assign.ts'
import { naturalKey, naturalName } from './naming/candidates.ts'
import { ItemFiles } from './translate/item-files.ts'
import type { ContentCache } from './content-cache.ts'

export type Arrival = SelectedItem & { readonly provenance: Provenance }

export async function decideArrivals(
  cache: ContentCache,
  translator: ItemTranslator,
  selection: readonly Arrival[],
  admission: Admission,
  task: Task,
): Promise<Map<SelectedItem, Decision>> {
  const decisions = new Map<SelectedItem, Decision>()
  const holders: Arrival[] = []

  async function settle(
    selected: Arrival,
    itemFiles: Promise<ItemFiles>,
    isLast = false,
  ): Promise<void> {
    try {
      const translated = await translator.prepare(selected, await itemFiles)
      if (!isLast && translator.shared.isHolder(selected)) return void holders.push(selected)
      const wanted = await decide(cache, translator, selected, translated, task)
      const decision = await admission.admit(
        wanted,
        translated,
        selected.record,
        selected.provenance,
      )
      cache.retain(decision)
      const isRetranslation = translated.sameUpstreamAs === 'installed'
      const { plan } = decision
      const notes = selected.copy && decision.held ? [...plan.notes, KEPT_MEANWHILE] : plan.notes
      decisions.set(selected, {
        ...decision,
        plan: { ...plan, notes },
        offered: translated.record,
        isRetranslation,
      })
    } catch (error) {
      decisions.set(selected, failure(selected, error))
    }
  }

  const message = 'Comparing with what is installed'
  for await (const some of inBatches(selection, { ...task, message })) {
    const batch = some.flatMap((selected) => {
      const settled = attempt(() =>
        decideUnchanged(cache, translator.recall(selected), selected.record),
      )
      if (settled) decisions.set(selected, settled)
      return settled ? [] : [{ selected, itemFiles: ItemFiles.of(selected.item) }]
    })
    await Promise.allSettled(batch.map(({ itemFiles }) => itemFiles))
    for (const { selected, itemFiles } of batch) await settle(selected, itemFiles)
  }
  for (const [selected, { plan }] of decisions)
    if (['hold', 'refuse', 'conflict', 'archived', 'fail'].includes(plan.action))
      translator.shared.keepFilesOf(selected)
  for (const selected of holders) await settle(selected, ItemFiles.of(selected.item), true)
  return decisions
}

async function decide(
  cache: ContentCache,
  translator: ItemTranslator,
  selected: SelectedItem,
  translated: TranslatedItem,
  task: Task,
): Promise<Decision> {
  const { item, record, copy } = selected
  if (copy) return decideArrival(cache, translated, undefined, copy)
  const search = (): Promise<Tree | undefined> => {
    const treesOf: BaseSearch['treesOf'] = async (version) => {
      const past = await translator.prepare(selected, await ItemFiles.of(version), version)
      return [past.untranslated, past.record.base]
    }
    const { key } = record ?? translated.record
    return searchBase(
      cache,
      { key, kind: item.kind, record, plugin: item.plugin, path: item.path, treesOf },
      task,
    )
  }

  let first = decideArrival(cache, translated, record)
  if (record && isEdited(first) && !cache.repair(record)) {
    await search()
    cache.repair(record)
    first = decideArrival(cache, translated, record)
  }
  if (record && first.plan.action === 'add' && !translator.layout.isNameFree(selected)) {
    const notes = [
      'Its folder is gone, and another skill has its name. Move that one back to get updates again.',
    ]
    return { plan: { ...first.plan, action: 'skip', notes, files: [] } }
  }
  // With no change to record, the last sync has searched already.
  if (!first.lacksBase || !first.change) return first

  const base = await search()
  const { plan, ...rest } = decideArrival(cache, translated, record, { base: base ?? null })
  const notes = [
    ...plan.notes,
    ...(base ? ["What was installed was worked out from the source's history."] : []),
  ]
  const second = { ...rest, plan: { ...plan, notes } }
  // An old version with no edit is upstream's own work, whoever put it there.
  return record || plan.action === 'update' ? second : { ...first, asEditedCopy: second }
}

function failure({ entry, item, record }: SelectedItem, error: unknown): Decision {
  const name = record?.name ?? naturalName(entry, item)
  const key = record?.key ?? naturalKey(entry, item)
  return {
    plan: {
      action: 'fail',
      kind: item.kind,
      name,
      key,
      notes: [],
      files: [],
      problem: toProblem(error),
    },
  }
}
