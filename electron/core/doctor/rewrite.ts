import { isUtf8 } from 'node:buffer'
import path from 'node:path'
import { decodeText, isText } from '../base/text/encoding.ts'
import { parseMarkdown, renderMarkdown, type MarkdownDocument } from '../base/text/frontmatter.ts'
import { SKILL_FILE } from '../hermes/rules.ts'
import type { SkillEdits } from '../library/skill-edits.ts'

const HEADING_THEN_PROSE = /\n\r?\n#+ [^]*?\n(?![\w.-]+:\s|[#-])\S/

/** The repair for what is not Unicode: most often it is Windows' Western encoding, in a few stray bytes. */
function fromWindows1252(data: Buffer): string {
  return data.toString('latin1').replace(/[\x80-\xff]+/g, (run) => {
    const bytes = Buffer.from(run, 'latin1')
    return new TextDecoder(isUtf8(bytes) ? 'utf-8' : 'windows-1252').decode(bytes)
  })
}

/** The result is UTF-8, which is all that Hermes reads. */
export function rewriteSkill(
  edits: SkillEdits,
  directory: string,
  change: (text: string) => string,
): void {
  const file = path.join(directory, SKILL_FILE)
  const data = edits.read(file)
  edits.write(file, Buffer.from(change(isText(data) ? decodeText(data) : fromWindows1252(data))))
}

export function rewriting(
  change: (document: MarkdownDocument) => MarkdownDocument,
): (text: string) => string {
  return (text) => renderMarkdown(change(parseMarkdown(withClosingFence(text))))
}

/** Frontmatter that was never closed ends at its first blank line or heading. */
export function withClosingFence(text: string): string {
  if (!/^\s*---\s*\n[\w-]+:/.test(text) || isClosed(text.trimStart())) return text
  return text.replace(
    /^\s*---\s*\n(?:[^\s#-].*\r?\n|[ \t-].*\r?\n)+/,
    (head) => `${head}---${head.endsWith('\r\n') ? '\r\n' : '\n'}`,
  )
}

/** Three hyphens after a heading and some prose are a rule in the body, not a fence. */
function isClosed(text: string): boolean {
  const fence = text.search(/\n---[ \t]*(?:\r?\n|$)/)
  if (fence < 0) return false
  return !HEADING_THEN_PROSE.test(text.slice(0, fence)) || !parseMarkdown(text).repaired
}
