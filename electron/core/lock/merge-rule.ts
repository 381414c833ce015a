// git has no other way than this rule to join two additions at one place of a sorted file.
import path from 'node:path'
import { readIfExists } from '../base/files.ts'
import { decodeText, lineEndOf } from '../base/text/encoding.ts'
import type { FileWrite } from '../store/file-changes.ts'
import { LOCK_FILE } from './file.ts'

const MERGE_RULE = `${LOCK_FILE} merge=union`

/** A rule of the user's own for the lock stays. */
export function addMergeRule(lockFile: string): FileWrite[] {
  return editAttributes(lockFile, (text) => {
    if (text.includes(LOCK_FILE)) return text
    const lineEnd = lineEndOf(text)
    return `${text}${text === '' || text.endsWith('\n') ? '' : lineEnd}${MERGE_RULE}${lineEnd}`
  })
}

export function removeMergeRule(lockFile: string): FileWrite[] {
  return editAttributes(lockFile, (text) =>
    text
      .split(/(?<=\n)/)
      .filter((line) => line.trim() !== MERGE_RULE)
      .join(''),
  )
}

function editAttributes(lockFile: string, edit: (text: string) => string): FileWrite[] {
  const file = path.join(path.dirname(lockFile), '.gitattributes')
  const original = readIfExists(file) ?? null
  const text = original ? decodeText(original) : ''
  const edited = edit(text)
  return edited === text
    ? []
    : [{ path: file, original, data: edited ? Buffer.from(edited) : null }]
}
