import path from 'node:path'
import { isSameFile } from '../base/disks.ts'
import { SatchelError } from '../base/errors.ts'
import { ancestorsOf, below, statsAt, joinPath, linkFrom } from '../base/paths.ts'
import { fileIn, type Tree } from '../base/tree.ts'
import type { Namespace } from '../hermes/namespace.ts'
import { SKILL_FILE } from '../hermes/rules.ts'
import { readListing } from '../hermes/skill-listing.ts'
import { isFolderItem, type SourceItem } from '../sources/items.ts'
import { heldAt } from '../store/marks.ts'
import type { Offer, State } from '../store/records.ts'
import { type TranslatedItem } from './decide.ts'
import { identityOf } from './matching.ts'
import {
  assignPlaces,
  describePlacement,
  type SelectedItem,
  type Placement,
} from './naming/assign.ts'
import { foreignKey } from './naming/candidates.ts'
import { HERMES, readClaims } from './naming/claims.ts'
import { ItemFiles } from './translate/item-files.ts'
import type { SiblingPath } from './translate/links.ts'
import { completeFrontmatter, noteMissingFiles } from './translate/plain-copy.ts'
import { isExported, translate } from './translate/translate.ts'
import type { ContentCache } from './content-cache.ts'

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

  /** The item as it is installed, if translating it again is known to give just that. */
  recall(selected: SelectedItem): TranslatedItem | undefined {
    const { entry, item, record } = selected
    const [placement, inputs] = [this.#placements.get(selected), record && this.#inputsOf(selected)]
    const { translations } = this.#cache
    if (!placement || !inputs || !record?.base || !translations.has(inputs, record.base))
      return undefined
    translations.add(entry, inputs, record.base)
    return { record: offerOf(entry, item, placement, record.base), untranslated: [], notes: [] }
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
    const translated =
      !selected.target &&
      (await translate(itemFiles, {
        home,
        entry,
        item,
        placement,
        claims: this.#claims,
        siblingPath,
      }))
    if (plugin.snapshot.isLoneFile) noteMissingFiles(itemFiles)
    const base = itemFiles.toTree(keep)
    const inputs =
      translated && translated.isSelfContained && item === selected.item && this.#inputsOf(selected)
    if (inputs) this.#cache.translations.add(entry, inputs, base)
    return {
      untranslated,
      sourceDigest: () => itemFiles.sourceDigest(),
      notes: [
        ...(selected.target ? [] : describePlacement(selected, placement)),
        ...itemFiles.notes,
      ],
      record: offerOf(entry, item, placement, base),
    }
  }

  /** All that decides the translation of an item that looks at no other file. */
  #inputsOf(selected: SelectedItem): string | undefined {
    const { entry, item } = selected
    const { snapshot, root } = item.plugin
    const [placement, version] = [
      this.#placements.get(selected),
      snapshot.fileSystem.versionOf(item.path),
    ]
    if (!placement || !version || selected.target) return undefined
    const place = [this.#cache.home.root, entry, placement.key, placement.name]
    return [...place, root, item.path, item.kind, item.name, isExported(item), version].join('\0')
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

function offerOf(entry: string, item: SourceItem, { key, name }: Placement, base: Tree): Offer {
  const { snapshot } = item.plugin
  return {
    key,
    entry,
    kind: item.kind,
    name,
    upstream: identityOf(item),
    address: snapshot.label,
    sourcePath: snapshot.isLoneFile ? snapshot.label : path.join(snapshot.folder, item.path),
    originHash: fileIn(base, SKILL_FILE)?.hash ?? '',
    base,
    commit: snapshot.commit,
  }
}
