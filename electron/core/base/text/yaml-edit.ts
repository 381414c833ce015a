// Changes a YAML text by splicing, so that every line which is not concerned keeps its bytes.
import { isDeepStrictEqual } from 'node:util'
import {
  isMap,
  isNode,
  isScalar,
  isSeq,
  parseDocument,
  type Node,
  type Pair,
  type YAMLMap,
  type YAMLSeq,
} from 'yaml'
import { lineEndOf } from './encoding.ts'
import { asFields, isFields, type Fields } from './json.ts'
import { blockLines, flowText } from './yaml-writing.ts'
import { parseMapping } from './yaml.ts'

type Splice = readonly [start: number, end: number, text: string]

const MAX_SPLICES = 20_000

/** Undefined if no edit gives exactly `wanted`, as when an anchor would carry it elsewhere too. */
export function editYaml(original: string, wanted: Fields): string | undefined {
  const [seen, first] = [new Set<string>(), parseMapping(original)]
  for (let text = original; !seen.has(text) && seen.size < MAX_SPLICES;) {
    seen.add(text)
    const current = parseMapping(text)
    if (!current || hasStrayed(first, current, wanted)) return undefined
    if (isDeepStrictEqual(current, wanted)) return text
    const splice = new Editor(text).next(current, wanted)
    if (!splice) return undefined
    text = text.slice(0, splice[0]) + splice[2] + text.slice(splice[1])
  }
  return undefined
}

/** Whether something has changed that was to stay. */
function hasStrayed(first: unknown, current: unknown, wanted: unknown): boolean {
  if (isDeepStrictEqual(first, wanted)) return !isDeepStrictEqual(current, wanted)
  return (
    isFields(first) &&
    isFields(wanted) &&
    Object.keys(wanted).some((key) => hasStrayed(first[key], asFields(current)[key], wanted[key]))
  )
}

/** Finds the next splice that brings a text closer to what is wanted. */
class Editor {
  readonly #text: string
  readonly #lineEnd: string
  readonly #step: number
  /** How far the dashes of a list stand in from its key. */
  readonly #listStep: number

  constructor(text: string) {
    this.#text = text
    this.#lineEnd = lineEndOf(text)
    this.#step = /^\w.*:[ \t]*\r?\n( +)\w/m.exec(text)?.[1]?.length ?? 2
    this.#listStep = /^( *)\w.*:[ \t]*\r?\n\1- /m.test(text) ? 0 : this.#step
  }

  next(current: Fields, wanted: Fields): Splice | undefined {
    const root = parseDocument(this.#text, { version: '1.1', uniqueKeys: false }).contents
    if (isMap(root)) return this.#inMap(root, current, wanted)
    const end = this.#text.search(/^\.\.\.\s*$/m)
    if (end >= 0) return [end, end, this.#block(wanted, 0) + this.#lineEnd]
    return this.#afterLine(this.#text.length, this.#block(wanted, 0))
  }

  #inMap(map: YAMLMap, current: Fields, wanted: Fields): Splice | undefined {
    // Arrivals first, so that a block is never empty on the way.
    const key = [...Object.keys(wanted), ...Object.keys(current)].find(
      (one) => !isDeepStrictEqual(current[one], wanted[one]),
    )
    if (key === undefined) return undefined
    const index = map.items.findLastIndex(
      (pair) => isScalar(pair.key) && String(pair.key.value) === key,
    )
    const pair = map.items[index]
    if (!Object.hasOwn(wanted, key)) return pair && this.#remove(map, index)
    if (!pair)
      return this.#rename(map, current, wanted, key) ?? this.#append(map, { [key]: wanted[key] })

    const [node, now, value] = [pair.value, current[key], wanted[key]]
    const isEmptied = typeof value === 'object' && Object.keys(value ?? {}).length === 0
    // What a merge key brings cannot be taken out line by line.
    const canDescend =
      isMap(node) &&
      isFields(value) &&
      (node.flow || !isEmptied) &&
      Object.keys(asFields(now)).every((one) => Object.hasOwn(value, one) || node.has(one))
    if (canDescend) return this.#inMap(node, asFields(now), value)
    const inList =
      isSeq(node) &&
      Array.isArray(now) &&
      Array.isArray(value) &&
      (node.flow || !isEmptied) &&
      this.#inList(node, now, value)
    return inList || this.#replace(map, pair, value)
  }

  /** One mapping that goes and one that comes are taken for the same, which keeps its comments. */
  #rename(map: YAMLMap, current: Fields, wanted: Fields, key: string): Splice | undefined {
    const [gone, ...others] = Object.keys(current).filter((one) => !Object.hasOwn(wanted, one))
    const old = map.items.findLast((pair) => isScalar(pair.key) && String(pair.key.value) === gone)
    const isRename =
      old &&
      others.length === 0 &&
      isMap(old.value) &&
      isFields(wanted[key]) &&
      Object.keys(wanted).length === Object.keys(current).length
    return isRename ? [startOf(old.key), endOf(old.key), flowText(key)] : undefined
  }

  #inList(
    list: YAMLSeq,
    current: readonly unknown[],
    wanted: readonly unknown[],
  ): Splice | undefined {
    const index = current.findIndex((item, at) => !isDeepStrictEqual(item, wanted[at]))
    if (index < 0) return this.#append(list, wanted.slice(current.length))
    if (current.length === 1) return undefined
    // Parsing again after each of thousands of lines would take minutes, so all that go, go at once.
    const staying = new Set(wanted)
    const leaving = current.flatMap((item, at) =>
      typeof item === 'string' && !staying.has(item) ? [at] : [],
    )
    if (list.flow || leaving.length < 2 || leaving.length === current.length)
      return this.#remove(list, index)
    const cuts = leaving.map((at) => this.#remove(list, at))
    const kept = cuts.slice(1).map(([start], at) => this.#text.slice(cuts[at]?.[1], start))
    return [cuts[0]?.[0] ?? 0, cuts.at(-1)?.[1] ?? 0, kept.join('')]
  }

  #append(holder: YAMLMap | YAMLSeq, addition: object): Splice {
    const last = holder.items.at(-1)
    const [start = 0] = holder.range ?? []
    if (!holder.flow)
      return this.#afterLine(endOf(last), this.#block(addition, this.#column(start)))
    const at = last === undefined ? start + 1 : endOf(last)
    return [at, at, `${last === undefined ? '' : ', '}${flowText(addition).slice(1, -1)}`]
  }

  #remove(holder: YAMLMap | YAMLSeq, index: number): Splice {
    const [before, item, after] = [-1, 0, 1].map((step) => holder.items[index + step])
    if (holder.flow) {
      if (before !== undefined) return [endOf(before), endOf(item), '']
      const comma = /^\s*,/.exec(this.#text.slice(endOf(item)))?.[0].length ?? 0
      return [startOf(item), after === undefined ? endOf(item) + comma : startOf(after), '']
    }
    const first = isSeq(holder) ? this.#text.lastIndexOf('-', startOf(item) - 1) : startOf(item)
    const [start, end] = [first - this.#column(first), this.#endOfLine(endOf(item))]
    // A last line without an end takes the end of the one before along.
    const isOpen = end === this.#text.length && !this.#text.endsWith('\n')
    return [isOpen ? Math.max(0, start - this.#lineEnd.length) : start, end, '']
  }

  #replace(map: YAMLMap, pair: Pair, value: unknown): Splice {
    const colon = this.#text.indexOf(':', endOf(pair.key)) + 1
    const end = Math.max(colon, endOf(pair))
    const wasFlow = (isMap(pair.value) || isSeq(pair.value)) && pair.value.flow
    const isBlock =
      !map.flow && !wasFlow && typeof value === 'object' && Object.keys(value ?? {}).length > 0
    const tail = this.#text.slice(end, this.#endOfLine(end))
    if (!isBlock)
      return [
        colon,
        this.#text[end - 1] === '\n' ? end - this.#lineEnd.length : end,
        ` ${flowText(value)}`,
      ]
    const lines = this.#block(
      value,
      this.#column(startOf(pair)) + (Array.isArray(value) ? this.#listStep : this.#step),
    )
    const endsLine = tail.endsWith('\n') || this.#text[end - 1] === '\n'
    return [
      colon,
      end + tail.length,
      tail.trimEnd() + this.#lineEnd + lines + (endsLine ? this.#lineEnd : ''),
    ]
  }

  #block(value: unknown, column: number): string {
    return blockLines(value, this.#step, this.#listStep)
      .map((line) => ' '.repeat(column) + line)
      .join(this.#lineEnd)
  }

  #afterLine(offset: number, lines: string): Splice {
    const at = this.#endOfLine(offset)
    const isOpen = at > 0 && this.#text[at - 1] !== '\n'
    return [at, at, isOpen ? this.#lineEnd + lines : lines + this.#lineEnd]
  }

  /** Just past the line break of the line in which the text before `offset` ends. */
  #endOfLine(offset: number): number {
    const end = this.#text.indexOf('\n', Math.max(0, offset - 1))
    return end < 0 ? this.#text.length : end + 1
  }

  #column(offset: number): number {
    return offset - (offset > 0 ? this.#text.lastIndexOf('\n', offset - 1) + 1 : 0)
  }
}

function partsOf(item: unknown): Node[] {
  return (isNode(item) ? [item] : [asFields(item).key, asFields(item).value]).filter((part) =>
    isNode(part),
  )
}

function startOf(item: unknown): number {
  return partsOf(item)[0]?.range?.[0] ?? 0
}

/** Where its last value ends, before any comment. */
function endOf(item: unknown): number {
  const [first, second] = partsOf(item)
  const node = second ?? first
  if ((isMap(node) || isSeq(node)) && !node.flow) return endOf(node.items.at(-1))
  const [start = 0, end = 0] = node?.range ?? []
  // An empty value lies wherever the parser stopped, which may be after a comment.
  return second && start === end ? endOf(first) + 1 : end
}
