// One file with a home's whole set-up, and what opening it elsewhere does.
import type { Verdict } from './scan.ts'
import type { LeftOut } from './sources.ts'
import { count } from './words.ts'

export const BACKUP_ENDING = '.satchel'

export const BACKUP_KINDS = {
  plugin: 'plugin',
  skill: 'own skill',
  edit: 'edited skill',
  mode: 'load mode',
  set: 'set',
  check: 'check',
  bundle: 'saved bundle',
  server: 'MCP server',
  lock: 'lock file',
} as const

export type BackupKind = keyof typeof BACKUP_KINDS

export interface BackupRequest {
  readonly type: 'backup'
  /** A backup, or the folder of another home. */
  readonly from: string
  /** The user's word that they made it. No file can say so of itself. */
  readonly isMine: boolean
}

export interface NeededSecret {
  /** Of Hermes' `.env`. */
  readonly variable: string
  /** Such as "the MCP server github". */
  readonly neededBy: string
}

export interface BackupSummary {
  readonly createdAt: string
  /** The home that it was made of, by its own account. */
  readonly madeOf: string
  readonly contents: Readonly<Record<BackupKind, readonly string[]>>
  readonly secrets: readonly NeededSecret[]
  readonly leftOut: readonly LeftOut[]
}

export interface SavedBackup extends BackupSummary {
  readonly bytes: number
  /** Texts in it that hold one of the home's secrets. */
  readonly warnings: readonly string[]
}

export const BROUGHT_WORDS = {
  add: 'Add',
  merge: 'Merge',
  conflict: 'Conflict',
  hold: 'To review',
  refuse: 'Turned down',
  /** The home has something else by that name, and that stays. */
  keep: 'Keep yours',
  skip: 'Not brought',
  same: 'Already here',
} as const

/** What becomes of one thing in a backup. The plugins that it installs are the plan's entries. */
export interface Brought {
  readonly kind: BackupKind
  readonly name: string
  readonly action: keyof typeof BROUGHT_WORDS
  readonly notes: readonly string[]
  /** Set for what waits in Review. */
  readonly held?: { readonly key: string; readonly digest: string; readonly verdict: Verdict }
}

export interface BackupPlan {
  readonly isMine: boolean
  readonly brought: readonly Brought[]
  /** Those that this home does not have yet. */
  readonly secrets: readonly NeededSecret[]
  readonly leftOut: readonly LeftOut[]
}

export function changesHome({ action }: Brought): boolean {
  return action === 'add' || action === 'merge' || action === 'conflict'
}

/** Each kind that it has, with a `tally` such as "2 plugins". */
export function kindsIn({
  contents,
}: Pick<BackupSummary, 'contents'>): { tally: string; names: readonly string[] }[] {
  const byKind: Readonly<Record<string, readonly string[]>> = contents
  return Object.entries(BACKUP_KINDS).flatMap(([kind, noun]) => {
    const names = byKind[kind] ?? []
    return names.length > 0 ? { tally: count(names.length, noun), names } : []
  })
}

export function backupFileName(date = new Date()): string {
  const day = [date.getFullYear(), date.getMonth() + 1, date.getDate()]
  return `hermes-${day.map((part) => String(part).padStart(2, '0')).join('-')}${BACKUP_ENDING}`
}
