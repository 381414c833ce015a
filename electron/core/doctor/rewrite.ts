import path from 'node:path'
import { SKILL_FILE } from '../hermes/rules.ts'
import type { SkillEdits } from '../library/skill-edits.ts'
import { decodeText } from '../text/encoding.ts'

/** What is not Unicode is most often Windows' Western encoding. */
export function leniently(data: Buffer): string {
  return decodeText(data)?.text ?? new TextDecoder('windows-1252').decode(data)
}

/** The result is UTF-8, which is all that Hermes reads. */
export function rewriteSkill(
  edits: SkillEdits,
  directory: string,
  change: (text: string) => string,
): void {
  const file = path.join(directory, SKILL_FILE)
  edits.write(file, Buffer.from(change(leniently(edits.read(file)))))
}
