// What the store remembers. These shapes are written to the journal: add to them, never rename.
import type { Missed } from '../../../shared/plan.ts'
import type { Problem } from '../../../shared/problem.ts'
import type {
  Download,
  Entry,
  ItemKind,
  RemoteVersion,
  SourceVersion,
} from '../../../shared/sources.ts'
import type { Tree } from '../base/tree.ts'
import type { Mark } from './marks.ts'
import type { ItemFindings, PluginFindings } from './needs.ts'

export interface EntryRecord {
  readonly name: string
  /** As it was last synced, so that a plugin dropped from the config can still be updated. */
  readonly entry: Entry
  /** Its name in a marketplace, by which it is followed when it moves. */
  readonly listedAs?: string
  readonly branch: string | null
  readonly commit: string | null
  /** For a plugin that the marketplace lists in another repository. A pin holds this commit too. */
  readonly remote?: RemoteVersion
  /** The archive, package or site that it was read from, and then the one that its plugin was. */
  readonly downloads?: readonly Download[]
  /** The commits of the submodules that were read, by their paths. */
  readonly submodules?: Readonly<Record<string, string>>
  /** The source paths of the installed items that its last sync could not bring up to date. */
  readonly behind?: readonly string[]
  /** What its plugin calls its version, where there is no commit to read that from. */
  readonly version?: string
  /** While it holds, a sync need not read the source. */
  readonly fingerprint?: string
  /** Missing if it was last synced by a release that looked for none. */
  readonly findings?: PluginFindings
  /** Patterns for what the user deleted, where their list of sources was not at hand to take them. */
  readonly deleted?: readonly string[]
  readonly syncedAt: string | null
}

export interface ItemRecord {
  /** Its folder under `skills/`, or for another harness its whole path. */
  readonly key: string
  readonly entry: string
  readonly kind: ItemKind
  readonly name: string
  /** How it is recognised upstream. hermetic recorded no plugin and no name. */
  readonly upstream: {
    readonly plugin?: string
    readonly name?: string
    readonly stem: string
    readonly path: string
  }
  /** The URL or folder that its bytes came from. hermetic recorded none. */
  readonly address?: string
  readonly sourcePath: string
  /** SHA-256 of its SKILL.md as installed. */
  readonly originHash: string
  /** Its files as installed: edits are measured against this. Null while that is unknown. */
  readonly base: Tree | null
  readonly commit: string | null
  /** What `commit` is for an item of a download. */
  readonly download?: SourceVersion
  /** Missing if it was translated by a release that looked for none. */
  readonly findings?: ItemFindings
  /** hermetic installed it, and Satchel has not rewritten it since. */
  readonly fromHermetic?: true
  /** The update that waits for a conflict to be resolved. */
  readonly pending?: Offer
  /** Upstream no longer has it. */
  readonly orphaned?: true
  readonly chosen?: Chosen
}

/** What the user has settled of an item's place, and no update changes. */
export interface Chosen {
  /** Its name, and with that its folder. */
  readonly name?: true
  readonly category?: true
  /** It keeps its name, although that is a slash command of Hermes itself. */
  readonly withoutCommand?: true
}

/** An item as upstream offers it: the record that it gets once that version is installed. */
export interface Offer extends ItemRecord {
  readonly base: Tree
  readonly adopts?: Adoption
}

/** The same skill, as Hermes has it without Satchel. */
export interface Adoption {
  /** Its folder, or the link to it. */
  readonly key: string
  /** The version that it was installed from, if that is known. */
  readonly base: Tree | null
  /** The hash of its SKILL.md when it was recognised. */
  readonly seen: string
}

/** One skill folder at one moment: what is on disk, and what Satchel knows of it. */
export interface SkillState {
  readonly key: string
  readonly tree: Tree | null
  readonly record: ItemRecord | null
}

export interface Change<T> {
  readonly before: T
  readonly after: T
}

export interface SkillChange extends Change<SkillState> {
  /** Carried files that come back to the skill, by their folder under `set-aside/`. */
  readonly reclaims?: string
}

/** A file outside `skills/`, by the hash of its content. Null means that it does not exist. */
export interface FileChange extends Change<string | null> {
  readonly path: string
  /** It is the list of sources, whose changes can be undone entry by entry. */
  readonly isConfig?: true
  /** It is a lock, which followed the rest of the operation, and follows its undo likewise. */
  readonly isFollowing?: true
  /** It may hold secrets, so the hashes are those of its masked text, which is all that is stored. */
  readonly isMasked?: true
}

/** Swapping every `before` with its `after` undoes it. */
export interface Changes {
  readonly skills: readonly SkillChange[]
  readonly entries: readonly Change<EntryRecord | null>[]
  readonly marks: readonly Change<Mark | null>[]
  readonly files: readonly FileChange[]
  /** Folders that are moved whole, by their paths from the home. */
  readonly moves: readonly Change<string>[]
}

export const NO_CHANGES: Changes = { skills: [], entries: [], marks: [], files: [], moves: [] }

export function isEmpty({ skills, entries, marks, files, moves }: Changes): boolean {
  return [skills, entries, marks, files, moves].every(({ length }) => length === 0)
}

/** Carried files that had no skill to go to, or no place in it. */
export interface SetAside {
  readonly key: string
  /** Under `set-aside/`. */
  readonly folder: string
  readonly names: readonly string[]
}

/** What an operation had to leave in staging: a skill's old folder, or the files that it carries. */
export interface Stranded {
  readonly key: string
  readonly kind: 'skill' | 'carried'
  readonly position: number
  readonly change: SkillChange
  readonly problem: Problem
}

/** What came of an operation besides its changes. */
export interface Aftermath {
  readonly failures?: readonly Missed[]
  readonly setAside?: readonly SetAside[]
  readonly stranded?: readonly Stranded[]
  /** It was interrupted, and a later run finished it. */
  readonly isLate?: true
}

export interface Operation extends Changes, Aftermath {
  readonly id: number
  readonly at: string
  readonly title: string
  /** The operation that this one undoes. */
  readonly undoes?: number
  readonly isRevocation?: true
  /** The home followed its lock, so neither this nor its undo changes the lock. */
  readonly isFrozen?: true
  /** Each skill stands or falls alone, with the decisions on it. Otherwise all fall together. */
  readonly isDivisible?: true
  /** The name of its folder in staging. */
  readonly staging?: string
  /** Set if Satchel only saw this happen. Such an operation has trees, and no records. */
  readonly observed?: 'edit' | 'found'
  /** What was seen waits for the user to keep or undo it. */
  readonly isNews?: true
}

export interface State {
  /** The id of Satchel's last operation. A plan made at another revision is stale. */
  readonly revision: number
  readonly entries: ReadonlyMap<string, EntryRecord>
  readonly items: ReadonlyMap<string, ItemRecord>
  readonly marks: ReadonlyMap<string, Mark>
}

/** Of the marks, it has only those that concern hooks and servers. */
export type ExtensionRecords = Omit<State, 'items'>

/** For those who only count or label the items. Its marks leave out the rulings. */
export interface StateSummary extends Omit<State, 'items'> {
  readonly items: ReadonlyMap<string, Pick<ItemRecord, 'entry' | 'kind'>>
}

/** UTC with microseconds, as hermetic writes it. */
export function timestamp(): string {
  return new Date().toISOString().replace('Z', '000+00:00')
}
