// Names, translates and decides on every item that upstream offers.
import path from 'node:path'
import { inBatches } from '../base/batches.ts'
import { isSameFile } from '../base/disks.ts'
import { SatchelError, toProblem } from '../base/errors.ts'
import { ancestorsOf, below, statsAt, joinPath, linkFrom } from '../base/paths.ts'
import type { Task } from '../base/task.ts'
import { fileIn, type Tree } from '../base/tree.ts'
import type { Namespace } from '../hermes/namespace.ts'
import { SKILL_FILE } from '../hermes/rules.ts'
import { readListing } from '../hermes/skill-listing.ts'
import { isFolderItem, type SourceItem } from '../sources/items.ts'
import { heldAt } from '../store/marks.ts'
import type { State } from '../store/records.ts'
import { searchBase, type BaseSearch } from './base/search.ts'
import { decideArrival, isEdited, type Decision, type TranslatedItem } from './decide.ts'
import type { Admission, Provenance } from './gate/admission.ts'
import { identityOf } from './matching.ts'
import {
  assignPlaces,
  describePlacement,
  type SelectedItem,
  type Placement,
} from './naming/assign.ts'
import { foreignKey, naturalKey, naturalName } from './naming/candidates.ts'
import { HERMES, readClaims } from './naming/claims.ts'
import { ItemFiles } from './translate/item-files.ts'
import type { SiblingPath } from './translate/links.ts'
import { completeFrontmatter, noteMissingFiles } from './translate/plain-copy.ts'
import { translate } from './translate/translate.ts'
import type { ContentCache } from './content-cache.ts'

export type Arrival = SelectedItem & { readonly provenance: Provenance }

export async function decideArrivals(
  cache: ContentCache,
  state: State,
  selection: readonly Arrival[],
  admission: Admission,
  task: Task,
): Promise<Map<SelectedItem, Decision>> {
  const translator = new ItemTranslator(cache, state, selection)
  const decisions = new Map<SelectedItem, Decision>()
  const message = 'Comparing with what is installed'
  for await (const some of inBatches(selection, { ...task, message })) {
    const batch = some.map((selected) => ({ selected, itemFiles: ItemFiles.of(selected.item) }))
    await Promise.allSettled(batch.map(({ itemFiles }) => itemFiles))
    for (const { selected, itemFiles } of batch) {
      try {
        const translated = await translator.prepare(selected, await itemFiles)
        const wanted = await decide(cache, translator, selected, translated, task)
        const decision = await admission.admit(
          wanted,
          translated,
          selected.record,
          selected.provenance,
        )
        cache.retain(decision)
        decisions.set(selected, { ...decision, offered: translated.record })
      } catch (error) {
        decisions.set(selected, failure(selected, error))
      }
    }
  }
  return decisions
}

async function decide(
  cache: ContentCache,
  translator: ItemTranslator,
  selected: SelectedItem,
  translated: TranslatedItem,
  task: Task,
): Promise<Decision> {
  const { item, record } = selected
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
  if (record && first.plan.action === 'add' && !translator.isNameFree(selected)) {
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

/** Knows where all the items of a plan go, and so can translate any one of them. */
export class ItemTranslator {
  readonly #cache: ContentCache
  readonly #claims: () => Namespace
  readonly #placements: Map<SelectedItem, Placement>
  /** By entry and source path. */
  readonly #keys = new Map<string, { key: string; item: SourceItem }>()

  constructor(cache: ContentCache, state: State, selection: readonly SelectedItem[]) {
    const { home } = cache
    let claims: Namespace | undefined
    this.#cache = cache
    this.#claims = () => (claims ??= readClaims(home, state))
    this.#placements = assignPlaces(
      selection.filter(({ item, target }) => !target && !item.fault),
      {
        claims: this.#claims,
        isSameFolder: (key, other) =>
          isSameFile(path.join(home.skills, key), path.join(home.skills, other)),
        isManaged: (key) => state.items.has(key),
        listedName: (key) => {
          const folder = path.join(home.skills, key)
          return statsAt(folder) && readListing(folder).name
        },
      },
    )
    for (const [{ entry, item }, { key }] of this.#placements)
      this.#keys.set(joinPath(entry, item.path), { key, item })

    const taken = new Set<string>()
    for (const selected of selection) {
      const { entry, item, record, target } = selected
      const key = target && item.kind === 'skill' && foreignKey(target, item)
      if (!key || taken.has(key) || (state.items.has(key) && record?.key !== key)) continue
      const held = heldAt(state, key)?.offer.entry
      if (held !== undefined && held !== entry && state.entries.has(held)) continue
      taken.add(key)
      this.#placements.set(selected, { name: item.name, key, owner: key, exempt: () => true })
    }
  }

  isNameFree(selected: SelectedItem): boolean {
    const placement = this.#placements.get(selected)
    // Weaker than being free for a newcomer, and enough to keep a name that was given.
    const exempt = (owner: string): boolean => owner === HERMES || !!placement?.exempt(owner)
    return placement !== undefined && this.#claims().isCommandFree(placement.name, exempt)
  }

  /** `item` may be an earlier version of the selected one. */
  async prepare(
    selected: SelectedItem,
    itemFiles: ItemFiles,
    item = selected.item,
  ): Promise<TranslatedItem> {
    const { entry, record } = selected
    const { plugin } = item
    const placement = this.#placements.get(selected)
    if (!placement) {
      throw new SatchelError(
        'in-the-way',
        selected.target
          ? `Only a skill with a name of its own can go to ${selected.target}.`
          : 'Every name that it could get is taken.',
        selected.target ? 'Leave this item out.' : 'Give the entry another name.',
      )
    }

    const { home, keep } = this.#cache
    // Only a skill that Satchel has not written yet can be hermetic's plain copy.
    const untranslated = !record?.base || record.fromHermetic ? itemFiles.toTree(keep) : []
    const siblingPath = this.#siblingPaths(entry, placement.key)
    if (selected.target) completeFrontmatter(itemFiles, item)
    else
      await translate(itemFiles, {
        home,
        entry,
        item,
        placement,
        claims: this.#claims,
        siblingPath,
      })
    if (plugin.snapshot.isLoneFile) noteMissingFiles(itemFiles)
    const base = itemFiles.toTree(keep)
    return {
      untranslated,
      sourceDigest: () => itemFiles.sourceDigest(),
      notes: [
        ...(selected.target ? [] : describePlacement(selected, placement)),
        ...itemFiles.notes,
      ],
      record: {
        key: placement.key,
        entry,
        kind: item.kind,
        name: placement.name,
        upstream: identityOf(item),
        address: plugin.snapshot.label,
        sourcePath: plugin.snapshot.isLoneFile
          ? plugin.snapshot.label
          : path.join(plugin.snapshot.folder, item.path),
        originHash: fileIn(base, SKILL_FILE)?.hash ?? '',
        base,
        commit: plugin.snapshot.commit,
      },
    }
  }

  #siblingPaths(entry: string, ownKey: string): SiblingPath {
    return (source) => {
      const [sibling] = [source, ...ancestorsOf(source)].flatMap(
        (folder) => this.#keys.get(joinPath(entry, folder)) ?? [],
      )
      if (!sibling) return undefined
      const file = isFolderItem(sibling.item) ? below(source, sibling.item.path) : SKILL_FILE
      return linkFrom(ownKey, joinPath(sibling.key, file))
    }
  }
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
