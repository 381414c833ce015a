// A tap's listing as rows, and what the home has of them.
import { estimateCost } from '../../../shared/budget.ts'
import type { TapEntry, TapPlugin, TapSkill } from '../../../shared/taps.ts'
import { locationOf } from '../../../shared/sources.ts'
import type { Home } from '../hermes/home.ts'
import { sameRepositoryKey } from '../sources/reference.ts'
import { heldItems } from '../store/marks.ts'
import { isOutsideHome } from '../store/place.ts'
import type { ItemRecord, State } from '../store/records.ts'
import { readTrusted } from '../sync/gate/policy.ts'
import { isTrusted } from '../sync/gate/trusted-address.ts'
import type { KnownTap } from './file.ts'
import { repoOf, wholeSource } from './known.ts'
import { cachedListing, type ListedPlugin, type TapListing } from './listing.ts'
import { pluginReference, skillReference } from './references.ts'

/** One skill or plugin, with the listing that has it. */
export type Listed = { readonly tap: KnownTap; readonly listing: TapListing } & (
  | ({ readonly kind: 'skill' } & TapListing['skills'][number])
  | ({ readonly kind: 'plugin' } & ListedPlugin)
) & { readonly reference: string }

/** From the cache. Two taps may be folders of one repository, the one inside the other. */
export function listedIn(home: Home, taps: readonly KnownTap[]): Listed[] {
  const listed = taps.flatMap((tap) => {
    const listing = cachedListing(home, tap)
    return listing ? rowsOf(tap, listing) : []
  })
  return [...new Map(listed.map((one) => [one.reference, one])).values()]
}

function rowsOf(tap: KnownTap, listing: TapListing): Listed[] {
  return [
    ...listing.plugins.map((plugin): Listed => {
      const reference = pluginReference(tap, listing.root, plugin.name)
      return { ...plugin, kind: 'plugin', tap, listing, reference }
    }),
    ...listing.skills.map((skill): Listed => {
      return { ...skill, kind: 'skill', tap, listing, reference: skillReference(tap, skill) }
    }),
  ]
}

export function addressOfTap({ source }: KnownTap): string {
  return locationOf(source)?.address ?? ''
}

const identity = (address: string, name: string): string =>
  `${sameRepositoryKey(address).toLowerCase()} ${name}`

/** What a home has installed, holds back and trusts, at one revision. */
export class Holdings {
  readonly #rows = new WeakMap<Listed, TapEntry>()
  readonly #trusted: readonly string[]
  readonly #installed: ReadonlyMap<string, string>
  readonly #held: ReadonlyMap<string, string>
  readonly #plugins = new Map<string, { entry: string; installed: boolean; held: boolean }>()

  constructor(home: Home, state: State) {
    const forHermes = (records: readonly ItemRecord[]): ItemRecord[] =>
      records.filter(({ key }) => !isOutsideHome(key))
    const items = forHermes([...state.items.values()])
    const offers = forHermes(heldItems(state).map(({ offer }) => offer))
    const keysOf = (records: readonly ItemRecord[]): Map<string, string> =>
      new Map(
        records.map(({ address, upstream, key }) => [identity(address ?? '', upstream.path), key]),
      )
    this.#trusted = readTrusted(home)
    this.#installed = keysOf(items)
    this.#held = keysOf(offers)

    const pluginsOf = (records: readonly ItemRecord[] = []): Set<string> =>
      new Set(records.flatMap(({ upstream }) => upstream.plugin ?? []))
    const [itemsOf, offersOf] = [items, offers].map((all) => Map.groupBy(all, ({ entry }) => entry))
    for (const { name, entry, listedAs } of state.entries.values()) {
      const listed = listedAs ?? entry.plugin
      // `install` takes one skill out of a whole source, which is not to have its plugin.
      if (entry.target || (!listed && !entry.subdir && entry.include?.length === 1)) continue
      const [present, held] = [pluginsOf(itemsOf?.get(name)), pluginsOf(offersOf?.get(name))]
      const repo = repoOf(wholeSource(home, entry))
      for (const plugin of listed ? [listed] : present.union(held))
        this.#plugins.set(identity(repo, plugin), {
          entry: name,
          installed: listed ? present.size > 0 || held.size === 0 : present.has(plugin),
          held: listed ? held.size > 0 : held.has(plugin),
        })
    }
  }

  rowOf(listed: Listed): TapEntry {
    const row =
      this.#rows.get(listed) ??
      (listed.kind === 'skill' ? this.skillRow(listed) : this.#pluginRow(listed))
    this.#rows.set(listed, row)
    return row
  }

  skillRow(skill: Listed & { kind: 'skill' }): TapSkill {
    const own = identity(skill.listing.address ?? addressOfTap(skill.tap), skill.path)
    return {
      kind: 'skill',
      ...this.#common(skill, addressOfTap(skill.tap)),
      tokens: estimateCost([skill]),
      installed: this.#installed.has(own),
      key: this.#installed.get(own),
      held: this.#held.has(own),
    }
  }

  #pluginRow(plugin: Listed & { kind: 'plugin' }): TapPlugin {
    const { name, tap, keywords, remote, contents } = plugin
    const items = contents
      ?.filter(({ kind }) => kind !== 'hooks' && kind !== 'server')
      // Hermes lists an agent under the name of its plugin.
      .map((part) =>
        part.kind === 'agent' ? { ...part, name: `${name}/agent/${part.name}` } : part,
      )
    return {
      kind: 'plugin',
      // Trust follows where the bytes come from, and not the marketplace that lists them.
      ...this.#common(plugin, remote ?? addressOfTap(tap)),
      keywords,
      remote,
      contents,
      tokens: items ? estimateCost(items) : null,
      installed: false,
      held: false,
      ...this.#plugins.get(identity(repoOf(tap.source), name)),
    }
  }

  #common(listed: Listed, address: string) {
    const { name, description, reference, path, license, tap, listing } = listed
    return {
      name,
      description,
      reference,
      source: tap.repo,
      path,
      commit: listing.commit,
      trust: isTrusted(address, this.#trusted) ? 'trusted' : 'community',
      license,
      compatibility: listed.compatibility ?? null,
    } as const
  }
}
