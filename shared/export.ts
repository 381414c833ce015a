import type { Problem } from './problem.ts'

export interface ExportedSkill {
  readonly name: string
  /** Its name in Hermes. */
  readonly original: string
  readonly adaptations: readonly string[]
}

export interface ExportReport {
  /** Where the skills' folders go. */
  readonly folder: string
  readonly skills: readonly ExportedSkill[]
  readonly leftOut: readonly { readonly name: string; readonly problem: Problem }[]
  /** Folders and files with other content, which only `replace` overwrites. */
  readonly inTheWay: readonly string[]
  readonly notes: readonly string[]
}
