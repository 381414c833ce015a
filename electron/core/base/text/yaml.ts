// YAML as Hermes' parser, PyYAML, reads it: version 1.1, and the last of two equal keys wins.
import { isCollection, parseDocument, visit } from 'yaml'
import { LIMITS, overLimit } from '../limits.ts'
import { isFields, type Fields } from './json.ts'

// oxlint-disable-next-line no-control-regex -- these are what YAML forbids
const UNPRINTABLE = /[\0-\x08\v\f\x0E-\x1F\x7F-\x9F\u2028\u2029\uFEFF\uFFFE\uFFFF]/g
const SIMPLE_LINE = /^([a-z][\w-]{0,99}): (.+)$/
const SPECIAL_WORD = /^(?:y|n|yes|no|on|off|true|false|null|e[-+]?\d+)$/i
/** The library takes these for booleans and numbers. PyYAML does not. */
const TEXT_TO_PYYAML = /^(?:[yn]|[-+]?(?:\.|[\d_]*e[-+]?\d+|[\d_.]*e\d+|0\d*[89]\d*))$/i

/** Undefined unless the text is a mapping that PyYAML would accept. */
export function parseMapping(text: string): Fields | undefined {
  if (text.search(UNPRINTABLE) >= 0) return undefined
  return parseSimpleMapping(text) ?? parseAnyMapping(text)
}

/** Most frontmatter is a line for each string. Reading that directly is some thirty times faster. */
export function parseSimpleMapping(text: string): Fields | undefined {
  const fields = new Map<string, string | boolean>()
  for (const line of text.split('\n').filter(Boolean)) {
    const [, key = '', value = ''] = SIMPLE_LINE.exec(line) ?? []
    if (!key || SPECIAL_WORD.test(key)) return undefined
    if (value === 'true' || value === 'false') fields.set(key, value === 'true')
    else if (/^(?:"[^"\\]*"|'[^']*')$/.test(value)) fields.set(key, value.slice(1, -1))
    else if (needsNoQuotes(value)) fields.set(key, value)
    else return undefined
  }
  return Object.fromEntries(fields)
}

/** With `isAsWritten`, a value such as `1.10`, `0755` or `on` stays the text that it is. */
export function parseAnyMapping(text: string, isAsWritten = false): Fields | undefined {
  const document = parseDocument(text, { version: '1.1', uniqueKeys: false, prettyErrors: false })
  if (document.errors.length + document.warnings.length > 0) return undefined

  let acceptable = true
  let aliases = 0
  visit(document, {
    Pair(_, pair) {
      if (isCollection(pair.key)) acceptable = false
    },
    Scalar(_, scalar) {
      const { value, source = '', tag } = scalar
      if (value === null || typeof value === 'string') return
      const isRespelled = isAsWritten && JSON.stringify(value) !== source
      if (isRespelled || (!tag && TEXT_TO_PYYAML.test(source))) scalar.value = source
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

function needsNoQuotes(text: string): boolean {
  return /^[A-Za-z]/.test(text) && !/: | #|[\s:]$|[\t\n\r]/.test(text) && !SPECIAL_WORD.test(text)
}

function tooManyAliases(): Error {
  return overLimit(`Its YAML expands to more than ${LIMITS.yamlAliases} aliases.`)
}

/** A string on one line, quoted only where YAML would read it as something else. */
export function yamlText(text: string): string {
  return needsNoQuotes(text) && text.search(UNPRINTABLE) < 0 ? text : quotedYamlText(text)
}

export function quotedYamlText(text: string): string {
  return JSON.stringify(text).replace(
    UNPRINTABLE,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  )
}
