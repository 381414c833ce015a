// `install NAME` for whatever a search lists under that name.
import { SatchelError } from '../base/errors.ts'
import { stemOf } from '../base/paths.ts'
import type { Task } from '../base/task.ts'
import type { Home } from '../hermes/home.ts'
import { listedIn, type Listed } from './entries.ts'
import { knownTaps } from './known.ts'
import { refreshTaps } from './taps.ts'

/** Whether it is a bare name, or `plugin@marketplace`. */
export function isName(text: string): boolean {
  return /^[\p{L}\p{N}_][\p{L}\p{N}_.-]*(?:@[\w.-]+)?$/u.test(text)
}

/**
 * The reference for such a name. A skill of a tap that was added comes first and keeps its name,
 * as does a name that nothing has.
 */
export async function referenceFor(
  home: Home,
  name: string,
  task: Task & { dryRun?: boolean },
): Promise<string> {
  if (!task.dryRun) await refreshTaps(home, { ...task, onlyNew: true })
  const isIt = (own: string): boolean => own.toLowerCase() === name.toLowerCase()
  const listed = listedIn(home, knownTaps(home))
  const isAddedSkill = ({ kind, tap, path, name: own }: Listed): boolean =>
    kind === 'skill' && tap.origin !== 'imported' && [own, stemOf(path)].some(isIt)
  if (listed.some(isAddedSkill)) return name
  if (name.includes('@')) return `/plugin install ${name}`

  const { skill, plugin = [] } = Object.groupBy(
    listed.filter((one) => isIt(one.name)),
    ({ kind }) => kind,
  )
  const references = (skill ?? plugin).map(({ reference }) => reference)
  if (references.length <= 1) return references[0] ?? name
  throw new SatchelError(
    'not-found',
    `"${name}" is in more than one place.`,
    `Name one of: ${references.join(', ')}`,
  )
}
