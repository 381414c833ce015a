import { nameOf } from '../../base/paths.ts'
import {
  parseMarkdown,
  renderMarkdown,
  withField,
  type MarkdownDocument,
} from '../../base/text/frontmatter.ts'
import { asFields, asTextList, isFields } from '../../base/text/json.ts'
import { LISTING_WINDOW, MAX_DESCRIPTION_LENGTH } from '../../hermes/rules.ts'
import { SYSTEMS } from '../../hermes/skill-listing.ts'
import type { SourceItem } from '../../sources/items.ts'
import type { Placement } from '../naming/assign.ts'
import { explainInvocation, isOnlyForUser } from './invocation.ts'

/** Short, because Hermes shows its model only 60 characters of a description. */
const USER_ONLY = 'Only when the user asks:'

/** The SKILL.md of a skill or command. It is `text` itself unless Hermes would misread that. */
export function adaptSkill(
  text: string,
  original: MarkdownDocument,
  item: SourceItem,
  { name, key }: Placement,
  notes: Set<string>,
  body = explainInvocation(original, item.kind === 'command', notes),
): string {
  let document = original
  const { fields } = original
  if (original.repaired) notes.add('Its frontmatter was not valid YAML, and was repaired.')

  const hasDescription = typeof fields.description === 'string' && fields.description.trim() !== ''
  const listedName = 'name' in fields ? fields.name : nameOf(key)
  if (
    listedName !== name ||
    (!('name' in fields) && (item.kind === 'command' || !hasDescription))
  ) {
    document = withField(document, 'name', name)
  }
  if (!hasDescription) notes.add('It had no description that Hermes could read, and was given one.')
  if (!hasDescription || isOnlyForUser(original)) {
    const description = hasDescription ? item.description : cutDescription(item.description || name)
    document = withField(
      document,
      'description',
      isOnlyForUser(original) ? `${USER_ONLY} ${description}` : description,
    )
  }

  document = withoutMisreadKeys(document, notes)
  if (body !== document.body) document = { ...document, body }
  document = fitListingWindow(document, notes)
  return document === original && !original.repaired ? text : renderMarkdown(document)
}

/** Keys that mean something else to Hermes would hide the skill, or keep it from loading. */
export function withoutMisreadKeys(
  document: MarkdownDocument,
  notes: Set<string>,
): MarkdownDocument {
  const platforms = asTextList(document.fields.platforms)
  const { hermes = {} } = asFields(document.fields.metadata)
  const namesSystems = platforms.some((name) => SYSTEMS.test(name.trim()))
  if (namesSystems) notes.add(`Hermes offers it only on ${platforms.join(', ')}.`)
  const misread = [
    ...(platforms.length > 0 && !namesSystems ? ['platforms'] : []),
    ...(isFields(hermes) ? [] : ['metadata']),
  ]
  if (misread.length === 0) return document
  for (const key of misread)
    notes.add(`Its "${key}" is now "upstream-${key}", because Hermes would not load it otherwise.`)
  const blocks = document.blocks.map(({ key, text }) =>
    misread.includes(key)
      ? { key: `upstream-${key}`, text: text.replace(key, `upstream-${key}`) }
      : { key, text },
  )
  return { ...document, blocks }
}

export function cutDescription(description: string): string {
  if (description.length <= MAX_DESCRIPTION_LENGTH) return description
  return `${description.slice(0, MAX_DESCRIPTION_LENGTH - 1).replace(/[\uD800-\uDBFF]$/, '')}…`
}

/** Hermes lists a skill from the start of its file, and misses frontmatter that ends beyond it. */
export function fitListingWindow(original: MarkdownDocument, notes: Set<string>): MarkdownDocument {
  const fits = (document: MarkdownDocument): boolean =>
    renderMarkdown({ ...document, body: '', lineEnd: '\n' }).length < LISTING_WINDOW
  if (fits(original)) return original

  const description = String(original.fields.description)
  let document = withField(original, 'description', cutDescription(description))
  let appendix =
    description === cutDescription(description) ? '' : `\n## When to use\n\n${description}\n`
  const largestFirst = document.blocks
    .filter(({ key }) => key !== 'name' && key !== 'description')
    .toSorted((a, b) => b.text.length - a.text.length)
  for (const block of largestFirst) {
    if (fits(document)) break
    document = { ...document, blocks: document.blocks.filter((other) => other !== block) }
    appendix += `\n\`\`\`yaml\n${block.text}\`\`\`\n`
  }
  notes.add('Its frontmatter was too long for Hermes to list it; the overflow moved to the end.')
  const body = document.body + appendix.replaceAll('\n', document.lineEnd)
  // Parsed again, in case a block that moved held an anchor.
  return parseMarkdown(renderMarkdown({ ...document, body }))
}
