// Which item a name in a plugin's text stands for.
import { ITEM_KINDS } from '../../../../shared/sources.ts'
import { compareText } from '../../../../shared/words.ts'
import { slashCommand } from '../../hermes/rules.ts'
import { heldItems } from '../../store/marks.ts'
import type { ItemNeed, Mention } from '../../store/needs.ts'
import { isOutsideHome } from '../../store/place.ts'
import type { ItemRecord, State } from '../../store/records.ts'
import type { Destinations } from '../shifts/relocation.ts'

/** An item under its upstream names. It has a name and a key only if Hermes has it, or is to get it. */
export type Addressee = Pick<ItemRecord, 'entry' | 'kind' | 'upstream' | 'address'> &
  Partial<Pick<ItemRecord, 'name' | 'key'>>

/** Any other could end the code or the sentence that it is written into. */
const PLAIN_NAME = /^[\p{L}\p{N}_:/.-]+$/u

export class Directory {
  readonly items: readonly Addressee[]
  readonly #byAlias = new Map<string, Addressee[]>()
  readonly #plugins = new Set<string>()
  readonly #commands: ReadonlySet<string>

  /** `commands` are Hermes' own. */
  constructor(items: Iterable<Addressee>, commands: ReadonlySet<string> = new Set()) {
    this.#commands = commands
    this.items = [...items]
    for (const item of this.items) {
      this.#plugins.add(prefixOf(item))
      for (const alias of aliasesOf(item)) {
        const namesakes = this.#byAlias.get(alias)
        if (namesakes) namesakes.push(item)
        else this.#byAlias.set(alias, [item])
      }
    }
  }

  without(keys: readonly string[]): Directory {
    const rest = this.items.filter(({ key = '' }) => !keys.includes(key))
    return new Directory(rest, this.#commands)
  }

  hasSlashCommand(name: string): boolean {
    return isOwnCommand(name, this.#commands)
  }

  hasPlugin(name: string): boolean {
    return this.#plugins.has(name.toLowerCase())
  }

  /** Its own plugin's item comes first. A bare name reaches the marketplace, a qualified one any plugin. */
  find(mention: Mention, from: Addressee): Addressee | undefined {
    const word = mention.text.replace(/^\//, '').toLowerCase()
    const [prefix, ...rest] = word.split(/:+/)
    const named = (alias = ''): Addressee[] =>
      (this.#byAlias.get(alias) ?? [])
        .filter((item) => !mention.plugin || pluginOf(item) === mention.plugin)
        // What another entry leaves out is known only while both are synced, which no text may show.
        .filter((item) => item.key !== undefined || item.entry === from.entry)
    const qualified = (alias?: string): Addressee[] =>
      rest.length > 0 ? named(alias).filter((item) => prefixOf(item) === prefix) : []
    const bare = named(word).filter(
      ({ kind }) =>
        rest.length > 0 || !mention.kind || (kind === 'agent') === (mention.kind === 'agent'),
    )
    const candidates = [
      bare.filter((item) => isSamePlugin(item, from)),
      qualified(rest.join(':')),
      qualified(rest.at(-1)),
      // A name with a colon is distinctive enough to be anyone's.
      ofOnePlugin(bare.filter(({ address }) => rest.length > 0 || address === from.address)),
    ].find(({ length }) => length > 0)
    const rank = (item: Addressee): string =>
      [
        item.entry !== from.entry,
        item.address !== from.address,
        mention.kind !== undefined && (item.kind === 'agent') !== (mention.kind === 'agent'),
        // A command that names its namesake means the other one.
        !mention.text.startsWith('/') && item.upstream.path === from.upstream.path,
        ITEM_KINDS.indexOf(item.kind),
        item.upstream.name?.toLowerCase() !== word,
        item.name === undefined,
      ]
        .map(Number)
        .join('') + `${item.entry} ${item.upstream.path}`
    return candidates?.toSorted((a, b) => compareText(rank(a), rank(b)))[0]
  }

  /** Whether the text would be given another name for it today. */
  isStale(need: ItemNeed, from: Addressee): boolean {
    return hermesName(this.find(need, from)) !== need.leadsTo
  }
}

/** Hermes makes no slash command of a name without ASCII letters or digits, and keeps its own. */
export function isOwnCommand(name: string, commands: ReadonlySet<string>): boolean {
  const command = slashCommand(name)
  return command !== '' && !commands.has(command)
}

/** What is installed in Hermes, and what has a name there while it waits for review. */
export function namedItems(state: State, destinations?: Destinations): ItemRecord[] {
  const waiting = heldItems(state)
    .filter(({ state: stage, key }) => stage === 'waiting' && !state.items.has(key))
    .map(({ offer }) => offer)
  const installed = [...state.items.values()].flatMap((record) => {
    const to = destinations?.get(record.key)
    return to === null ? [] : to ? { ...record, ...to } : record
  })
  return [...installed, ...waiting.filter(({ key }) => destinations?.get(key) !== null)].filter(
    ({ key }) => !isOutsideHome(key),
  )
}

/** What to ask `skill_view` for. */
export function hermesName(item: Addressee | undefined): string | undefined {
  return [item?.name, item?.key].find((name) => name !== undefined && PLAIN_NAME.test(name))
}

export function pluginOf({ upstream, entry }: Addressee): string {
  return upstream.plugin ?? entry
}

function prefixOf(item: Addressee): string {
  return pluginOf(item).trim().toLowerCase()
}

export function isSamePlugin(a: Addressee, b: Addressee): boolean {
  return a.entry === b.entry && pluginOf(a) === pluginOf(b)
}

/** A bare name that several other plugins have could mean any of them, and so means none. */
function ofOnePlugin(items: Addressee[]): Addressee[] {
  return new Set(items.map(pluginOf)).size > 1 ? [] : items
}

/** The folders that group agents and commands are part of their names in Claude Code. */
function aliasesOf({ upstream: { name, stem, path } }: Addressee): Set<string> {
  const groups = /(?:^|\/)(?:skills|agents|commands)\/(.+)\/[^/]+$/.exec(path)?.[1]
  const own = name === undefined ? [stem] : [name, stem]
  const grouped = groups ? own.map((last) => `${groups.replaceAll('/', ':')}:${last}`) : []
  return new Set([...own, ...grouped].map((alias) => alias.toLowerCase()))
}
