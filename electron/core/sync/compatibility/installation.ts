// What a home has of the things that plugins count on. Each part is read when it is first asked for.
import { existsSync } from 'node:fs'
import path from 'node:path'
import type { ArchivedSkill } from '../../../../shared/manage.ts'
import { findPrograms } from '../../base/programs.ts'
import { asFields } from '../../base/text/json.ts'
import {
  enabledPlugins,
  hermesVariables,
  isServerEnabled,
  readHermesConfig,
} from '../../hermes/config.ts'
import { archivedCopyOf, readArchive } from '../../hermes/archive.ts'
import { hermesFacts } from '../../hermes/facts.ts'
import type { Home } from '../../hermes/home.ts'
import { BRIDGE_PLUGIN } from '../../hermes/hook-support.ts'
import { isDisabledBy } from '../../hermes/settings.ts'
import { HermesView } from '../../hermes/view.ts'
import { grantsIn, offersIn, switchesAt, type Offered } from '../../store/extensions.ts'
import { heldAt } from '../../store/marks.ts'
import { isOutsideHome } from '../../store/place.ts'
import type { EntryRecord, ItemRecord, State } from '../../store/records.ts'
import { readSettings } from '../../store/settings.ts'
import { Standings } from '../offers/standing.ts'
import { Directory, namedItems, pluginOf } from '../references/directory.ts'

export type Standing =
  | { readonly type: 'loads' | 'waiting' | 'absent' | 'archived' | 'disabled' }
  | { readonly type: 'unloadable'; readonly why: string }

/** With `coming`, a plan is about to offer them. With `unread`, no sync has been able to. */
export type HooksStanding =
  'none' | 'unread' | 'coming' | 'waiting' | 'refused' | 'off' | 'unbridged' | 'running'

/** What a plan would leave of some entries, as if all of it were allowed. */
export interface Prospect {
  readonly entries: readonly EntryRecord[]
  readonly items: readonly ItemRecord[]
  /** The keys of those that go on waiting for review, although others of their entry are installed. */
  readonly waiting?: ReadonlySet<string>
  readonly secrets?: Readonly<Record<string, string | null>>
}

export class Installation {
  readonly home: Home
  /** Installed, waiting or in prospect, by entry. */
  readonly itemsOf: ReadonlyMap<string, readonly ItemRecord[]>
  readonly #state: State
  readonly #prospect: Prospect
  readonly #items: readonly ItemRecord[]
  readonly #coming: ReadonlyMap<string, ItemRecord>
  readonly #programs = new Map<string, boolean>()
  readonly #viewOf: () => HermesView
  #view?: HermesView
  #directory?: Directory
  #archive?: readonly ArchivedSkill[]
  #variables?: Readonly<Record<string, string | null | undefined>>

  constructor(
    home: Home,
    state: State,
    view: HermesView | (() => HermesView) = () => new HermesView(home),
    prospect: Prospect = { entries: [], items: [] },
  ) {
    const replaced = new Set(prospect.entries.map(({ name }) => name))
    this.home = home
    this.#state = state
    this.#prospect = prospect
    this.#viewOf = typeof view === 'function' ? view : () => view
    this.#items = [
      ...namedItems(state).filter(({ entry }) => !replaced.has(entry)),
      ...prospect.items.filter(({ key }) => !isOutsideHome(key)),
    ]
    this.#coming = new Map(prospect.items.map((item) => [item.key, item]))
    this.itemsOf = Map.groupBy(this.#items, ({ entry }) => entry)
  }

  after(prospect: Prospect): Installation {
    return new Installation(this.home, this.#state, () => this.#hermes, prospect)
  }

  get directory(): Directory {
    return (this.#directory ??= new Directory(this.#items))
  }

  get #hermes(): HermesView {
    return (this.#view ??= this.#viewOf())
  }

  itemAt(key: string): ItemRecord | undefined {
    return this.#coming.get(key) ?? this.#state.items.get(key)
  }

  standingOf(key: string): Standing {
    if (this.#prospect.waiting?.has(key)) return { type: 'waiting' }
    if (this.#coming.has(key)) return { type: 'loads' }
    if (!this.#state.items.has(key))
      return { type: heldAt(this.#state, key)?.state === 'waiting' ? 'waiting' : 'absent' }
    const { skills, settings, namespace } = this.#hermes
    const skill = skills.get(path.join(this.home.skills, key))
    if (!skill) return { type: this.#isArchived(key) ? 'archived' : 'absent' }
    if (isDisabledBy(settings.disabled, skill.name, skill.directory)) return { type: 'disabled' }
    const why = skill.fault ?? namespace.clash(skill.name, skill.directory)
    return why ? { type: 'unloadable', why } : { type: 'loads' }
  }

  #isArchived(key: string): boolean {
    const record = this.#state.items.get(key)
    return !!record && !!archivedCopyOf((this.#archive ??= readArchive(this.home)), record)
  }

  /** The name that Hermes lists for the folder, which the user may have changed. */
  answersTo(key: string, name: string): boolean {
    if (this.#coming.has(key)) return true
    const directory = path.join(this.home.skills, key)
    return this.#hermes.namespace.matches(name).some(({ place }) => place === directory)
  }

  /** A skill of any origin. */
  hasSkill(name: string): boolean {
    return (
      hermesFacts(this.home).bundledSkills.has(name) ||
      this.#hermes.namespace.matches(name).length > 0
    )
  }

  /** The items of a plugin by its upstream name. Undefined if it has no entry. */
  plugin(name: string): readonly ItemRecord[] | undefined {
    const items = this.#items.filter((item) => pluginOf(item) === name)
    const entries = [...this.#state.entries.values(), ...this.#prospect.entries]
    const hasEntry = entries.some((one) => !one.entry.target && (one.listedAs ?? one.name) === name)
    return items.length > 0 || hasEntry ? items : undefined
  }

  /** As in the names of its tools, case and punctuation do not count. */
  hasServer(name: string): boolean {
    const plain = (text: string): string => text.toLowerCase().replace(/[^a-z\d]/g, '_')
    return Object.entries(asFields(readHermesConfig(this.home).mcp_servers)).some(
      ([other, definition]) =>
        plain(other) === plain(name) && isServerEnabled(asFields(definition)),
    )
  }

  /** Under whatever name it was allowed. */
  hasOwnServer(entry: string, name: string): boolean {
    return grantsIn(this.#state).some(
      (grant) =>
        grant.entry === entry && grant.name === name && this.hasServer(grant.placed?.name ?? ''),
    )
  }

  /** Of the first plugin of the entry whose hooks do not run. */
  hooksOf(entry: EntryRecord): HooksStanding {
    const offers = offersIn(this.#state).filter(
      (one) => one.entry === entry.name && one.kind === 'hooks',
    )
    const isOffered = entry.findings?.needs.some(({ type }) => type === 'hooks')
    const isComing = this.#prospect.entries.includes(entry)
    if (offers.length === 0) return isOffered ? (isComing ? 'coming' : 'unread') : 'none'
    const standings = new Standings(this.home, this.#state)
    const idle = offers.find(({ key }) => !standings.grantAt(key))
    if (idle) return standings.of(idle) === 'waiting' ? 'waiting' : 'refused'
    const isOff = ({ key }: Offered): boolean => switchesAt(this.#state, key)?.isOff ?? false
    if (offers.some(isOff) || !readSettings(this.home).areHooksOn) return 'off'
    const isLoaded =
      enabledPlugins(readHermesConfig(this.home)).includes(BRIDGE_PLUGIN) &&
      existsSync(path.join(this.home.plugins, BRIDGE_PLUGIN))
    return isLoaded ? 'running' : 'unbridged'
  }

  hasProgram(name: string): boolean {
    const isFound = this.#programs.get(name) ?? findPrograms(name).length > 0
    this.#programs.set(name, isFound)
    return isFound
  }

  hasVariable(name: string): boolean {
    this.#variables ??= { ...hermesVariables(this.home), ...this.#prospect.secrets }
    return Boolean(this.#variables[name])
  }
}
