import { diffLines, type Hunk } from '../../../shared/line-diff.ts'
import { isUtf8Text } from '../base/text/encoding.ts'
import type { TreeFile } from '../base/tree.ts'

const CONTEXT = 3
/** What git quotes, and what else would break a line or reorder it. */
const UNUSUAL = /["\\\p{Cc}\u2028-\u202E\u2066-\u2069]/gu
const SHORT_ESCAPES: Readonly<Record<string, string>> = {
  '\u0007': 'a',
  '\b': 'b',
  '\t': 't',
  '\n': 'n',
  '\v': 'v',
  '\f': 'f',
  '\r': 'r',
  '"': '"',
  '\\': '\\',
}

export interface DiffSide {
  readonly data: Buffer
  readonly mode?: TreeFile['mode']
}

/** In git's format, so that `git apply` takes it. A side that is undefined does not exist. */
export function unifiedDiff(path: string, before?: DiffSide, after?: DiffSide): string {
  const [a, b] = [quotedPath(`a/${path}`), quotedPath(`b/${path}`)]
  const header = [`diff --git ${a} ${b}`, ...modeLines(before, after)]
  const [old, latest] = [before?.data ?? Buffer.alloc(0), after?.data ?? Buffer.alloc(0)]
  const [from, to] = [before ? a : '/dev/null', after ? b : '/dev/null']
  if (old.equals(latest)) return header.length > 1 ? `${header.join('\n')}\n` : ''
  if (!isUtf8Text(old) || !isUtf8Text(latest))
    return [...header, `Binary files ${from} and ${to} differ\n`].join('\n')
  return [...header, `--- ${from}`, `+++ ${to}`, hunksOf(linesOf(old), linesOf(latest))].join('\n')
}

function modeLines(before?: DiffSide, after?: DiffSide): string[] {
  const [old, latest] = [before, after].map((side) => {
    const mode = side?.mode ?? 0
    return mode === 'link' ? '120000' : mode & 0o100 ? '100755' : '100644'
  })
  if (!before || !after)
    return before ? [`deleted file mode ${old}`] : after ? [`new file mode ${latest}`] : []
  return old === latest ? [] : [`old mode ${old}`, `new mode ${latest}`]
}

/** On one line, with the escapes of C, which are the only ones that git reads. */
export function quotedPath(path: string): string {
  const escaped = path.replace(UNUSUAL, (character) => {
    const octal = [...Buffer.from(character)].map((byte) => byte.toString(8).padStart(3, '0'))
    return `\\${SHORT_ESCAPES[character] ?? octal.join('\\')}`
  })
  return escaped === path ? path : `"${escaped}"`
}

/** With their line ends, so that a missing final one is a difference. */
function linesOf(data: Buffer): string[] {
  return data.toString().match(/[^\n]*\n|[^\n]+/g) ?? []
}

function hunksOf(a: readonly string[], b: readonly string[]): string {
  const groups: Hunk[][] = []
  for (const hunk of diffLines(a, b)) {
    const last = groups.at(-1)
    if (last && hunk.aStart - (last.at(-1)?.aEnd ?? 0) <= 2 * CONTEXT) last.push(hunk)
    else groups.push([hunk])
  }
  return groups.map((group) => formatGroup(a, b, group)).join('')
}

function formatGroup(a: readonly string[], b: readonly string[], group: readonly Hunk[]): string {
  const [first, last] = [group[0], group.at(-1)]
  if (!first || !last) return ''
  const [lead, trail] = [Math.min(CONTEXT, first.aStart), Math.min(CONTEXT, a.length - last.aEnd)]
  const range = (start: number, end: number): string => {
    const length = end + trail - (start - lead)
    return `${start - lead + Math.min(1, length)},${length}`
  }
  const marked = (mark: string, lines: readonly string[]): string =>
    lines
      .map(
        (line) => mark + (line.endsWith('\n') ? line : `${line}\n\\ No newline at end of file\n`),
      )
      .join('')
  const body = group.map(
    (hunk, index) =>
      marked(' ', a.slice(group[index - 1]?.aEnd ?? hunk.aStart - lead, hunk.aStart)) +
      marked('-', a.slice(hunk.aStart, hunk.aEnd)) +
      marked('+', b.slice(hunk.bStart, hunk.bEnd)),
  )
  const heading = `@@ -${range(first.aStart, last.aEnd)} +${range(first.bStart, last.bEnd)} @@\n`
  return heading + body.join('') + marked(' ', a.slice(last.aEnd, last.aEnd + trail))
}
