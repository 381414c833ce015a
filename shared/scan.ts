/** From best to worst. None of them means "safe". */
export const VERDICTS = ['clear', 'review', 'dangerous'] as const
export type Verdict = (typeof VERDICTS)[number]
export type Severity = Exclude<Verdict, 'clear'>

export const CAPABILITY_LABELS = {
  program: 'Runs',
  host: 'Contacts',
  credential: 'Reads credentials',
  write: 'Writes outside the project',
  package: 'Installs',
  variable: 'Reads variables',
  script: 'Ships scripts',
  binary: 'Ships binaries',
  tool: 'Asks for tools',
  delegation: 'Delegates with',
  link: 'Links to',
} as const

/** A plain fact about what a skill would do, and where it first says so. */
export interface Capability {
  readonly kind: keyof typeof CAPABILITY_LABELS
  readonly value: string
  readonly file: string
  readonly line: number
}

/** A reason for suspicion. */
export interface Finding {
  /** Stays the same while the line does, wherever in its file it moves. */
  readonly id: string
  readonly rule: string
  readonly severity: Severity
  readonly file: string
  readonly line: number
  readonly reason: string
  /** The line, or the part of a long one that matters. */
  readonly excerpt: string
  /** Its file is one that the rest of the skill does not name. It counts like any other. */
  readonly part?: keyof typeof PART_WORDS
}

export const PART_WORDS = { tests: 'In its tests', changelog: 'In its changelog' } as const

export interface ScanReport {
  readonly verdict: Verdict
  readonly capabilities: readonly Capability[]
  readonly findings: readonly Finding[]
}

export const VERDICT_WORDS: Record<Verdict, string> = {
  clear: 'No findings',
  review: 'Needs a look',
  dangerous: 'Dangerous',
}

export function verdictOf(findings: readonly Pick<Finding, 'severity'>[]): Verdict {
  if (findings.some(({ severity }) => severity === 'dangerous')) return 'dangerous'
  return findings.length > 0 ? 'review' : 'clear'
}

/** Characters that take no room on screen, or reorder what is around them. */
export const INVISIBLE = /[\p{Default_Ignorable_Code_Point}\p{Cf}]|[^\P{Cc}\t\n\r]/gu

const TAGS = /[\u{E0020}-\u{E007E}]+/gu

/** Unicode's tag characters mirror ASCII: no person sees them, and a model reads them. */
export function decodeTags(text: string, wrap = (hidden: string): string => hidden): string {
  return text.replace(TAGS, (tags) =>
    wrap(
      Array.from(tags, (tag) => String.fromCodePoint((tag.codePointAt(0) ?? 0) - 0xe_00_00)).join(
        '',
      ),
    ),
  )
}

/** Spells out whatever a reader would miss. Line numbers stay as they are. */
export function revealHidden(text: string): string {
  return decodeTags(text, (hidden) => `⟦hidden: ${hidden}⟧`)
    .replace(INVISIBLE, (character, offset: number, whole: string) => {
      const isEmoji = /^\p{Emoji}\uFE0F$/u.test(
        Array.from(whole.slice(Math.max(0, offset - 2), offset + 1))
          .slice(-2)
          .join(''),
      )
      return isEmoji
        ? character
        : `⟦U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')}⟧`
    })
    .replace(/[^\S\r\n]{120,}/g, (spaces) => `⟦${spaces.length} spaces⟧`)
}

/**
 * They show, sort and arrange files and text. None of them reaches the network, deletes, or is
 * meant to start other programs, which is why `find`, `xargs`, `env`, `awk` and `sed` are missing.
 */
const TRIVIAL_PROGRAMS = new Set(
  `basename bc cat clear cmp column comm cut date df diff dirname du echo expr file fmt fold getopts grep egrep fgrep
  head hostname id jq less ls md5sum mkdir mktemp more nl nproc paste popd printf pushd pwd readlink realpath rev rg
  seq sha1sum sha256sum shasum shopt sleep sort stat tac tail touch tput tr tree type uname uniq wc which whoami`.split(
    /\s+/,
  ),
)

/** Every program is, but for a few that are known to be trivial. A path may lead to anything. */
export function isProgramOfConsequence(name: string): boolean {
  return !TRIVIAL_PROGRAMS.has(name)
}

/** Of consequence, these delete, act as another user, or reach other computers. */
export function isForemostProgram(name: string): boolean {
  return /^(?:sudo|su|rm|dd|shred|chmod|chown|kill|crontab|curl|wget|nc|ssh|scp|rsync|gh|docker|kubectl|terraform|aws|gcloud|az)$/.test(
    name,
  )
}

/** This computer, or a name that is reserved for examples. */
const MINOR_HOST = /^(?:localhost|127(?:\.\d+){3}|0\.0\.0\.0)$|\.example(?:\.(?:com|org|net))?$/

/** What matters most comes first within its kind. Otherwise the order stays. */
export function byWeight(capabilities: readonly Capability[]): Capability[] {
  const rank = ({ kind, value }: Capability): number => {
    if (kind === 'host') return MINOR_HOST.test(value) ? 2 : 1
    if (kind !== 'program') return 1
    if (isForemostProgram(value)) return 0
    return isProgramOfConsequence(value) ? 1 : 2
  }
  return capabilities.toSorted((a, b) => rank(a) - rank(b))
}
