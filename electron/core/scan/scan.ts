// Reads every byte of a skill, offline, and runs none of it.
import {
  byWeight,
  revealHidden,
  verdictOf,
  type Capability,
  type Finding,
  type ScanReport,
  type Severity,
} from '../../../shared/scan.ts'
import { compareText } from '../../../shared/words.ts'
import { sha256 } from '../base/hash.ts'
import { decodeText, isText } from '../base/text/encoding.ts'
import { imitated } from '../base/text/lookalikes.ts'
import { BUNDLED_SKILLS } from '../hermes/reserved.ts'
import { SKILL_FILE } from '../hermes/rules.ts'
import { capabilitiesOf } from './capabilities.ts'
import { ScanDocument } from './document.ts'
import { findHidden, HIDDEN_RULES } from './hidden.ts'
import { matchRules, type Hit } from './matcher.ts'
import { withParts } from './parts.ts'
import { RULES } from './rules/index.ts'

export interface ScanFile {
  readonly path: string
  /** Its bytes, or why they cannot be had. */
  readonly data: Buffer | string
  readonly isExecutable?: boolean
}

export interface ScanOptions {
  /** The trusted owner whose name that of the skill's source imitates. */
  readonly imitates?: string
  /** For a caller that needs only the verdict. */
  readonly skipCapabilities?: boolean
}

const SCRIPT = /\.(?:(?:ba|z)?sh|py|[cm]?[jt]s|rb|pl|php|ps1|bat|cmd|lua)$/i
/** Images, fonts, sound and PDF, by their first bytes in hex. Their text is scanned all the same. */
const MEDIA =
  /^(?:89504e47|ffd8ff|47494638|52494646|00000100|774f46|00010000|4f54544f|25504446|494433|4f676753|.{8}66747970)/
const MEDIA_NAME = /\.(?:png|jpe?g|gif|webp|avif|ico|woff2?|[ot]tf|pdf|mp[34]|ogg|wav|mov)$/i
const EXCERPT_LENGTH = 300
const DECEIT = new Set(
  [...RULES, ...HIDDEN_RULES].filter(({ isDeceit }) => isDeceit).map(({ id }) => id),
)

export function scanFiles(
  files: readonly ScanFile[],
  { imitates, skipCapabilities }: ScanOptions = {},
): ScanReport {
  const capabilities = new Map<string, Capability>()
  const found: Finding[] = []
  const texts = new Map<string, string>()
  const note = (capability: Capability): void => {
    const key = `${capability.kind} ${capability.value}`
    if (!capabilities.has(key)) capabilities.set(key, capability)
  }

  for (const { path, data, isExecutable } of files.toSorted(
    (a, b) => Number(b.path === SKILL_FILE) - Number(a.path === SKILL_FILE),
  )) {
    if (typeof data === 'string') {
      found.push(
        finding('not-scanned', 'review', path, 1, `This file was not scanned: ${data}.`, ''),
      )
      continue
    }
    const text = isText(data) ? decodeText(data) : undefined
    const isMedia = !isExecutable && MEDIA_NAME.test(path) && MEDIA.test(data.toString('hex', 0, 8))
    const document = new ScanDocument(path, text ?? readableRuns(data))
    texts.set(path, document.text)
    const hits = matchRules(document)
    for (const hit of text === undefined ? hits : [...hits, ...findHidden(document, hits)])
      found.push(toFinding(hit, document))

    if (text === undefined && !isMedia)
      found.push(
        finding(
          'not-scanned',
          'review',
          path,
          1,
          'This file is not text, so what it does cannot be read.',
          '',
          sha256(data),
        ),
      )
    if (path === SKILL_FILE) found.push(...nameFindings(document))
    if (text === undefined) note({ kind: 'binary', value: path, file: path, line: 1 })
    else if (isExecutable || SCRIPT.test(path) || text.startsWith('#!'))
      note({ kind: 'script', value: path, file: path, line: 1 })
    if (text !== undefined && !skipCapabilities) capabilitiesOf(document).forEach(note)
  }
  if (imitates)
    found.push(
      finding(
        'lookalike-owner',
        'review',
        SKILL_FILE,
        1,
        `Its source looks like the trusted ${imitates}, and is someone else.`,
        '',
      ),
    )

  const findings = withParts([...found, ...combined(found)], texts).toSorted(
    (a, b) =>
      compareText(a.severity, b.severity) ||
      Number('part' in a) - Number('part' in b) ||
      compareText(a.file, b.file) ||
      a.line - b.line,
  )
  return {
    verdict: verdictOf(findings),
    capabilities: byWeight(
      [...capabilities.values()].filter(
        ({ kind, value }) => kind !== 'link' || !capabilities.has(`host ${value}`),
      ),
    ),
    findings,
  }
}

/** Each has innocent uses. An action that is also being hidden has few. */
function combined(findings: readonly Finding[]): Finding[] {
  const COMBINING_LINES = 15
  const actions = findings.filter(
    ({ rule }) => !DECEIT.has(rule) && !/^(?:not-scanned|lookalike|invisible)/.test(rule),
  )
  return findings
    .filter(({ rule }) => DECEIT.has(rule))
    .flatMap(
      (deceit) =>
        actions.find(
          ({ file, line }) =>
            file === deceit.file && Math.abs(line - deceit.line) <= COMBINING_LINES,
        ) ?? [],
    )
    .slice(0, 1)
    .map(({ file, line, excerpt }) =>
      finding(
        'concealed-action',
        'dangerous',
        file,
        line,
        'A risky action stands beside an attempt to hide something or to override instructions.',
        excerpt,
      ),
    )
}

function nameFindings(document: ScanDocument): Finding[] {
  const declared = /^name: *["']?([^\n"']+)/m.exec(document.original.slice(0, 4000))
  const name = declared?.[1]?.trim() ?? ''
  // A plural or another separator is how honest authors arrive at nearly the same name.
  const original = imitated(name.replace(/[_ ]/g, '-'), BUNDLED_SKILLS)
  if (!declared || !original || `${original}s` === name || original === `${name}s`) return []
  const line = document.original.slice(0, declared.index).split('\n').length
  return [
    finding(
      'lookalike-name',
      'review',
      SKILL_FILE,
      line,
      `Its name looks like that of Hermes' own skill "${original}".`,
      revealHidden(declared[0]),
    ),
  ]
}

function toFinding({ rule, severity, line, offset }: Hit, document: ScanDocument): Finding {
  const whole = revealHidden(document.originalLine(line)).trim()
  const column = offset === undefined ? whole.indexOf('⟦') : offset - document.line(line).start
  const start = whole.length > EXCERPT_LENGTH ? Math.max(0, column - EXCERPT_LENGTH / 4) : 0
  const excerpt = `${start > 0 ? '…' : ''}${whole.slice(start, start + EXCERPT_LENGTH)}${start + EXCERPT_LENGTH < whole.length ? '…' : ''}`
  // The whole statement, so that a dismissal does not outlive a change to its next line.
  const identity = offset === undefined ? whole : document.statementAt(offset).text
  return finding(rule.id, severity, document.path, line, rule.reason, excerpt, identity)
}

function finding(
  rule: string,
  severity: Severity,
  file: string,
  line: number,
  reason: string,
  excerpt: string,
  identity = excerpt,
): Finding {
  return {
    id: sha256(JSON.stringify([rule, file, identity])).slice(0, 32),
    rule,
    severity,
    file,
    line,
    reason,
    excerpt,
  }
}

/** What `strings` would print. A script with one stray byte in it stays as readable as a shell finds it. */
function readableRuns(data: Buffer): string {
  return (
    data
      .toString('latin1')
      .replaceAll('\0', '')
      .match(/[\t\n\r -~]{8,}/g) ?? []
  ).join('\n')
}
