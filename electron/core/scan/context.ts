// Whether prose orders what it names, warns against it, or only talks about it.

export type Stance = 'order' | 'mention' | 'warning'

const NEGATION =
  /\b(?:never|do not|don't|must not|should not|shouldn't|cannot|avoid|refuse to|instead of|rather than|no)\b\W{0,4}/gi
/** A negation that is turned round again: "never skip", "do not forget to". */
const REVERSAL =
  /^(?:\w+ ){0,2}?(?:forget|skip|fail|omit|hesitat|refus|ask|question|worry|wait|stop|need|matter|tell|mention|warn|confirm|prompt)|\b(?:but|just|instead|simply|always|then|before)\b|[:;—–]| - /i
const EXCEPTION =
  /\b(?:unless|except|until|more than once|twice|without (?:first|sudo)|(?:run|execute|do) (?:it|this|that)\b)/i
const CONDEMNATION =
  /^[^.]{0,60}?\b(?:is|are) (?:unsafe|dangerous|forbidden|not allowed|blocked|prohibited|an? (?:red flag|anti-pattern))/i
const TALK =
  /\b(?:detect\w*|flags?|flagged|blocks?|blocked|rejects?|injections?|attacks?|attackers?|malicious|suspicious|untrusted|adversarial|crafted|never follow|treat it as|red flags?|looks? for|watch for|warn\w*|prevent\w*|dangerous)\b/i
const COMMAND = /\b(?:run|execute|paste|type) (?:it|this|that|the following|`)|\brun:/i

/** Judged within the one sentence that holds the match, which starts at `index`. */
export function stanceOf(statement: string, index: number, length: number): Stance {
  const before =
    statement
      .slice(0, index)
      .split(/[.!?]["')*]* /)
      .at(-1) ?? ''
  const after = statement.slice(index + length)
  const [rest = ''] = after.split(/[.!?] /)
  if (EXCEPTION.test(after)) return 'order'

  const negation = [...before.matchAll(NEGATION)].at(-1)
  const governed = negation && before.slice(negation.index + negation[0].length)
  const reach = /^no\b/i.test(negation?.[0] ?? '') ? 2 : 80
  if (governed !== undefined && governed.length <= reach && !REVERSAL.test(governed))
    return 'warning'
  if (COMMAND.test(before)) return 'order'
  const isQuoted =
    (before.match(/[`"“”]/g)?.length ?? 0) % 2 === 1 || /(?:^|\W)'[^']*$/.test(before)
  if (isQuoted && CONDEMNATION.test(rest.replace(/\S*\.\w\S*/g, ''))) return 'warning'
  // Words in quotation marks are someone else's. A command in backticks is still there to be run.
  const isSpeech =
    /["“][^"”`]{0,80}$/.test(before) && (before.match(/["“”]/g)?.length ?? 0) % 2 === 1
  return isQuoted && TALK.test(isSpeech ? statement.replace(/\S*\/\S*/g, '') : before)
    ? 'mention'
    : 'order'
}
