import { count } from './words.ts'

export const SEVERITIES = ['error', 'warning', 'info'] as const

export type DoctorCode =
  | 'bad-config'
  | 'broken-frontmatter'
  | 'built-in-rules'
  | 'bundled-update'
  | 'compatibility'
  | 'container'
  | 'crlf-script'
  | 'dead-link'
  | 'does-not-load'
  | 'hidden-copy'
  | 'ignored-setting'
  | 'installed-twice'
  | 'link-stub'
  | 'list-as-text'
  | 'long-frontmatter'
  | 'misnamed-file'
  | 'misread-metadata'
  | 'missing-folder'
  | 'missing-program'
  | 'missing-skill'
  | 'missing-tool'
  | 'missing-variable'
  | 'name-clash'
  | 'name-taken'
  | 'name-too-long'
  | 'near-duplicate'
  | 'no-description'
  | 'no-slash-command'
  | 'not-utf8'
  | 'other-platform'
  | 'repeated-key'
  | 'stale-hook'
  | 'unfinished-change'
  | 'unreadable'
  | 'unusable-name'
  | 'wrong-platforms'

export interface Diagnosis {
  readonly code: DoctorCode
  /** With `error` Hermes will not load it, and with `warning` it will misread it or fail in it. */
  readonly severity: (typeof SEVERITIES)[number]
  /** The cause. */
  readonly message: string
  /** What Satchel would do about it, if it can do anything. */
  readonly fix: string | null
  /** What the user can do instead. */
  readonly advice?: string
}

export interface DoctorFinding extends Diagnosis {
  readonly id: string
  /** The folder or file that it is about. */
  readonly path: string
  readonly name: string
  readonly isSkill: boolean
  /** Its fix takes no decision, and so is part of "fix all". */
  readonly isSafe: boolean
  /** A second way out, with an id of its own. */
  readonly alternative?: { readonly id: string; readonly fix: string }
  /** What else its fix could break. */
  readonly risk?: string
  /** The folders of further skills that it is about. */
  readonly others?: readonly string[]
  /** Its own words for the failure, once it was asked to load every skill. */
  readonly hermesSays?: string
}

/** How many skills the real Hermes loaded, and how many it failed on. */
export interface TrialCounts {
  readonly loaded: number
  readonly failed: number
}

export function describeTrial({ loaded, failed }: TrialCounts): string {
  return `Hermes loaded ${count(loaded, 'skill')}, and failed on ${failed || 'none'}.`
}

/** Fewer of a kind are easier to read one by one. */
const LEAST_IN_A_GROUP = 4

export type FindingGroup = readonly [DoctorFinding, ...DoctorFinding[]]

/** Each plugin's reasons are a kind of their own. */
export function kindOf({ severity, code, name }: DoctorFinding): string {
  return `${severity} ${code} ${code === 'compatibility' ? name : ''}`
}

/** Puts many findings of one kind together, in the place of the first. */
export function groupFindings(findings: readonly DoctorFinding[]): FindingGroup[] {
  const kinds = Map.groupBy(findings, kindOf)
  return findings.flatMap((finding): FindingGroup[] => {
    const kind = kinds.get(kindOf(finding)) ?? []
    if (kind.length < LEAST_IN_A_GROUP) return [[finding]]
    return kind[0] === finding ? [[finding, ...kind.slice(1)]] : []
  })
}
