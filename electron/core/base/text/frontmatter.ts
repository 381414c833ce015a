import { LIMITS, overLimit } from '../limits.ts'
import { lineEndOf } from './encoding.ts'
import type { Fields } from './json.ts'
import { flowText } from './yaml-writing.ts'
import { parseMapping, yamlText } from './yaml.ts'

/** One top-level key with all its lines. Text before the first key has the key ''. */
export interface Block {
  readonly key: string
  readonly text: string
}

export interface MarkdownDocument {
  readonly fields: Fields
  /** Valid YAML, repaired where the original was not. Lines end with `\n`. */
  readonly blocks: readonly Block[]
  /** Everything after the closing fence, untouched. */
  readonly body: string
  readonly lineEnd: string
  /** Hermes would not read the frontmatter as its author meant it. */
  readonly repaired: boolean
}

const OPENING_FENCE = /^\s*---[ \t]*\r?\n/
const CLOSING_FENCE = /^---[ \t]*(?:\r?\n|$(?![^]))/m
const KEY_LINE = /^["']?([A-Za-z_][\w.-]*)["']?[ \t]*:(?=\s|$)/

/** Reads frontmatter as leniently as Claude Code does: a broken value costs no other value. */
export function parseMarkdown(text: string): MarkdownDocument {
  const lineEnd = lineEndOf(text)
  const plain = { fields: {}, blocks: [], body: text, lineEnd, repaired: false }
  const opening = OPENING_FENCE.exec(text)?.[0]
  const rest = text.slice(opening?.length)
  const closing = opening ? CLOSING_FENCE.exec(rest) : null
  if (!closing) return plain
  if (closing.index > LIMITS.frontmatterLength) {
    throw overLimit(`Its frontmatter is longer than ${LIMITS.frontmatterLength} characters.`)
  }

  const yaml = rest.slice(0, closing.index).replaceAll('\r\n', '\n')
  const body = rest.slice(closing.index + closing[0].length)
  const fields = parseMapping(yaml)
  if (fields) {
    const fencesAreSound = text.startsWith('---') && closing[0].endsWith('\n')
    return { fields, blocks: splitBlocks(yaml, fields), body, lineEnd, repaired: !fencesAreSound }
  }

  const blocks = joinExamples(splitBlocks(yaml)).filter(({ key }) => key !== '')
  if (blocks.length === 0) return plain
  const repairs = blocks.map(repairBlock)
  return {
    fields: Object.fromEntries(repairs.map(({ block, value }) => [block.key, value])),
    blocks: repairs.map(({ block }) => block),
    body,
    lineEnd,
    repaired: true,
  }
}

export function renderMarkdown({
  blocks,
  body,
  lineEnd,
}: Pick<MarkdownDocument, 'blocks' | 'body' | 'lineEnd'>): string {
  const yaml = blocks.map(({ text }) => text).join('')
  return `---\n${yaml}---\n`.replaceAll('\n', lineEnd) + body
}

/** Sets one key to a string, and leaves the lines of every other key as they are. */
export function withField(
  document: MarkdownDocument,
  key: string,
  value: string,
): MarkdownDocument {
  const block = textBlock(key, value)
  const blocks = canEditByKey(document) ? document.blocks : blocksOf(document.fields)
  const position = key === 'name' ? 0 : blocks.findIndex((other) => other.key === 'name') + 1
  return {
    ...document,
    fields: { ...document.fields, [key]: value },
    blocks: blocks.some((other) => other.key === key)
      ? blocks.map((other) => (other.key === key ? block : other))
      : blocks.toSpliced(position, 0, block),
  }
}

/** As `withField`, for any value. Undefined removes the key, and a new one goes last. */
export function withValue(
  document: MarkdownDocument,
  key: string,
  value: unknown,
): MarkdownDocument {
  const own = value === undefined ? [] : [{ key, text: `${key}: ${flowText(value)}\n` }]
  const blocks = canEditByKey(document) ? document.blocks : blocksOf(document.fields)
  const edited = blocks.some((block) => block.key === key)
    ? blocks.flatMap((block) => (block.key === key ? own : block))
    : [...blocks, ...own]
  return parseMarkdown(renderMarkdown({ ...document, blocks: edited }))
}

/** A value as its author typed it, where YAML made a number, a date or a list of it. */
export function fieldText(document: MarkdownDocument, key: string): string | undefined {
  const value = document.fields[key]
  if (value === undefined || value === null) return undefined
  const block = document.blocks.findLast((candidate) => candidate.key === key)
  return (typeof value === 'string' ? value : block && rawValue(block))?.trim() || undefined
}

/** With `fields`, only a key that the parser saw starts a block. */
function splitBlocks(yaml: string, fields?: Fields): Block[] {
  const blocks: Block[] = []
  for (const line of yaml.split(/(?<=\n)/)) {
    const key = KEY_LINE.exec(line)?.[1]
    if (key !== undefined && (!fields || Object.hasOwn(fields, key)))
      blocks.push({ key, text: line })
    else extendLast(blocks, line)
  }
  return blocks
}

function extendLast(blocks: Block[], text: string): void {
  const last = blocks.pop() ?? { key: '', text: '' }
  blocks.push({ key: last.key, text: last.text + text })
}

/** Agent descriptions often run on, unindented, with lines such as `user: "..."`. */
function joinExamples(blocks: readonly Block[]): Block[] {
  const joined: Block[] = []
  for (const block of blocks) {
    const continues =
      joined.at(-1)?.key === 'description' &&
      /^(?:[A-Z]|user$|assistant$|commentary$)/.test(block.key)
    if (continues) extendLast(joined, block.text)
    else joined.push(block)
  }
  return joined
}

function repairBlock(block: Block): { block: Block; value: unknown } {
  const withSpaces = block.text.replace(/^[ \t]+/gm, (indent) => indent.replaceAll('\t', '  '))
  for (const text of new Set([block.text, withSpaces])) {
    const parsed = parseMapping(text)
    if (parsed && Object.keys(parsed).length === 1)
      return { block: { ...block, text }, value: parsed[block.key] }
  }
  const value = rawValue(block)
  return { block: textBlock(block.key, value), value }
}

function rawValue({ text }: Block): string {
  const lines = text.replace(KEY_LINE, '').split('\n')
  return lines
    .map((line) => line.trim())
    .join('\n')
    .replace(/^[|>][+-]?\n/, '')
    .trim()
    .replace(/^(["'])([^]*)\1$/, '$2')
}

function textBlock(key: string, value: string): Block {
  return { key, text: `${key}: ${yamlText(value)}\n` }
}

/** Not so when the mapping is indented or in flow style, or one key's anchor serves another. */
function canEditByKey({ blocks, fields }: MarkdownDocument): boolean {
  const hasUnsplitKeys = Object.keys(fields).length > 0 && blocks.every(({ key }) => key === '')
  return !hasUnsplitKeys && !blocks.some(({ text }) => /^(?:name|description):\s+&/.test(text))
}

function blocksOf(fields: Fields): Block[] {
  return Object.entries(fields).map(([key, value]) => ({
    key,
    text: `${yamlText(key)}: ${JSON.stringify(value)}\n`,
  }))
}
