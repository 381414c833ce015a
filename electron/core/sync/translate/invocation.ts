// What Claude Code does when a skill is invoked, put into words that Hermes' model can follow.
import { fieldText, type MarkdownDocument } from '../../base/text/frontmatter.ts'
import { asTextList } from '../../base/text/json.ts'

const INSTRUCTION = '{{instruction}}'
const MEANING =
  'the instruction that the user gave with this skill (Hermes appends it to a slash command), or their request if there is none'

export function isOnlyForUser({ fields }: MarkdownDocument): boolean {
  return String(fields['disable-model-invocation']).toLowerCase() === 'true'
}

/** The body, opened by a note wherever Hermes lacks something that it relies on. */
export function explainInvocation(
  document: MarkdownDocument,
  isCommand: boolean,
  notes: Set<string>,
): string {
  const lines: string[] = []
  if (isOnlyForUser(document)) {
    lines.push('Use this skill only when the user asks for it. Never start it on your own.')
    notes.add('Marked as for use only when the user asks.')
  }

  const body = document.body
    .replace(/\$ARGUMENTS\[(\d+)\]/g, (_, index: string) => `{{argument ${Number(index) + 1}}}`)
    .replace(/\$ARGUMENTS\b|\$\{ARGUMENTS\}/g, INSTRUCTION)
  const meanings = argumentMeanings(document, body, isCommand)
  if (meanings.length > 0) {
    const hint = fieldText(document, 'argument-hint')?.replace(/\s+/g, ' ')
    lines.push(
      [`${INSTRUCTION} stands for ${MEANING}.`, ...meanings, ...(hint ? [`Expected: ${hint}`] : [])]
        .filter(Boolean)
        .join(' '),
    )
    notes.add('Its arguments now mean the instruction that Hermes appends to a slash command.')
  }

  if (/!`(?<!\S!`)[^`\n]+`|```!(?<![^\n]```!)/.test(body)) {
    lines.push(
      'Where an exclamation mark directly precedes a command in backticks, run that command and use its output.',
    )
    notes.add('Its inline shell commands are left for the model to run.')
  }

  if (lines.length === 0) return body
  const quote = lines.map((line) => `> ${line}\n`).join('>\n')
  const opening = `\n${quote}\n`.replaceAll('\n', document.lineEnd)
  return opening + body.replace(/^(\r?\n)+/, '')
}

/** One entry for each form of argument in use. The plain form needs no further words. */
function argumentMeanings(document: MarkdownDocument, body: string, isCommand: boolean): string[] {
  const names = asTextList(document.fields.arguments).flatMap((list) => list.split(/[\s,]+/))
  const named = names.filter((name) => name && body.includes(`$${name}`))
  // `$1` is as often a price or a shell parameter, so it is explained and never replaced.
  const takesArguments = isCommand || 'argument-hint' in document.fields
  const hasPositions = takesArguments && /\$\d(?![\w/%-]|[.,]\d)/.test(body)
  return [
    ...(body !== document.body ? [''] : []),
    ...(body.includes('{{argument ') ? ['{{argument 1}} is its first word, and so on.'] : []),
    ...(hasPositions
      ? ['Outside of scripts, a dollar sign and a digit stand for its words in order.']
      : []),
    ...named.map((name) => `$${name} is its word number ${names.indexOf(name) + 1}.`),
  ]
}
