// What is recorded of plugins' hooks and servers. These shapes are written to the journal, as marks.
import path from 'node:path'
import type { ExtensionKind } from '../../../shared/extensions.ts'
import type { Origin } from '../../../shared/review.ts'
import type { Finding } from '../../../shared/scan.ts'
import { isPortableName } from '../base/paths.ts'
import type { Fields } from '../base/text/json.ts'
import type { Tree, TreeFile } from '../base/tree.ts'
import type { Home } from '../hermes/home.ts'
import type { HookHandler } from '../sources/hooks.ts'
import { secretVariable } from '../sources/options.ts'
import type { Mark } from './marks.ts'
import type { Change, EntryRecord, State } from './records.ts'

export interface ExtensionVersion {
  /** Names the declaration, and every byte of the files. */
  readonly digest: string
  readonly origin: Origin
  /** Some of its files come from yet another repository. */
  readonly isMixed?: true
  /** What it runs, as a text that is scanned, shown and compared like a file. */
  readonly declaration: TreeFile
  /** All that it can run, from the plugin's root. */
  readonly files: Tree
  readonly handlers?: readonly HookHandler[]
  /** A server in Hermes' keys, with the plugin's folders and options not yet filled in. */
  readonly definition?: Fields
  readonly findings: readonly Pick<Finding, 'id' | 'severity'>[]
  /** The variables that its files mention. */
  readonly variables: readonly string[]
  readonly notes: readonly string[]
}

export interface ExtensionRecord {
  readonly key: string
  readonly kind: ExtensionKind
  /** Empty for a server that was added from a source without an entry. */
  readonly entry: string
  readonly plugin: string
  /** Names the plugin's folders and its lines in the log. It stays when the plugin is renamed. */
  readonly owner: string
  readonly name: string
  readonly version: ExtensionVersion
}

/** The version that upstream has. A sync writes it, and nothing runs for it. */
export interface Offered extends ExtensionRecord {
  readonly type: 'offered'
  readonly id: string
}

/** The version that Hermes runs. Only the user's approval writes it. */
export interface Granted extends ExtensionRecord {
  readonly type: 'granted'
  readonly id: string
  /** What was put into Hermes' config for a server, before any edit of the user's. */
  readonly placed?: { readonly name: string; readonly definition: Fields }
}

/** The user's choices for a plugin's hooks, which outlast its versions. */
export interface Switches {
  readonly type: 'switches'
  readonly id: string
  readonly key: string
  /** As History names the hooks. */
  readonly name: string
  readonly isOff: boolean
  /** The ids of single handlers. */
  readonly off: readonly string[]
  /** The keys of Hermes that they get. */
  readonly keys: readonly string[]
}

type Marks = Pick<State, 'marks'>

export const offeredId = (key: string): string => `offered ${key}`
export const grantedId = (key: string): string => `granted ${key}`
export const switchesId = (key: string): string => `switches ${key}`

/** What a ruling on each kind is for. */
export const RULING_TARGETS: Record<ExtensionKind, string> = { hooks: 'hooks', server: 'mcp' }

export function offersIn({ marks }: Marks): Offered[] {
  return [...marks.values()].filter((mark) => mark.type === 'offered')
}

export function grantsIn({ marks }: Marks): Granted[] {
  return [...marks.values()].filter((mark) => mark.type === 'granted')
}

export function offerAt({ marks }: Marks, key: string): Offered | undefined {
  const mark = marks.get(offeredId(key))
  return mark?.type === 'offered' ? mark : undefined
}

export function grantAt({ marks }: Marks, key: string): Granted | undefined {
  const mark = marks.get(grantedId(key))
  return mark?.type === 'granted' ? mark : undefined
}

export function switchesAt({ marks }: Marks, key: string): Switches | undefined {
  const mark = marks.get(switchesId(key))
  return mark?.type === 'switches' ? mark : undefined
}

/** The versions that Hermes gets by these changes, and did not have. */
export function newlyGranted(changes: readonly Change<Mark | null>[]): Granted[] {
  return changes.flatMap(({ before, after }) => {
    const had = before?.type === 'granted' ? before.version.digest : undefined
    return after?.type === 'granted' && after.version.digest !== had ? after : []
  })
}

export function titleOf({ kind, plugin, name }: ExtensionRecord): string {
  return kind === 'hooks' ? `Hooks of ${plugin}` : name
}

/** For the middle of a sentence. */
export function phraseFor({ kind, plugin, name }: ExtensionRecord): string {
  return kind === 'hooks' ? `the hooks of ${plugin}` : `the MCP server ${name}`
}

/** As it is reviewed. */
export function treeOfVersion({ declaration, files }: ExtensionVersion): Tree {
  return [declaration, ...files]
}

/** The contents that the store has to have for a mark. */
export function treeOfMark(mark: Mark | null): Tree {
  if (mark?.type === 'held')
    return [...mark.offer.base, ...(mark.offer.adopts?.base ?? mark.brought?.over ?? [])]
  return mark?.type === 'offered' || mark?.type === 'granted' ? treeOfVersion(mark.version) : []
}

export function hooksFolder(home: Home): string {
  return path.join(home.satchel, 'hooks')
}

export function copiesFolder(home: Home, kind: ExtensionKind): string {
  return path.join(home.satchel, kind === 'hooks' ? 'hooks' : 'mcp', 'allowed')
}

/** Each version has its own, so a hook never sees parts of two. */
export function versionFolder(home: Home, { kind, owner, version }: ExtensionRecord): string {
  return path.join(copiesFolder(home, kind), `${owner}-${version.digest.slice(0, 12)}`)
}

/** `CLAUDE_PLUGIN_ROOT`. It has the plugin's name, by which some import it as a Python package. */
export function copyFolder(home: Home, record: ExtensionRecord): string {
  const name =
    /^\w[\w.-]*$/.test(record.plugin) && isPortableName(record.plugin) ? record.plugin : 'plugin'
  return path.join(versionFolder(home, record), name)
}

/** `CLAUDE_PLUGIN_DATA`, which a plugin's hooks and servers share. */
export function dataFolder(home: Home, { owner }: ExtensionRecord): string {
  return path.join(hooksFolder(home), 'data', owner)
}

export type OptionSource = { readonly value: string } | { readonly variable: string }

/** An option that is required and not set is left out. */
export function optionSources(record: EntryRecord | undefined): Record<string, OptionSource> {
  if (!record) return {}
  return Object.fromEntries(
    (record.findings?.options ?? []).flatMap((option): [string, OptionSource][] => {
      const { key, isSecret, isRequired } = option
      if (isSecret) return [[key, { variable: secretVariable(record.name, key) }]]
      const value = record.entry.options?.[key] ?? option.default ?? (isRequired ? undefined : '')
      return value === undefined ? [] : [[key, { value }]]
    }),
  )
}
