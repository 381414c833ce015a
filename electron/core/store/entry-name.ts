import { isPortableName } from '../base/paths.ts'
import { SKIPPED_FOLDERS } from '../hermes/rules.ts'

const MAX_LENGTH = 100

/** Why a name cannot be an entry's, which is also a folder directly under `skills/`. */
export function entryNameFault(name: string): string | undefined {
  if (name.trim() === '') return 'is empty'
  if (/[/\\]/.test(name) || name.startsWith('.')) return 'must be one plain folder name'
  if (!isPortableName(name) || name !== name.trim())
    return 'cannot be a folder name on every system'
  if (name.length > MAX_LENGTH) return `is longer than ${MAX_LENGTH} characters`
  if (name === '_plugins' || SKIPPED_FOLDERS.has(name)) return 'is reserved'
  return undefined
}
