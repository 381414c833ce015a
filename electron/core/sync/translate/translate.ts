import path from 'node:path'
import { isWithin, joinPath, toSlashes } from '../../base/paths.ts'
import { isPlainText } from '../../base/text/encoding.ts'
import { parseMarkdown } from '../../base/text/frontmatter.ts'
import type { Home } from '../../hermes/home.ts'
import { SKILL_FILE } from '../../hermes/rules.ts'
import type { SourceItem } from '../../sources/items.ts'
import { EXPORT_RECEIPT } from '../../sources/manifests.ts'
import type { Placement } from '../naming/assign.ts'
import type { Claims } from '../naming/claims.ts'
import { delegationSkill } from './agent-document.ts'
import type { Bundle } from './bundle.ts'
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
  readonly claims: () => Claims
  readonly siblingPath: SiblingPath
}

/** Turns an item's own files into the folder that Hermes gets. */
export async function translate(bundle: Bundle, translation: Translation): Promise<void> {
  const { item, placement, claims } = translation
  const linker = new Linker(item, moveClashingFiles(bundle, placement, claims))
  if (isExported(item) && linker.moves.size === 0) return nameExported(bundle, translation)
  const main = item.kind === 'agent' ? translateAgent : translateSkill
  main(bundle, translation, linker)

  // Files copied from the plugin may need further files in their turn.
  const done = new Set([SKILL_FILE])
  for (;;) {
    await linker.fetchInto(bundle)
    const waiting = [...bundle.files].filter(([file]) => !done.has(file))
    if (waiting.length === 0) return
    for (const [file, { data, source }] of waiting) {
      done.add(file)
      const mayChange =
        linker.moves.size > 0 ||
        isWithin(file, PLUGIN_FILES) ||
        hasPlaceholders(data) ||
        data.includes('../')
      if (!mayChange || !isPlainText(data)) continue
      const text = data.toString()
      const resolved = resolvePaths(text, { path: file, source }, bundle, translation, linker)
      if (resolved !== text) bundle.setText(file, resolved)
    }
  }
}

function isExported({ kind, plugin: { snapshot, root } }: SourceItem): boolean {
  return kind === 'skill' && snapshot.tree.has(joinPath(root, EXPORT_RECEIPT))
}

/** What Satchel exported was written for Hermes, and a second translation would only harm it. */
function nameExported(bundle: Bundle, { item, placement }: Translation): void {
  const { document, decoded } = bundle.content
  const adapted = adaptSkill(decoded.text, document, item, placement, bundle.notes, document.body)
  if (adapted !== decoded.text || decoded.encoding !== 'utf-8') bundle.setText(SKILL_FILE, adapted)
}

function translateSkill(bundle: Bundle, translation: Translation, linker: Linker): void {
  const { item, placement } = translation
  const { content } = bundle
  const { text, encoding } = content.decoded
  const resolved = resolveSessionPlaceholders(
    resolvePaths(text, { path: SKILL_FILE, source: item.file }, bundle, translation, linker),
    bundle.notes,
  )
  const document = resolved === text ? content.document : parseMarkdown(resolved)
  const adapted = adaptSkill(resolved, document, item, placement, bundle.notes)
  if (encoding !== 'utf-8') bundle.notes.add('Converted from UTF-16 to UTF-8.')
  if (adapted !== text || encoding !== 'utf-8') bundle.setText(SKILL_FILE, adapted)
}

/** The persona stays verbatim: its placeholders are explained in the header instead. */
function translateAgent(bundle: Bundle, translation: Translation, linker: Linker): void {
  const { entry, item, placement } = translation
  const { content } = bundle
  const { body } = content.document
  const context = {
    ...placeholderContext(SKILL_FILE, bundle, translation, linker),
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
  const { notes } = bundle
  bundle.setText(
    SKILL_FILE,
    delegationSkill(item, content.document, { entry, name: placement.name, meanings, notes }),
  )
}

function resolvePaths(
  text: string,
  file: LinkedFile,
  bundle: Bundle,
  translation: Translation,
  linker: Linker,
): string {
  const context = placeholderContext(file.path, bundle, translation, linker)
  const linked = context.isMarkdown
    ? rewriteLinks(text, file, linker, translation.siblingPath)
    : rewriteClimbs(text, file, linker, translation.siblingPath)
  if (linked !== text) bundle.notes.add('Links were adjusted to where their files are installed.')
  return resolvePlaceholders(linked, context)
}

function placeholderContext(
  file: string,
  { notes }: Bundle,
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
