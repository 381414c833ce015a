import { lstatSync, readdirSync, readFileSync, statSync } from 'node:fs'
import path from 'node:path'
import type { FileContent, SkillFile } from '../../../shared/library.ts'
import { compareText } from '../../../shared/words.ts'
import { carriedKind } from '../base/carried.ts'
import { ifExists, SatchelError } from '../base/errors.ts'
import { isConfined, joinPath } from '../base/paths.ts'
import { decodeText, isText } from '../base/text/encoding.ts'
import { SKILL_FILE, SKIPPED_FOLDERS } from '../hermes/rules.ts'

const MAX_SHOWN_BYTES = 1024 ** 2

/** SKILL.md first. */
export function listSkillFiles(directory: string): SkillFile[] {
  function filesIn(folder: string): SkillFile[] {
    return (ifExists(() => readdirSync(path.join(directory, folder))) ?? []).flatMap((name) => {
      const file = joinPath(folder, name)
      const stats = lstatSync(path.join(directory, file), { throwIfNoEntry: false })
      if (!stats || carriedKind(name) === 'litter' || SKIPPED_FOLDERS.has(name)) return []
      return stats.isDirectory() ? filesIn(file) : [{ path: file, size: stats.size }]
    })
  }
  const rank = (file: SkillFile): number => Number(file.path !== SKILL_FILE)
  return filesIn('').toSorted((a, b) => rank(a) - rank(b) || compareText(a.path, b.path))
}

export function readSkillFile(directory: string, file: string): FileContent {
  const location = path.join(directory, file)
  const stats = isConfined(file) ? ifExists(() => statSync(location)) : undefined
  if (!stats?.isFile()) {
    throw new SatchelError(
      'not-found',
      `The skill has no file ${file}.`,
      'It may have just been removed.',
    )
  }
  if (stats.size > MAX_SHOWN_BYTES) return { type: 'too-large', size: stats.size }
  const data = readFileSync(location)
  return isText(data)
    ? { type: 'text', text: decodeText(data) }
    : { type: 'binary', size: stats.size }
}
