import type { BackupPlan } from './backup.ts'
import type { Compatibility } from './compatibility.ts'
import type { ExtensionPlan } from './extensions.ts'
import type { LoadMode } from './modes.ts'
import type { NameUser, TakenName } from './names.ts'
import type { Problem } from './problem.ts'
import type { Verdict } from './scan.ts'
import type { Choice, ItemKind, LeftOut, OptionValues } from './sources.ts'
import type { Target } from './taps.ts'

/** What the user wants done. Each becomes a plan. */
export type PlanRequest =
  /** With `retranslate`, what hermetic installed untranslated is translated too. */
  | {
      readonly type: 'sync'
      readonly names?: readonly string[]
      readonly retranslate?: boolean
      /** Imports that keep a name which Hermes has come to use. Any other is renamed. */
      readonly keepNames?: readonly string[]
    }
  /** Installs exactly what the lock has, or nothing. */
  | {
      readonly type: 'frozen'
      /** The user's edits stay, and are merged, although the home then differs from the lock. */
      readonly keepEdits?: boolean
      /** The locked versions may come out otherwise than they did for whoever locked them. */
      readonly retranslate?: boolean
    }
  /** With `keepSelection`, a plugin that has an entry already gets no further items. */
  | {
      readonly type: 'import'
      readonly choices: readonly Choice[]
      readonly keepSelection?: boolean
      /** For each plugin. Where items are added to one that is installed, for those alone. */
      readonly mode?: LoadMode
    }
  | {
      readonly type: 'install'
      readonly references: readonly string[]
      readonly target?: Target
      /** For the target `project`. By default the working folder. */
      readonly project?: string
      /** They wait for review even if their source is trusted. */
      readonly reviewAll?: boolean
      /** The commit at which the user saw the skill. If it has changed since, nothing is installed. */
      readonly shownAt?: string
    }
  /** What `adk skills export` printed. Without it, adk is asked. */
  | { readonly type: 'learned'; readonly text?: string }
  | { readonly type: 'uninstall'; readonly key: string }
  | { readonly type: 'take-over'; readonly name: string }
  /** Gives an entry `trust: review`. */
  | { readonly type: 'review'; readonly name: string }
  | { readonly type: 'select'; readonly name: string; readonly paths: readonly string[] }
  /** Imports `plugin` from the marketplace of the entry `name`. */
  | { readonly type: 'dependency'; readonly name: string; readonly plugin: string }
  /** Sets options of the entry's plugin. An empty value unsets one. */
  | { readonly type: 'configure'; readonly name: string; readonly values: OptionValues }
  | { readonly type: 'pin'; readonly name: string; readonly commit: string | null }
  | { readonly type: 'remove'; readonly name: string; readonly keepInConfig?: boolean }

export type ItemAction =
  | 'add'
  | 'update'
  | 'remove'
  | 'unchanged'
  /** The folder was there already with the right content, and is managed from now on. */
  | 'adopt'
  /** It has local changes, and upstream has nothing new for it. */
  | 'skip'
  /** Local changes and upstream's are combined. */
  | 'merge'
  /** They cannot be combined without a decision, so the folder stays as it is. */
  | 'conflict'
  /** A folder that Satchel did not install is in the way. It is replaced only on request. */
  | 'replace'
  /** New content that waits for review. What is installed stays meanwhile. */
  | 'hold'
  /** This very version was rejected or revoked. */
  | 'refuse'
  /** Hermes' curator has put it away, and no copy is put in its place. */
  | 'archived'
  | 'fail'

export interface ItemPlan {
  readonly action: ItemAction
  readonly kind: ItemKind
  /** The name that Hermes lists. */
  readonly name: string
  /** Its folder under `skills/`. */
  readonly key: string
  /** The link or folder by which Hermes has this skill already, and which the item takes over. */
  readonly adopts?: string
  /** Renames, adaptations and warnings, a sentence each. */
  readonly notes: readonly string[]
  readonly files: readonly FileDifference[]
  /** Set for new content. */
  readonly verdict?: Verdict
  /** Set for what is held back. An approval has to name it. */
  readonly digest?: string
  /** As it will be once it is applied and allowed. Set in an entry that has news. */
  readonly compatibility?: Compatibility
  readonly problem?: Problem
}

export interface FileDifference {
  readonly path: string
  readonly change: 'added' | 'changed' | 'deleted' | 'mode'
}

/** Something that happens only if the user agrees. */
export interface Question {
  readonly id: string
  readonly kind: 'mass-removal' | 'nothing-found' | 'unmanaged' | 'lock'
  readonly message: string
  /** The one item that it is about. Without a key, the whole entry waits for the answer. */
  readonly key?: string
  /** For a folder in the way: accept this id instead, to keep it as an edited copy of the item. */
  readonly alternative?: string
  /** Of the lock that a yes approves. */
  readonly digest?: string
}

export function isAnswered(
  { id, alternative = id }: Question,
  accepted: readonly string[],
): boolean {
  return accepted.includes(id) || accepted.includes(alternative)
}

export interface EntryPlan {
  readonly name: string
  readonly commit: string | null
  readonly previousCommit: string | null
  readonly items: readonly ItemPlan[]
  /** Its hooks and servers, where there is news of them. */
  readonly extensions: readonly ExtensionPlan[]
  readonly notes: readonly string[]
  /** An estimate of what its new items add to every turn of Hermes, if their mode is Always. */
  readonly addedTokens?: number
  /** The mode that they get. */
  readonly mode?: LoadMode
  /** As it will be once the plan is applied and its items are allowed. Set if it has news. */
  readonly compatibility?: Compatibility
  readonly leftOut: readonly LeftOut[]
  readonly questions: readonly Question[]
  /** Its items whose names Hermes has come to use, if there are any. */
  readonly takenNames?: readonly (TakenName & { readonly isKept: boolean })[]
  /** Failures of the entry, or of one of its plugins. */
  readonly problems: readonly Problem[]
}

export interface Plan {
  readonly home: string
  readonly title: string
  readonly entries: readonly EntryPlan[]
  readonly editsConfig: boolean
  /** It installs a lock, and nothing of it goes ahead while a question is open. */
  readonly isFrozen?: boolean
  readonly warnings: readonly string[]
  /** Whoever names a skill that it renames or removes. */
  readonly users?: readonly NameUser[]
  /** What it adds to Hermes' config beside its entries. */
  readonly settings?: PlannedSettings
  /** What a backup brings beside its entries. */
  readonly backup?: BackupPlan
}

export interface PlannedSettings {
  /** `target` is the command or URL, without its secrets. */
  readonly servers: readonly { readonly name: string; readonly target: string }[]
  /** The folders whose skills Hermes is to read while it works in them. */
  readonly projects: readonly string[]
  readonly notes: readonly string[]
}

export interface Outcome {
  /** The history entry, or null if nothing changed. */
  readonly operation: number | null
  /** Questions that got no yes. */
  readonly held: readonly Question[]
  readonly missed: readonly Missed[]
  /** What else the user should know, such as where files were set aside. */
  readonly notices?: readonly string[]
}

/** A skill or file that could not be replaced, or that someone wrote to meanwhile. */
export interface Missed {
  readonly key: string
  readonly problem: Problem
  /** The change to it was made all the same. */
  readonly wasChanged?: true
}

export type Committed = Pick<Outcome, 'operation' | 'missed' | 'notices'>

/** The problem of each skill that was left as it was, by its folder. */
export function failuresOf({ missed }: Pick<Outcome, 'missed'>): Map<string, Problem> {
  return new Map(
    missed.filter(({ wasChanged }) => !wasChanged).map(({ key, problem }) => [key, problem]),
  )
}

const QUIET_ACTIONS: ReadonlySet<ItemAction> = new Set([
  'unchanged',
  'adopt',
  'skip',
  'conflict',
  'hold',
  'refuse',
  'archived',
  'fail',
])

/** Whether the item's folder would be written or removed. */
export function changesFiles(item: ItemPlan): boolean {
  const isMoved = (item.adopts ?? item.key) !== item.key
  return !QUIET_ACTIONS.has(item.action) || (isMoved && ['adopt', 'conflict'].includes(item.action))
}

/** Whether applying it changes files, or gives the user something to decide. */
export function isNews(item: ItemPlan): boolean {
  return changesFiles(item) || item.action === 'conflict' || item.action === 'hold'
}

export function hasNews({ items, extensions, takenNames }: EntryPlan): boolean {
  return takenNames !== undefined || extensions.length > 0 || items.some(isNews)
}
