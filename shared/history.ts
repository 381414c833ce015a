import type { FileDifference } from './plan.ts'

export interface OperationSummary {
  readonly id: number
  readonly at: string
  readonly title: string
  /** `edit` is a change that someone else made; `found` is a skill as it was first seen. */
  readonly kind: 'operation' | 'edit' | 'found'
  /** Someone else made it after the first look at the home, and it was not an update by Hermes. */
  readonly isNews?: true
  /** The entry that this one undoes. */
  readonly undoes?: number
  readonly commits: readonly {
    readonly entry: string
    readonly from: string | null
    readonly to: string | null
  }[]
  readonly skillCount: number
}

/** A file in two versions, by the hashes of its contents. Null means that it does not exist. */
export interface FileVersions extends FileDifference {
  readonly before: string | null
  readonly after: string | null
}

export interface SkillVersions {
  readonly key: string
  readonly name: string
  /** What happened to it, in a word or two. */
  readonly summary: string
  readonly files: readonly FileVersions[]
  /** The sides of this change that the skill can be restored to. */
  readonly restorable: readonly VersionSide[]
}

export type VersionSide = 'before' | 'after'

export interface HistoryDetail extends OperationSummary {
  readonly skills: readonly SkillVersions[]
  /** What was decided in review, a line each. */
  readonly decisions: readonly string[]
  /** What failed, and what was set aside, a line each. */
  readonly notes: readonly string[]
  /** Files outside `skills/`, such as the list of sources. */
  readonly files: readonly FileVersions[]
}

export type ReversalRequest =
  /** Without an id, Satchel's last operation. */
  | { readonly type: 'undo'; readonly id?: number }
  | {
      readonly type: 'restore'
      readonly id: number
      readonly key: string
      readonly side: VersionSide
    }

/** What an undo or a restore would do. */
export interface Reversal {
  readonly title: string
  /** Later changes that would be replaced. With any, it needs the user's yes. */
  readonly inTheWay: readonly { readonly name: string; readonly files: readonly FileVersions[] }[]
  /** Where it does less than one would expect. */
  readonly notes: readonly string[]
  /** When Hermes sees it, where that is not on reloading the skills. */
  readonly whenSeen?: string
  /** Names this very plan in that yes. */
  readonly digest: string
}

export const RETENTION_DAYS = [30, 90, 365, null] as const

export interface Storage {
  readonly bytes: number
  readonly entries: number
  /** How long old versions from upstream are kept. Null means for ever. */
  readonly keepDays: number | null
  /** What is past that age, and stays only because it is the last copy of someone's work. */
  readonly onlyCopies: Amount
  /** What is past that age, and goes at the next pruning. */
  readonly expired: Amount
}

/** In bytes. */
export interface FreedCache {
  readonly freed: number
  /** What is left. */
  readonly bytes: number
}

export interface Amount {
  readonly files: number
  readonly bytes: number
}
