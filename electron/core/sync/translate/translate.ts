import path from 'node:path'
import { isWithin, joinPath, toSlashes } from '../../base/paths.ts'
import { isUtf8Text } from '../../base/text/encoding.ts'
import { parseMarkdown } from '../../base/text/frontmatter.ts'
import type { Home } from '../../hermes/home.ts'
import type { Namespace } from '../../hermes/namespace.ts'
import { SKILL_FILE } from '../../hermes/rules.ts'
import type { SourceItem } from '../../sources/items.ts'
import { EXPORT_RECEIPT } from '../../sources/manifests.ts'
import type { Placement } from '../naming/assign.ts'
import { delegationSkill } from './agent-document.ts'
import type { ItemFiles } from './item-files.ts'
import { Linker, PLUGIN_FILES } from './linker.ts'
import { rewriteClimbs, rewriteLinks, type LinkedFile, type SiblingPath } from './links.ts'
import { moveClashingFiles } from './loose-files.ts'
import {
  hasPlaceholders,
  HERMES_SKILL_DIR,
  resolvePlaceholders,
  resolveSessionPlaceholders,
  type PlaceholderContext,
} from './placeholders.ts'
import { adaptSkill } from './skill-document.ts'

export interface Translation {
  readonly home: Home
  readonly entry: string
  readonly item: SourceItem
  readonly placement: Placement
  readonly claims: () => Namespace
  readonly siblingPath: SiblingPath
}

/** Turns an item's own files into the folder that Hermes gets. */
export async function translate(
  itemFiles: ItemFiles,
  translation: Translation,
): Promise<{ readonly isSelfContained: boolean }> {
  const { item, placement } = translation
  let hasLooseFiles = false
  const claims = (): Namespace => {
    hasLooseFiles = true
    return translation.claims()
  }
  const linker = new Linker(item, moveClashingFiles(itemFiles, placement, claims))
  await translateFiles(itemFiles, translation, linker)
  return { isSelfContained: linker.isSelfContained && !hasLooseFiles }
}

async function translateFiles(
  itemFiles: ItemFiles,
  translation: Translation,
  linker: Linker,
): Promise<void> {
  const { item } = translation
  if (isExported(item) && linker.moves.size === 0) return nameExported(itemFiles, translation)
  const main = item.kind === 'agent' ? translateAgent : translateSkill
  main(itemFiles, translation, linker)

  // Files copied from the plugin may need further files in their turn.
  const done = new Set([SKILL_FILE])
  for (;;) {
    await linker.fetchInto(itemFiles)
    const waiting = [...itemFiles.files].filter(([file]) => !done.has(file))
    if (waiting.length === 0) return
    for (const [file, { data, source }] of waiting) {
      done.add(file)
      const mayChange =
        linker.moves.size > 0 ||
        isWithin(file, PLUGIN_FILES) ||
        hasPlaceholders(data) ||
        data.includes('../')
      if (!mayChange || !isUtf8Text(data)) continue
      const text = data.toString()
      const resolved = resolvePaths(text, { path: file, source }, itemFiles, translation, linker)
      if (resolved !== text) itemFiles.setText(file, resolved)
    }
  }
}

export function isExported({ kind, plugin: { snapshot, root } }: SourceItem): boolean {
  return kind === 'skill' && snapshot.fileSystem.has(joinPath(root, EXPORT_RECEIPT))
}

/** What Satchel exported was written for Hermes, and a second translation would only harm it. */
function nameExported(itemFiles: ItemFiles, { item, placement }: Translation): void {
  const { document, text, data } = itemFiles.content
  const adapted = adaptSkill(text, document, item, placement, itemFiles.notes, document.body)
  if (adapted !== text || !isUtf8Text(data)) itemFiles.setText(SKILL_FILE, adapted)
}

function translateSkill(itemFiles: ItemFiles, translation: Translation, linker: Linker): void {
  const { item, placement } = translation
  const { content } = itemFiles
  const { text, data } = content
  const resolved = resolveSessionPlaceholders(
    resolvePaths(text, { path: SKILL_FILE, source: item.file }, itemFiles, translation, linker),
    itemFiles.notes,
  )
  const document = resolved === text ? content.document : parseMarkdown(resolved)
  const adapted = adaptSkill(resolved, document, item, placement, itemFiles.notes)
  if (!isUtf8Text(data)) itemFiles.notes.add('Converted from UTF-16 to UTF-8.')
  if (adapted !== text || !isUtf8Text(data)) itemFiles.setText(SKILL_FILE, adapted)
}

/** The persona stays verbatim: its placeholders are explained in the header instead. */
function translateAgent(itemFiles: ItemFiles, translation: Translation, linker: Linker): void {
  const { entry, item, placement } = translation
  const { content } = itemFiles
  const { body } = content.document
  const context = {
    ...placeholderContext(SKILL_FILE, itemFiles, translation, linker),
    notes: new Set<string>(),
  }
  const pointsAtFiles = resolvePlaceholders(body, context).includes(
    `${HERMES_SKILL_DIR}/${PLUGIN_FILES}`,
  )
  const meanings = [
    ...(pointsAtFiles ? [`CLAUDE_PLUGIN_ROOT is ${HERMES_SKILL_DIR}/${PLUGIN_FILES}`] : []),
    ...(body.includes('CLAUDE_PLUGIN_DATA')
      ? [`CLAUDE_PLUGIN_DATA is ${context.dataDirectory}`]
      : []),
  ]
  const { notes } = itemFiles
  itemFiles.setText(
    SKILL_FILE,
    delegationSkill(item, content.document, { entry, name: placement.name, meanings, notes }),
  )
}

function resolvePaths(
  text: string,
  file: LinkedFile,
  itemFiles: ItemFiles,
  translation: Translation,
  linker: Linker,
): string {
  const context = placeholderContext(file.path, itemFiles, translation, linker)
  const linked = context.isMarkdown
    ? rewriteLinks(text, file, linker, translation.siblingPath)
    : rewriteClimbs(text, file, linker, translation.siblingPath)
  if (linked !== text)
    itemFiles.notes.add('Links were adjusted to where their files are installed.')
  return resolvePlaceholders(linked, context)
}

function placeholderContext(
  file: string,
  { notes }: ItemFiles,
  { home, entry, placement }: Translation,
  linker: Linker,
): PlaceholderContext {
  return {
    linker,
    notes,
    isMarkdown: /\.(md|mdx|markdown|txt)$/i.test(file),
    skillDirectory:
      file === SKILL_FILE ? HERMES_SKILL_DIR : toSlashes(path.join(home.skills, placement.key)),
    dataDirectory: toSlashes(path.join(home.root, 'plugin-data', entry)),
  }
}
