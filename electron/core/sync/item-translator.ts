import type { Download, SourceVersion } from '../../../shared/sources.ts'
import { SatchelError } from '../base/errors.ts'
import { sha256 } from '../base/hash.ts'
import { fileIn, type Tree } from '../base/tree.ts'
import { SKILL_FILE, slashCommand } from '../hermes/rules.ts'
import type { Plugin, SourceItem } from '../sources/items.ts'
import { Unmeasured } from '../sources/left-behind.ts'
import { optionsOf } from '../sources/options.ts'
import { placeOnDisk } from '../sources/submodules.ts'
import { hasHooks } from '../sources/unsupported.ts'
import type { ItemRecord, Offer, State } from '../store/records.ts'
import { adoptionNotes, readByHermesNotes } from './adoption/notes.ts'
import { refuseOthersSkill } from './adoption/copies.ts'
import type { ContentCache } from './content-cache.ts'
import type { TranslatedItem } from './decide.ts'
import { originalsOf, sameUpstreamAs } from './gate/same-upstream.ts'
import { addresseeOf, Layout, type LayoutOptions } from './layout.ts'
import { identityOf } from './matching.ts'
import { describePlacement, type Placement, type SelectedItem } from './naming/assign.ts'
import type { Directory } from './references/directory.ts'
import { SharedSupply } from './shared-supply.ts'
import { ItemFiles } from './translate/item-files.ts'
import type { Supply } from './translate/linker.ts'
import { completeFrontmatter, noteMissingFiles } from './translate/plain-copy.ts'
import { programsOf } from './translate/programs.ts'
import { isExported, translate, type Translated } from './translate/translate.ts'

export interface TranslatorOptions extends LayoutOptions {
  /** The names of items that are not installed yet, and have passed the gate. */
  readonly entering?: readonly string[]
  /** Translate even what hermetic installed as it is upstream. */
  readonly replacesPlainCopies?: boolean
}

/** Turns any one item of a plan into what it offers to the home. */
export class ItemTranslator {
  readonly layout: Layout
  readonly shared: SharedSupply
  readonly #cache: ContentCache
  readonly #recordsOf: ReadonlyMap<string, readonly ItemRecord[]>
  readonly #contexts = new Map<Plugin, string>()
  readonly #replacesPlainCopies: boolean
  readonly #allowedNames: ReadonlySet<string>

  constructor(
    cache: ContentCache,
    state: State,
    selection: readonly SelectedItem[],
    options: TranslatorOptions = {},
  ) {
    const { entering = [], replacesPlainCopies = false } = options
    this.layout = new Layout(cache.home, state, selection, options)
    this.shared = new SharedSupply(this.layout.placements)
    this.#cache = cache
    const named = [...state.items.values(), ...(options.destinations?.values() ?? [])]
    this.#allowedNames = new Set([...entering, ...named.flatMap((one) => one?.name ?? [])])
    this.#recordsOf = Map.groupBy(state.items.values(), ({ entry }) => entry)
    this.#replacesPlainCopies = replacesPlainCopies
  }

  /** The item as it is installed, if translating it again is known to give just that. */
  recall(selected: SelectedItem): TranslatedItem | undefined {
    const { entry, item, record } = selected
    const [placement, inputs] = [
      this.layout.placements.get(selected),
      record && this.#inputsOf(selected),
    ]
    const { translations } = this.#cache
    if (!placement || !inputs || !record?.base || !translations.has(inputs, record.base))
      return undefined
    const { base, findings } = record
    const isStale = findings?.needs?.some(
      (need) => need.type === 'item' && this.#directoryFor(selected).isStale(need, record),
    )
    if (!findings || isStale) return undefined
    translations.add(entry, inputs, base)
    return {
      record: { ...offerOf(entry, item, placement, base), findings },
      untranslated: [],
      notes: [],
    }
  }

  /** `item` may be an earlier version of the selected one. */
  async prepare(
    selected: SelectedItem,
    ownFiles: ItemFiles,
    item = selected.item,
  ): Promise<TranslatedItem & { readonly itemFiles: ItemFiles }> {
    const { entry, record, copy } = selected
    const placement = this.layout.placements.get(selected)
    if (!placement) {
      throw new SatchelError(
        'in-the-way',
        selected.target
          ? `Only a skill with a name of its own can go to ${selected.target}.`
          : 'Every name that it could get is taken.',
        selected.target ? 'Leave this item out.' : 'Give the entry another name.',
      )
    }

    if (selected.target && !record) refuseOthersSkill(placement.key)

    const { keep, content, home } = this.#cache
    // Only a skill that Satchel has not written yet can be hermetic's plain copy.
    const mayBePlain = !record?.base || record.fromHermetic
    const untranslated = mayBePlain ? ownFiles.toTree(keep) : []
    if (selected.target) completeFrontmatter(ownFiles, item)
    const { itemFiles, translated } = selected.target
      ? { itemFiles: ownFiles, translated: undefined }
      : await this.#translate(selected, item, placement, ownFiles)
    if (item.plugin.snapshot.isLoneFile) noteMissingFiles(itemFiles)
    if (record?.base && item === selected.item) itemFiles.requireNoLoss(record.base)
    const base = itemFiles.toTree(keep)
    const inputs = translated?.isSelfContained && item === selected.item && this.#inputsOf(selected)
    if (inputs) this.#cache.translations.add(entry, inputs, base)

    const originals = translated && originalsOf(itemFiles, translated.defaults)
    const findings = translated && {
      ...(originals && { originals }),
      ...(translated.needs.length > 0 && { needs: translated.needs }),
      ...(this.shared.isHolder(selected) && { holdsShared: true as const }),
      ...(translated.moved.length > 0 && { moved: translated.moved }),
    }
    const offer = {
      ...offerOf(entry, item, placement, base),
      ...(findings && { findings }),
      ...(copy && { adopts: { key: copy.key, base: copy.base, seen: copy.seen } }),
    }
    const siblings = this.#recordsOf.get(entry) ?? []
    return {
      itemFiles,
      untranslated,
      replacesPlainCopy: this.#replacesPlainCopies && record !== undefined,
      origins: () => itemFiles.origins(),
      sourceDigest: () => itemFiles.sourceDigest(),
      sameUpstreamAs:
        translated &&
        (await sameUpstreamAs({
          item,
          itemFiles,
          offer,
          record,
          siblings,
          content,
          home,
          isAllowedName: (name) => this.#allowedNames.has(name),
        })),
      notes: [
        ...(copy ? adoptionNotes(item.name, copy) : []),
        ...this.#placeNotes(selected, placement),
        ...itemFiles.notes,
      ],
      record: offer,
    }
  }

  #directoryFor({ frozen }: SelectedItem): Directory {
    const { directory } = this.layout
    return frozen?.unlinked ? directory.without(frozen.unlinked) : directory
  }

  #placeNotes(selected: SelectedItem, placement: Placement): string[] {
    if (!selected.target) return describePlacement(selected, placement, this.layout.commands)
    if (selected.record) return []
    return readByHermesNotes(this.layout.view(), placement.name, placement.key)
  }

  /** With copies of its own where they are small, and else with the plugin's shared files. */
  async #translate(
    selected: SelectedItem,
    item: SourceItem,
    placement: Placement,
    ownFiles: ItemFiles,
  ): Promise<{ itemFiles: ItemFiles; translated?: Translated }> {
    const { entry, values } = selected
    const { plugin } = item
    const around = {
      home: this.#cache.home,
      entry,
      item,
      placement,
      values,
      self: addresseeOf(entry, selected.item, placement),
      directory: this.#directoryFor(selected),
      claims: this.layout.claims,
      siblingAt: this.layout.siblingsOf(entry, placement.key),
    }
    const attempt = async (
      itemFiles: ItemFiles,
      supply: Supply,
    ): Promise<{ itemFiles: ItemFiles; translated?: Translated }> => {
      try {
        return { itemFiles, translated: await translate(itemFiles, { ...around, supply }) }
      } catch (error) {
        if (!(error instanceof Unmeasured)) throw error
        await error.fetch()
        return attempt(await ItemFiles.of(item), supply)
      }
    }
    const first = await attempt(ownFiles, this.shared.supplyFor(selected, plugin))
    if (first.translated) return first
    return attempt(await ItemFiles.of(item), this.shared.share(plugin, placement.key))
  }

  /** All that decides the translation of an item that looks at no other file. */
  #inputsOf(selected: SelectedItem): string | undefined {
    const { entry, item } = selected
    const { snapshot, root } = item.plugin
    const [placement, version] = [
      this.layout.placements.get(selected),
      snapshot.fileSystem.versionOf(item.path),
    ]
    if (!placement || !version || selected.target) return undefined
    const place = [this.#cache.home.root, entry, placement.key, placement.name]
    const own = [root, item.path, item.kind, item.name, isExported(item), version]
    return [...place, ...own, this.#contextOf(entry, item.plugin)].join('\0')
  }

  /** What of its plugin can change any item's text: the names that differ in Hermes, its programs and its hooks. */
  #contextOf(entry: string, plugin: Plugin): string {
    let context = this.#contexts.get(plugin)
    if (context === undefined) {
      const renamed = this.layout.addressees
        .filter(
          (one) =>
            one.entry === entry &&
            [one.upstream.name, one.upstream.stem, slashCommand(one.name ?? '')].some(
              (other) => other !== one.name,
            ),
        )
        .map(({ upstream, name }) => [upstream, name])
      const parts = [plugin.name, renamed, programsOf(plugin), hasHooks(plugin), optionsOf(plugin)]
      context = sha256(JSON.stringify(parts))
      this.#contexts.set(plugin, context)
    }
    return context
  }
}

function versionOf({ sha256: hash, version }: Download): SourceVersion {
  return { sha256: hash, ...(version && { version }) }
}

function offerOf(
  entry: string,
  item: SourceItem,
  { key, name, chosen }: Placement,
  base: Tree,
): Offer {
  const { snapshot } = item.plugin
  return {
    key,
    entry,
    kind: item.kind,
    name,
    upstream: identityOf(item),
    address: snapshot.label,
    sourcePath: snapshot.isLoneFile ? snapshot.label : placeOnDisk(snapshot, item.path),
    originHash: fileIn(base, SKILL_FILE)?.hash ?? '',
    base,
    commit: snapshot.commit,
    ...(snapshot.download && { download: versionOf(snapshot.download) }),
    ...(chosen && { chosen }),
  }
}
