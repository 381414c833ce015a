import type { Entry } from '../../../shared/sources.ts'
import { nameOf, parentOf } from '../base/paths.ts'
import { isPersonalSource } from '../sources/personal.ts'
import type { State } from '../store/records.ts'
import { targetFolder } from '../store/targets.ts'
import { excluding } from './selection.ts'

/** What Satchel installed for Claude Code lies among the user's own skills, and was not allowed for Hermes. */
export function withoutInstallsForClaude(entry: Entry, { items }: State): Entry {
  if (!isPersonalSource(entry)) return entry
  const folder = targetFolder('claude')
  const installed = [...items.keys()].filter((key) => parentOf(key) === folder)
  return excluding(
    entry,
    installed.map((key) => `./skills/${nameOf(key)}`),
  )
}
