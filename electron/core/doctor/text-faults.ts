// What Hermes would misread in one SKILL.md, whatever else is in the library.
import { toProblem } from '../base/errors.ts'
import {
  fieldText,
  parseMarkdown,
  withField,
  withValue,
  type MarkdownDocument,
} from '../base/text/frontmatter.ts'
import { asFields, asText, isFields } from '../base/text/json.ts'
import { isLoadableName, MAX_NAME_LENGTH } from '../hermes/rules.ts'
import { isForThisSystem, SYSTEMS } from '../hermes/skill-listing.ts'
import { firstParagraph } from '../sources/items.ts'
import { shortenName, slug } from '../sync/naming/candidates.ts'
import { cutDescription, withoutMisreadKeys } from '../sync/translate/skill-document.ts'
import type { TextFault } from './fault.ts'
import { frontmatterFaults } from './frontmatter-faults.ts'
import { rewriting, withClosingFence } from './rewrite.ts'

const SYSTEM_WORDS: readonly (readonly [RegExp, string])[] = [
  [/^(?:mac|osx|os-x|apple|darwin)/, 'macos'],
  [/^(?:linux|ubuntu|debian|fedora|arch|wsl|unix|posix)/, 'linux'],
  [/^(?:unix|posix)/, 'macos'],
  [/^win/, 'windows'],
]

/** `freeName` turns a wanted name into one that nothing else has. */
export function textFaults(
  text: string,
  folder: string,
  freeName = (name: string): string => name,
): TextFault[] {
  try {
    const document = parseMarkdown(withClosingFence(text))
    return [
      ...frontmatterFaults(text, document),
      ...nameFaults(document, folder, freeName),
      ...platformFaults(document),
      ...metadataFaults(document),
      ...descriptionFaults(document, folder),
    ]
  } catch (error) {
    return [
      {
        code: 'broken-frontmatter',
        severity: 'error',
        message: toProblem(error).message,
        fix: null,
        advice: 'Shorten it by hand.',
      },
    ]
  }
}

function nameFaults(
  document: MarkdownDocument,
  folder: string,
  freeName: (name: string) => string,
): TextFault[] {
  const name = 'name' in document.fields ? document.fields.name : folder
  if (typeof name === 'string' && isLoadableName(name)) return []
  const isLong = typeof name === 'string' && name.length > MAX_NAME_LENGTH
  const written = fieldText(document, 'name') ?? folder
  const better = freeName(
    isLong && isLoadableName(folder) ? folder : shortenName(slug(written), MAX_NAME_LENGTH),
  )
  return [
    {
      code: isLong ? 'name-too-long' : 'unusable-name',
      severity: 'error',
      message: isLong
        ? `Its name has ${name.length} characters. Hermes lists the first ${MAX_NAME_LENGTH}, and then finds no skill by them.`
        : typeof name === 'string'
          ? `Hermes reads the name "${name}" as a path or a pattern.`
          : 'To YAML its name is not text, so Hermes does not list it.',
      fix: `Name it ${better}.`,
      rewrite: rewriting((named) => withField(named, 'name', better)),
    },
  ]
}

function platformFaults({ fields: { platforms } }: MarkdownDocument): TextFault[] {
  if (isForThisSystem(platforms)) return []
  const given = [platforms].flat().map((value) => (asText(value) ?? JSON.stringify(value)).trim())
  const removal = rewriting((document) => withValue(document, 'platforms', undefined))
  if (given.every((name) => SYSTEMS.test(name)))
    return [
      {
        code: 'other-platform',
        severity: 'info',
        message: `Its "platforms" names only ${given.join(', ')}, so Hermes does not load it here.`,
        fix: 'Offer it on every system.',
        isChoice: true,
        rewrite: removal,
      },
    ]
  const words = given.flatMap((name) => name.toLowerCase().split(/[^a-z\d-]+/))
  const meant = [
    ...new Set(
      words.flatMap((word) =>
        SYSTEM_WORDS.filter(([sign]) => sign.test(word)).map(([, system]) => system),
      ),
    ),
  ]
  return [
    {
      code: 'wrong-platforms',
      severity: 'error',
      message: `Its "platforms" is ${given.join(', ')}. Hermes knows only a list of macos, linux and windows, so it does not load it.`,
      fix:
        meant.length > 0
          ? `Write it as [${meant.join(', ')}].`
          : 'Keep it under another key, and offer the skill on every system.',
      rewrite: rewriting((document) =>
        meant.length > 0
          ? withValue(document, 'platforms', meant)
          : withValue(withValue(document, 'upstream-platforms', given), 'platforms', undefined),
      ),
    },
  ]
}

function metadataFaults({ fields }: MarkdownDocument): TextFault[] {
  const { hermes = {} } = asFields(fields.metadata)
  if (hermes && !isFields(hermes))
    return [
      {
        code: 'misread-metadata',
        severity: 'error',
        message: 'Its "metadata.hermes" is not a mapping, on which Hermes fails.',
        fix: 'Keep its metadata under another key.',
        rewrite: rewriting((document) => withoutMisreadKeys(document, new Set())),
      },
    ]
  return ['requires_toolsets', 'requires_tools']
    .filter((key) => asText(asFields(hermes)[key]))
    .map((key) => ({
      code: 'misread-metadata',
      severity: 'warning',
      message: `Its "${key}" is not a list. Hermes takes each letter for a requirement, and never offers the skill.`,
      fix: 'Make it a list.',
      rewrite: rewriting((document) => {
        const metadata = asFields(document.fields.metadata)
        const own = asFields(metadata.hermes)
        return withValue(document, 'metadata', {
          ...metadata,
          hermes: { ...own, [key]: String(own[key]).split(/[\s,]+/) },
        })
      }),
    }))
}

function descriptionFaults(document: MarkdownDocument, folder: string): TextFault[] {
  if (asText(document.fields.description)?.trim()) return []
  const written = fieldText(document, 'description')
  const description = cutDescription(written ?? firstParagraph(document.body))
  return [
    {
      code: 'no-description',
      severity: 'warning',
      message: written
        ? 'To YAML its description is not text, and Hermes garbles it.'
        : 'It has no description, so the model sees only its name.',
      fix: description
        ? written
          ? 'Put it in quotes.'
          : 'Describe it with its first paragraph.'
        : null,
      advice: description ? undefined : 'Say in a sentence when to use it.',
      rewrite: description
        ? rewriting((bare) =>
            withField(
              'name' in bare.fields ? bare : withField(bare, 'name', folder),
              'description',
              description,
            ),
          )
        : undefined,
    },
  ]
}
