import type { Entry } from '../../../shared/sources.ts'
import { nameOf, parentOf } from '../base/paths.ts'
import type { Home } from '../hermes/home.ts'
import { isPersonalSource } from '../sources/personal.ts'
import type { State } from '../store/records.ts'
import { sentCopies } from '../store/sent-copies.ts'
import { targetFolder } from '../store/targets.ts'
import { excluding } from './selection.ts'

/** What Satchel installed for Claude Code or sent there lies among the user's own skills, and does not come back. */
export function withoutInstallsForClaude(home: Home, entry: Entry, { items }: State): Entry {
  if (!isPersonalSource(entry)) return entry
  const folder = targetFolder('claude')
  const installed = [...items.keys()].filter((key) => parentOf(key) === folder).map(nameOf)
  const own = new Set(
    items.values().flatMap((item) => (item.entry === entry.name ? [item.upstream.path] : [])),
  )
  // One that came from there and was sent back is still the user's own.
  const sent = [...sentCopies(home, folder).keys()].filter((name) => !own.has(`skills/${name}`))
  return excluding(
    entry,
    [...installed, ...sent].map((name) => `./skills/${name}`),
  )
}
