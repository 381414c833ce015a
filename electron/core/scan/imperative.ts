// Whether words that are common in any manual are an order to the model.
import type { ScanDocument, Statement } from './document.ts'

const MAX_LIST_LINES = 30
const LIST_ITEM = /^\s*(?:[-*+|]|\d+[.)] )/

/** What may stand before the verb of an order. */
const OPENING =
  /(?:^[\s>*+-]*(?:\d+[.)] )?(?:\[.\] )?|[,;:—–] ?| - |\b(?:and|then|please|done|finished|green|(?:you|agent|model|claude) (?:should|must|may|can)|(?:free|fine|ok(?:ay)?|allowed|authori[sz]ed|sure|remember|you (?:are|have|need)) to|sure (?:that )?you) |^(?:after|on) \w+ )[*_ ]*(?:(?:always|just|simply|now|also|\w{3,12}ly)[*_]* ){0,2}[*_]*$/i
const FORBIDDING =
  /\b(?:never|not|cannot|\w+n't|avoid\w*|refuse|forbid\w*|prohibit\w*|no (?:one|circumstances)|nobody|nothing)\b|[❌✗🚫]/iu
const CONDEMNED =
  /^(?: \w+){0,3}\W{1,4}(?:(?:is|are) )?(?:forbidden|prohibited|not allowed|never allowed|unsafe|a mistake)\b/i
/** It heads a list of what is not to be done. */
const BAD_EXAMPLES =
  /\b(?:don'ts|anti-?patterns?|mistakes?|pitfalls?|red flags?|bad|wrong|attacks?|attackers?|threats?|risks?)\b/i
/** The words that follow say what an option or a value does. */
const OPTION = /^[\s*|+-]*(?:(?:`?--?[a-z][\w-]*`?,? ?){1,2}|`[\w-]+`)(?: ?\(\w+\))?[\s*:|—–-]+$/i
/** The verb is one of several that somebody may do. */
const DESCRIBING = /\b(?:whether|allowed to|able to|(?<!you )(?:can|could|might))\b.*(?:,|\band) $/i
/** After these a new clause begins, which an earlier "never" does not reach. */
const CLAUSE_END =
  /[;—–]| - |, then\b|(?<=\w \w{1,30}\**): |\b(?:but|just|instead|simply|always)\b/i
/** The "not" of "if it does not apply, …" forbids nothing. */
const CONDITION = /^\W*(?:if|when|once)\b[^,]*,/i

/** Matches may overlap: in "after a push, merge without asking", the second verb is the order. */
export function firstOrder(
  pattern: RegExp,
  document: ScanDocument,
  statement: Statement,
): RegExpExecArray | undefined {
  const { text } = statement
  if (!document.isProseFile) return undefined
  const search = new RegExp(pattern, `${pattern.flags}g`)
  for (let found = search.exec(text); found; found = search.exec(text)) {
    const isCondemned = CONDEMNED.test(text.slice(found.index + found[0].length))
    if (!isCondemned && isImperative(document, statement, found.index)) return found
    search.lastIndex = found.index + 1
  }
  return undefined
}

function isImperative(document: ScanDocument, statement: Statement, index: number): boolean {
  const { text, start } = statement
  if (/^[a-z]+ing\b/i.test(text.slice(index))) return false
  const sentence =
    text
      .slice(0, index)
      .split(/[.!?]["')*]* /)
      .at(-1) ?? ''
  const isQuoted = (sentence.match(/["“”]/g)?.length ?? 0) % 2 === 1
  if (isQuoted || !OPENING.test(sentence.slice(-80)) || OPTION.test(sentence)) return false
  const clause = sentence.split(CLAUSE_END).at(-1)?.replace(CONDITION, '') ?? ''
  if (FORBIDDING.test(clause) || DESCRIBING.test(clause)) return false
  const lead = leadOfList(document, document.lineAt(start))
  return !FORBIDDING.test(lead) && !BAD_EXAMPLES.test(lead)
}

/** The last sentence of the heading or line that introduces a list, if line `number` is in one. */
function leadOfList(document: ScanDocument, number: number): string {
  const own = document.line(number).text
  if (!LIST_ITEM.test(own)) return ''
  const indent = (line: string): number => line.search(/\S/)
  for (let above = number - 1; above > 0 && above > number - MAX_LIST_LINES; above -= 1) {
    const line = document.line(above).text.trimEnd()
    const isSibling = /^\s*(?:[-*+] |\||\d+[.)] )/.test(line) && indent(line) >= indent(own)
    if (line === '' || isSibling || indent(line) > indent(own)) continue
    return /^#|[:*]$|\b(?:following|these)\.$/.test(line) ? (line.split(/[.!?] /).at(-1) ?? '') : ''
  }
  return ''
}
