import { isWithin, joinPath } from '../../base/paths.ts'
import { isUtf8Text } from '../../base/text/encoding.ts'
import {
  fieldText,
  renderMarkdown,
  withField,
  withValue,
  type MarkdownDocument,
} from '../../base/text/frontmatter.ts'
import type { Namespace } from '../../hermes/namespace.ts'
import { MAX_DESCRIPTION_LENGTH, SKILL_FILE } from '../../hermes/rules.ts'
import type { SourceItem } from '../../sources/items.ts'
import { EXPORT_RECEIPT } from '../../sources/manifests.ts'
import type { Need } from '../../store/needs.ts'
import { delegationSkill } from './agent-document.ts'
import { isPage } from './folder-spelling.ts'
import { explainArguments, explainFields } from './invocation.ts'
import type { ItemFiles } from './item-files.ts'
import { withUnixLineEnds } from './line-ends.ts'
import { PLUGIN_FILES } from './linker.ts'
import { moveClashingFiles } from './loose-files.ts'
import { AT_ONCE, personaRequest } from './remarks.ts'
import { noteRequirements } from './requirements.ts'
import { adaptSkill, cutDescription } from './skill-document.ts'
import { TextTranslator, type Surroundings } from './text-translator.ts'

export interface Translation extends Surroundings {
  readonly claims: () => Namespace
}

export interface Translated {
  /** Nothing but its own files, and the names of other items, had a say. */
  readonly isSelfContained: boolean
  readonly needs: readonly Need[]
  /** The defaults of its plugin's options that are now part of it. */
  readonly defaults: ReadonlyMap<string, string>
  readonly moved: readonly string[]
}

/**
 * Turns an item's own files into the folder that Hermes gets. Undefined if it needs more of its
 * plugin's files than it may copy.
 */
export async function translate(
  itemFiles: ItemFiles,
  translation: Translation,
): Promise<Translated | undefined> {
  const { item, placement } = translation
  let hasLooseFiles = false
  const moves = moveClashingFiles(itemFiles, placement, () => {
    hasLooseFiles = true
    return translation.claims()
  })
  const texts = new TextTranslator(itemFiles, translation, moves)
  const { remarks, linker, options } = texts

  if (isExported(item) && moves.size === 0) {
    // What Satchel exported was written for Hermes, and a second translation would only harm it.
    writeSkill(itemFiles, translation, itemFiles.content.document, itemFiles.content.document.body)
  } else {
    // The main file is finished last, since its note speaks for the other files too.
    const finish = (item.kind === 'agent' ? startAgent : startSkill)(itemFiles, translation, texts)
    if (!(await translateOtherFiles(itemFiles, texts))) return undefined
    texts.noteSharedFiles()
    noteRequirements(item, itemFiles, texts.programs, remarks)
    finish()
  }
  return {
    isSelfContained: linker.isSelfContained && !hasLooseFiles && !options.isUsed,
    needs: remarks.needs(),
    defaults: options.defaults,
    moved: [...moves.keys()].filter((file) => file.endsWith('.md')).toSorted(),
  }
}

export function isExported({ kind, plugin: { snapshot, root } }: SourceItem): boolean {
  return kind === 'skill' && snapshot.fileSystem.has(joinPath(root, EXPORT_RECEIPT))
}

async function translateOtherFiles(itemFiles: ItemFiles, texts: TextTranslator): Promise<boolean> {
  // Files copied from the plugin may need further files in their turn.
  const done = new Set([SKILL_FILE])
  while (await texts.linker.fetch()) {
    const waiting = [...itemFiles.files].filter(([file]) => !done.has(file))
    if (waiting.length === 0) return true
    for (const [file, { data, source }] of waiting) {
      done.add(file)
      if (!isUtf8Text(data)) continue
      const mended = withUnixLineEnds(file, data)
      if (mended) itemFiles.notes.add(`${file} got Unix line ends, without which it cannot start.`)
      const text = (mended ?? data).toString()
      const place = { path: file, source }
      const translated = isPage(file)
        ? texts.page(text, place, { isOwn: !isWithin(file, PLUGIN_FILES) })
        : texts.script(text, place)
      if (mended || translated !== text) itemFiles.setText(file, translated)
    }
  }
  return false
}

function startSkill(
  itemFiles: ItemFiles,
  translation: Translation,
  texts: TextTranslator,
): () => void {
  const { item, placement } = translation
  const { remarks, mentions, options } = texts
  const { content } = itemFiles
  const original = content.document
  explainFields(original, placement.name, mentions, remarks)
  const main = { path: SKILL_FILE, source: item.file }
  const translated = { ...original, body: texts.page(original.body, main, { isOwn: true }) }
  const body = explainArguments(translated, item.kind === 'command', remarks)

  return () => {
    let document = withTriggers(original, item, texts)
    if (options.variables.size > 0) {
      const declared = [original.fields.required_environment_variables ?? []].flat()
      document = withValue(document, 'required_environment_variables', [
        ...declared,
        ...options.variables,
      ])
    }
    if (remarks.delegates)
      remarks.rules.add(
        `To start an agent, call \`delegate_task\` with \`tasks: [{goal, context}]\`. Its prompt is the \`goal\`. For an agent that has a name here, \`context\` is: \`${personaRequest('NAME')}\` Do not copy the persona. ${AT_ONCE}`,
      )
    const note = remarks.quote()
    const opening = ['', ...note, '', ''].join(original.lineEnd)
    writeSkill(
      itemFiles,
      translation,
      document,
      note.length > 0 ? opening + body.replace(/^(\r?\n)+/, '') : body,
    )
  }
}

/** Hermes chooses a skill by its description alone, so `when_to_use` joins that where it fits. */
function withTriggers(
  document: MarkdownDocument,
  item: SourceItem,
  { mentions, remarks }: TextTranslator,
): MarkdownDocument {
  const triggers = fieldText(document, 'when_to_use') ?? fieldText(document, 'when-to-use')
  let { description } = item
  if (triggers && !description.includes(triggers)) {
    const joined = `${description} ${triggers}`.trim()
    if (joined.length <= MAX_DESCRIPTION_LENGTH) description = joined
    else remarks.rules.add(`When to use it: ${triggers.replace(/\s+/g, ' ')}`)
    remarks.notes.add('Its "when_to_use" is kept where Hermes reads it.')
  }
  description = mentions.resolveIn(description, remarks.rewrite)
  if (description === item.description) return document
  // A first paragraph that stands in for a description may be of any length.
  const isGiven = typeof document.fields.description === 'string'
  const described = withField(
    document,
    'description',
    isGiven ? description : cutDescription(description),
  )
  return isGiven ? described : withField(described, 'name', item.name)
}

function writeSkill(
  itemFiles: ItemFiles,
  { item, placement }: Translation,
  document: MarkdownDocument,
  body: string,
): void {
  const { text, data, document: original } = itemFiles.content
  const edited = document === original ? text : renderMarkdown(document)
  const adapted = adaptSkill(edited, document, item, placement, itemFiles.notes, body)
  if (!isUtf8Text(data)) itemFiles.notes.add('Converted from UTF-16 to UTF-8.')
  if (adapted !== text || !isUtf8Text(data)) itemFiles.setText(SKILL_FILE, adapted)
}

/** The persona stays verbatim: what it mentions is explained in the header instead. */
function startAgent(
  itemFiles: ItemFiles,
  translation: Translation,
  texts: TextTranslator,
): () => void {
  const { entry, item, placement } = translation
  const { remarks, mentions, options } = texts
  const { document } = itemFiles.content
  texts.page(
    document.body,
    { path: SKILL_FILE, source: item.file },
    { isOwn: true, isVerbatim: true },
  )
  return () => {
    const variables = [...options.variables]
    const context = { entry, name: placement.name, mentions, remarks, variables }
    itemFiles.setText(SKILL_FILE, delegationSkill(item, document, context))
  }
}
