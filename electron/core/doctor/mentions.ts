// Where a skill names one of its own files. Paths are from the skill's folder.
import { nameOf } from '../base/paths.ts'
import { SKILL_FILE } from '../hermes/rules.ts'
import { readTree } from '../store/skill-folder.ts'

/** A web address that happens to end the same way stays as it is. */
export function withMentionsMoved(text: string, from: string, to: string): string {
  const mention = String.raw`(?<![\w-])${from.replace(/[^\w/]/g, '\\$&')}`
  return text.replace(new RegExp(String.raw`://[^\s)\]]+|${mention}`, 'g'), (found) =>
    found === from ? to : found,
  )
}

/** The first file besides SKILL.md and the file itself. */
export function otherFileNaming(directory: string, file: string): string | undefined {
  const naming = new Set<string>()
  const tree = readTree(directory, null, (hash, data) => {
    if (data.includes(nameOf(file))) naming.add(hash)
  })
  return tree?.find(({ path, hash }) => naming.has(hash) && path !== SKILL_FILE && path !== file)
    ?.path
}
