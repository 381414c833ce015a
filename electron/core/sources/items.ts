import type { ItemKind, LeftOut } from '../../../shared/sources.ts'
import { byteSize } from '../../../shared/words.ts'
import { SatchelError } from '../base/errors.ts'
import { LIMITS, overLimit } from '../base/limits.ts'
import { joinPath, nameOf, stemOf } from '../base/paths.ts'
import { decodeText, copyString, isText } from '../base/text/encoding.ts'
import { fieldText, parseMarkdown, type MarkdownDocument } from '../base/text/frontmatter.ts'
import { asText, isFields, type Fields } from '../base/text/json.ts'
import { SKILL_FILE } from '../hermes/rules.ts'
import { withMappedFields, type MappedCommand } from './command-map.ts'
import type { Snapshot } from './fetcher.ts'
import { readDocument } from './lfs.ts'
import { reach } from './submodules.ts'

/** An item whose place is known and whose content has not been read. */
export interface FoundItem {
  readonly kind: ItemKind
  /** A skill's folder, or the one file of any other item. */
  readonly path: string
  /** The Markdown file that defines it. */
  readonly file: string
  /** Why a bare entry does not import it. */
  readonly undeclared?: string
  /** Set for a command of a manifest's map. Its `file` may then be only a name for its place. */
  readonly mapped?: MappedCommand
}

export interface Plugin {
  readonly name: string
  readonly description: string
  readonly snapshot: Snapshot
  readonly root: string
  /** Its name in the marketplace that lists it. */
  readonly listedAs?: string
  readonly items: readonly FoundItem[]
  readonly leftOut: readonly LeftOut[]
  /** What its manifest and its marketplace say of it. */
  readonly definitions?: readonly Fields[]
  /** The names of all plugins in its marketplace. */
  readonly neighbours?: ReadonlySet<string>
}

/** It does not hold its text, which is read again when needed: a source may have ten thousand. */
export interface SourceItem extends FoundItem {
  readonly plugin: Plugin
  readonly name: string
  /** The name of its folder or file. */
  readonly stem: string
  readonly description: string
  /** Those of its frontmatter. */
  readonly hooks?: Fields
  /** Why its defining file cannot be used. */
  readonly fault?: SatchelError
}

export interface ItemContent {
  readonly data: Buffer
  readonly text: string
  readonly document: MarkdownDocument
}

/** In capitals, as is the custom: `changelog.md` and `readme-writer.md` are ordinary items. */
const DOCUMENTATION =
  /^(README([._-].*)?|Readme|CHANGELOG|CONTRIBUTING|LICEN[CS]E|CODE_OF_CONDUCT|CLAUDE|AGENTS|GEMINI)\.md$/

/** A whole repository as the owner of items that are read without its catalog. */
export function barePlugin(snapshot: Snapshot): Plugin {
  return { name: snapshot.name, description: '', snapshot, root: '', items: [], leftOut: [] }
}

export function skillAt(folder: string): FoundItem {
  return { kind: 'skill', path: folder, file: joinPath(folder, SKILL_FILE) }
}

export function fileItem(kind: ItemKind, file: string): FoundItem {
  return { kind, path: file, file }
}

export function isFolderItem(item: FoundItem): boolean {
  return item.path !== item.file
}

/** Whether a file of this name can be an agent, a command or a flat skill. */
export function isItemFile(name: string, kind?: ItemKind): boolean {
  const isDocumentation = DOCUMENTATION.test(name) || (name === 'readme.md' && kind !== 'command')
  return /^[^.].*\.md$/is.test(name) && name !== SKILL_FILE && !isDocumentation
}

/** As it is shown and chosen: the root has a name too. */
export function pathOf(item: FoundItem): string {
  return item.path || '.'
}

export async function readItem(plugin: Plugin, found: FoundItem): Promise<SourceItem> {
  const isWholePlugin = found.path === plugin.root
  const ownStem = isFolderItem(found) ? nameOf(found.path) : stemOf(found.path)
  const stem = isWholePlugin ? plugin.name : (found.mapped?.name ?? ownStem)
  try {
    const { document } = await readItemContent(plugin.snapshot, found)
    const name = copyString(found.mapped?.name ?? fieldText(document, 'name') ?? stem)
    const description = copyString(
      fieldText(document, 'description') ??
        firstParagraph(found.kind === 'agent' ? descriptionSection(document.body) : document.body),
    )
    const { hooks } = document.fields
    const item = { ...found, plugin, name, stem: isWholePlugin ? name : stem, description }
    return isFields(hooks) ? { ...item, hooks } : item
  } catch (error) {
    if (!(error instanceof SatchelError)) throw error
    return { ...found, plugin, name: stem, stem, description: '', fault: error }
  }
}

export async function readItemContent(
  snapshot: Snapshot,
  { file, mapped }: FoundItem,
): Promise<ItemContent> {
  if (!mapped) return readContent(snapshot, file)
  if (mapped.source) return withMappedFields(await readContent(snapshot, mapped.source), mapped)
  const text = `${asText(mapped.fields.content)}\n`
  return withMappedFields({ data: Buffer.from(text), text, document: parseMarkdown(text) }, mapped)
}

export async function readContent(snapshot: Snapshot, path: string): Promise<ItemContent> {
  const file = await reach(snapshot, path)
  if (file.type === 'misnamed') {
    throw new SatchelError(
      'bad-item',
      `${path} was left out: its path is not UTF-8.`,
      'Exclude this item, or ask its author to rename it.',
    )
  }
  if (file.type !== 'file') throw brokenLink(path, file.type === 'outside')
  if (file.size > LIMITS.documentBytes) {
    throw overLimit(`${path} is larger than the limit of ${byteSize(LIMITS.documentBytes)}.`)
  }
  const data = await readDocument(snapshot, path, file).catch((error: unknown) => {
    if (error instanceof SatchelError) throw error
    throw new SatchelError('bad-item', `${path} cannot be read.`, 'Check its permissions.')
  })
  if (!isText(data)) {
    throw new SatchelError(
      'bad-item',
      `${path} is not UTF-8 text.`,
      'Save it as UTF-8, or leave it out.',
    )
  }
  const text = decodeText(data)
  return { data, text, document: parseMarkdown(text) }
}

export function brokenLink(path: string, leadsOutside: boolean): SatchelError {
  return new SatchelError(
    'bad-item',
    `${path} is a link that leads ${leadsOutside ? 'out of the source' : 'nowhere'}.`,
    leadsOutside
      ? 'Leave this item out, or ask its author to replace the link with the file.'
      : 'If the link is yours, mend or delete it. Otherwise leave this item out, or tell its author.',
  )
}

/** What an agent without frontmatter has in place of a description. */
function descriptionSection(body: string): string {
  return /^#+ Description\s*\n([^#]*)/im.exec(body.slice(0, 5000))?.[1] ?? ''
}

/** Claude Code's default description: the first paragraph, or else the title. */
export function firstParagraph(body: string): string {
  const lines = body
    .slice(0, 5000)
    .split('\n')
    .map((line) => line.trim())
  const start = lines.findIndex((line) => /^(> )?[*_`[]*[\p{L}\p{N}]/u.test(line))
  if (start < 0) return lines.find(Boolean)?.replace(/^#+\s*/, '') ?? ''
  const length = lines.slice(start).findIndex((line) => /^($|#|```)/.test(line))
  const paragraph = lines.slice(start, length < 0 ? undefined : start + length)
  return paragraph
    .map((line) => line.replace(/^> ?/, ''))
    .join(' ')
    .replaceAll('$ARGUMENTS', 'what the user names')
}
