// YAML as Hermes' parser, PyYAML, reads it: version 1.1, and the last of two equal keys wins.
import { isCollection, parseDocument, visit } from 'yaml'
import { LIMITS, overLimit } from '../limits.ts'
import { isFields, type Fields } from './json.ts'

const UNPRINTABLE = /[^\P{Cc}\t\n\r]|[\u2028\u2029\uFEFF\uFFFE\uFFFF]/gu
const PLAIN_TEXT = /^\p{L}(?!.*(?:: | #|[\s:]$))[^\t\n\r]*$/u
const SPECIAL_WORD = /^(?:y|n|yes|no|on|off|true|false|null|e[-+]?\d+)$/i

/** Undefined unless the text is a mapping that PyYAML would accept. */
export function parseMapping(text: string): Fields | undefined {
  if (text.search(UNPRINTABLE) >= 0) return undefined
  const document = parseDocument(text, { version: '1.1', uniqueKeys: false, prettyErrors: false })
  if (document.errors.length + document.warnings.length > 0) return undefined

  let acceptable = true
  let aliases = 0
  visit(document, {
    Pair(_, pair) {
      if (isCollection(pair.key)) acceptable = false
    },
    Alias(_, alias) {
      aliases += 1
      if (aliases > LIMITS.yamlAliases) throw tooManyAliases()
      if (!alias.resolve(document)) acceptable = false
    },
  })
  if (!acceptable) return undefined

  try {
    const value: unknown = document.toJS({ maxAliasCount: LIMITS.yamlAliases }) ?? {}
    return isFields(value) ? value : undefined
  } catch (error) {
    if (error instanceof ReferenceError) throw tooManyAliases()
    return undefined
  }
}

function tooManyAliases(): Error {
  return overLimit(`Its YAML expands to more than ${LIMITS.yamlAliases} aliases.`)
}

/** A string on one line, quoted only where YAML would read it as something else. */
export function yamlText(text: string): string {
  if (PLAIN_TEXT.test(text) && !SPECIAL_WORD.test(text) && text.search(UNPRINTABLE) < 0) return text
  return JSON.stringify(text).replace(
    UNPRINTABLE,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  )
}
