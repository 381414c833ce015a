// Where all the items of a plan go, and so how each can reach the others.
import { existsSync } from 'node:fs'
import path from 'node:path'
import { isSameFile } from '../base/disks.ts'
import { ancestorsOf, below, joinPath, linkFrom, statsAt } from '../base/paths.ts'
import { hermesFacts } from '../hermes/facts.ts'
import type { Home } from '../hermes/home.ts'
import type { Namespace } from '../hermes/namespace.ts'
import { SKILL_FILE } from '../hermes/rules.ts'
import { readListing } from '../hermes/skill-listing.ts'
import { HermesView } from '../hermes/view.ts'
import { isFolderItem, type SourceItem } from '../sources/items.ts'
import { heldAt } from '../store/marks.ts'
import type { State } from '../store/records.ts'
import { identityOf } from './matching.ts'
import { assignPlaces, type Placement, type SelectedItem } from './naming/assign.ts'
import { foreignKey } from './naming/candidates.ts'
import { HERMES, readClaims } from './naming/claims.ts'
import { Directory, namedItems, type Addressee } from './references/directory.ts'
import type { Destinations } from './shifts/relocation.ts'
import type { Surroundings } from './translate/text-translator.ts'

export interface LayoutOptions {
  /** Items that their entries do not take, and that a text may mention all the same. */
  readonly unselected?: readonly { readonly entry: string; readonly item: SourceItem }[]
  /** The other entries' items, where a plan is about to change them. */
  readonly others?: readonly Addressee[]
  /** Installed items, of any entry, that this change renames, moves or deletes. */
  readonly destinations?: Destinations
  /** One that the plan has taken already. */
  readonly view?: () => HermesView
}

export class Layout {
  readonly view: () => HermesView
  readonly claims: () => Namespace
  readonly placements: Map<SelectedItem, Placement>
  /** The items of the plan's entries, whether they are taken or not. */
  readonly addressees: readonly Addressee[]
  /** By entry and source path. */
  readonly #keys = new Map<string, { key: string; item: SourceItem }>()
  readonly commands: ReadonlySet<string>
  readonly #state: State
  readonly #destinations?: Destinations
  readonly #others?: readonly Addressee[]
  #directory?: Directory

  constructor(
    home: Home,
    state: State,
    selection: readonly SelectedItem[],
    { unselected = [], others, destinations, view = lazyView(home) }: LayoutOptions,
  ) {
    let claims: Namespace | undefined
    this.view = view
    this.claims = () => (claims ??= readClaims(home, state, destinations, view()))
    this.commands = hermesFacts(home).commands
    this.#destinations = destinations
    this.#state = state
    this.#others = others
    const isSkill = (key: string): boolean => existsSync(path.join(home.skills, key, SKILL_FILE))
    this.placements = assignPlaces(
      selection.filter(({ item, target }) => !target && !item.fault),
      {
        claims: this.claims,
        commands: this.commands,
        destinations,
        isSameFolder: (key, other) =>
          isSameFile(path.join(home.skills, key), path.join(home.skills, other)),
        isNested: (key) =>
          ancestorsOf(key).some((folder) => folder !== '' && isSkill(folder)) ||
          (statsAt(path.join(home.skills, key)) !== undefined &&
            !isSkill(key) &&
            !state.items.has(key)),
        isManaged: (key) => state.items.has(key),
        listedName: (key) => {
          const folder = path.join(home.skills, key)
          return statsAt(folder) && readListing(folder).name
        },
      },
    )
    for (const [{ entry, item }, { key }] of this.placements)
      this.#keys.set(joinPath(entry, item.path), { key, item })
    this.addressees = [
      ...selection
        .filter(({ target }) => !target)
        .map((one) => addresseeOf(one.entry, one.item, this.placements.get(one) ?? one.record)),
      ...unselected.map(({ entry, item }) => addresseeOf(entry, item)),
    ]

    const taken = new Set<string>()
    for (const selected of selection) {
      const { entry, item, record, target } = selected
      const key = target && item.kind === 'skill' && foreignKey(target, item)
      if (!key || taken.has(key) || (state.items.has(key) && record?.key !== key)) continue
      const held = heldAt(state, key)?.offer.entry
      if (held !== undefined && held !== entry && state.entries.has(held)) continue
      taken.add(key)
      this.placements.set(selected, { name: item.name, key, owner: key, exempt: () => true })
    }
  }

  isNameFree(selected: SelectedItem): boolean {
    const placement = this.placements.get(selected)
    // Weaker than being free for a newcomer, and enough to keep a name that was given.
    const exempt = (owner: string): boolean => owner === HERMES || !!placement?.exempt(owner)
    return placement !== undefined && this.claims().isCommandFree(placement.name, exempt)
  }

  get directory(): Directory {
    if (this.#directory) return this.#directory
    const planned = new Set(this.addressees.map(({ entry }) => entry))
    const others = (this.#others ?? namedItems(this.#state, this.#destinations)).filter(
      ({ entry }) => !planned.has(entry),
    )
    return (this.#directory = new Directory([...others, ...this.addressees], this.commands))
  }

  siblingsOf(entry: string, ownKey: string): Surroundings['siblingAt'] {
    return (source) => {
      const [sibling] = [source, ...ancestorsOf(source)].flatMap(
        (folder) => this.#keys.get(joinPath(entry, folder)) ?? [],
      )
      if (!sibling) return undefined
      const { key, item } = sibling
      // A skill at the root has only some of what lies below it.
      if (item.path === item.plugin.root && source !== item.file) return undefined
      const file = isFolderItem(item) ? below(source, item.path) : SKILL_FILE
      return { key, link: linkFrom(ownKey, joinPath(key, file)) }
    }
  }
}

export function lazyView(home: Home): () => HermesView {
  let view: HermesView | undefined
  return () => (view ??= new HermesView(home))
}

export function addresseeOf(
  entry: string,
  item: SourceItem,
  place?: Pick<Placement, 'name' | 'key'>,
): Addressee {
  const { kind, plugin } = item
  return {
    entry,
    kind,
    upstream: identityOf(item),
    address: plugin.snapshot.label,
    name: place?.name,
    key: place?.key,
  }
}
