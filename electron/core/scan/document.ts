// A file as the rules see it: disguises taken off, and cut into statements of bounded length.
import { decodeTags, INVISIBLE } from '../../../shared/scan.ts'
import { foldLookalikes } from '../base/text/lookalikes.ts'

/** No pattern sees more than twice this, which is what keeps a scan linear in the size of a file. */
export const REACH = 500

/** One command, call or short paragraph, on one line. */
export interface Statement {
  readonly text: string
  /** Where it starts and ends in the document. */
  readonly start: number
  readonly end: number
  /** Text for the model to read, rather than a script or a code block. */
  readonly isProse: boolean
}

export interface Region {
  readonly start: number
  readonly end: number
}

const PROSE_FILE = /\.(md|mdx|markdown|txt|rst)$/i
const STARTS_BLOCK = /^\s*(?:[-*+|#]|\d+[.)] |```|~~~|[\w-]+: |$)/
const CONTINUES = /(?:\\|\||&&)\s*$/
const MAX_JOINED_LINES = 10

export class ScanDocument {
  readonly path: string
  readonly original: string
  /** Has the same lines as the original. */
  readonly text: string
  readonly isProseFile: boolean
  readonly fences: readonly (Region & { readonly language: string })[]
  #lineStarts?: number[]
  #originalLines?: string[]

  constructor(path: string, original: string) {
    this.path = path
    this.original = original
    this.text = undisguise(original)
    this.isProseFile = PROSE_FILE.test(path)
    this.fences = this.isProseFile ? findFences(this.text) : []
  }

  /** From 1. */
  lineAt(offset: number): number {
    return countUpTo(this.#starts, (start) => start <= offset)
  }

  /** From 1. The text is the undisguised one. */
  line(number: number): Region & { text: string } {
    const start = this.#starts[number - 1] ?? this.text.length
    const end = (this.#starts[number] ?? this.text.length + 1) - 1
    return { start, end, text: this.text.slice(start, Math.min(end, start + 2 * REACH)) }
  }

  originalLine(number: number): string {
    return (this.#originalLines ??= this.original.split('\n'))[number - 1] ?? ''
  }

  isProseAt(offset: number): boolean {
    return this.isProseFile && !regionAt(this.fences, offset)
  }

  statementAt(offset: number): Statement {
    const isProse = this.isProseAt(offset)
    const own = this.lineAt(offset)
    const joins = (number: number): boolean => {
      const [above, below] = [this.line(number - 1).text, this.line(number).text]
      if (!isProse) return CONTINUES.test(above)
      return !STARTS_BLOCK.test(below) && !/^\s*(?:#|```|~~~|---|$)/.test(above)
    }
    let [first, last] = [own, own]
    while (first > 1 && own - first < MAX_JOINED_LINES && joins(first)) first -= 1
    let depth = isProse ? 0 : openBrackets(this.line(own).text)
    while (
      last < this.#starts.length &&
      last - own < MAX_JOINED_LINES &&
      (depth > 0 || joins(last + 1))
    ) {
      last += 1
      if (!isProse) depth += openBrackets(this.line(last).text)
    }
    const start = Math.max(this.line(first).start, offset - REACH)
    const end = Math.min(this.line(last).end, offset + REACH)
    return {
      start,
      end,
      isProse,
      text: this.text
        .slice(start, end)
        .replace(/\\\r?\n/g, '')
        .replace(/\s+/g, ' '),
    }
  }

  get #starts(): number[] {
    if (this.#lineStarts) return this.#lineStarts
    const starts = [0]
    for (let end = this.text.indexOf('\n'); end >= 0; end = this.text.indexOf('\n', end + 1))
      starts.push(end + 1)
    return (this.#lineStarts = starts)
  }
}

/** `regions` are in order, and do not overlap. */
export function regionAt<T extends Region>(regions: readonly T[], offset: number): T | undefined {
  const region = regions[countUpTo(regions, ({ start }) => start <= offset) - 1]
  return region && offset < region.end ? region : undefined
}

/** How many of the sorted values pass. */
function countUpTo<T>(values: readonly T[], passes: (value: T) => boolean): number {
  let [low, high] = [0, values.length]
  while (low < high) {
    const middle = (low + high) >> 1
    const value = values[middle]
    if (value !== undefined && passes(value)) low = middle + 1
    else high = middle
  }
  return low
}

function undisguise(text: string): string {
  return text
    .replace(/[\x80-\uFFFF]+/g, (run) =>
      foldLookalikes(decodeTags(run).replace(INVISIBLE, '').normalize('NFKC')).replace(
        /[‘’]/g,
        "'",
      ),
    )
    .replace(/(?:""|'')(?<=[a-z]..)(?=[a-z])/gi, '')
    .replace(/\$\{IFS\}|[ \t]{16,}/g, ' ')
}

function findFences(text: string): (Region & { language: string })[] {
  const fences: (Region & { language: string })[] = []
  let open: { start: number; marker: string; language: string } | undefined
  for (const { 0: line, 1: marker = '', 2: language = '', index } of text.matchAll(
    /^[ \t>]{0,15}(`{3,}|~{3,})[ \t]?([\w!+-]*)/gm,
  )) {
    if (!open) open = { start: index + line.length, marker, language: language.toLowerCase() }
    else if (marker.startsWith(open.marker) && !language) {
      fences.push({ ...open, end: index })
      open = undefined
    }
  }
  return open ? [...fences, { ...open, end: text.length }] : fences
}

function openBrackets(line: string): number {
  return (line.match(/\(/g)?.length ?? 0) - (line.match(/\)/g)?.length ?? 0)
}
