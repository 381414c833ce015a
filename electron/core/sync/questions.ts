// What a plan must not do without asking.
import { changesFiles, type Question } from '../../../shared/plan.ts'
import { count } from '../../../shared/words.ts'
import type { Decision } from './decide.ts'
import type { Survey } from './survey.ts'

/** `departures` are the decisions on `survey.gone`. */
export function removalQuestion(
  { entry, previous, items, records, catalog }: Survey,
  departures: readonly Decision[],
): Question | undefined {
  const removed = departures.filter(({ plan }) => plan.action === 'remove').length
  const ask = (kind: Question['kind'], message: string): Question => ({
    id: `${kind}:${entry.name}`,
    kind,
    message,
  })
  if (items.length === 0 && catalog.broken.length === 0 && (removed > 0 || !previous)) {
    const loss = removed > 0 ? ` Going ahead removes its ${count(removed, 'installed item')}.` : ''
    return ask('nothing-found', `Nothing to import was found for ${entry.name}.${loss}`)
  }
  const orphans = records.filter(({ orphaned }) => orphaned).length
  if (removed === 0 || (departures.length - orphans) * 2 <= records.length - orphans)
    return undefined
  return ask(
    'mass-removal',
    `This removes ${removed} of the ${count(records.length, 'item')} of ${entry.name}.`,
  )
}

export function contentQuestions({ entry }: Survey, decisions: readonly Decision[]): Question[] {
  const items = decisions.map(({ plan }) => plan)
  // An update that waits on a conflict counts, since resolving it installs upstream's content.
  const arriving = decisions.filter(({ plan, change }) =>
    plan.action === 'conflict' ? change : changesFiles(plan) && plan.action !== 'remove',
  )
  const review: Question = {
    id: `review:${entry.name}`,
    kind: 'review',
    message: `${entry.name} has "trust: review", and ${count(arriving.length, 'item')} would be new or changed.`,
  }
  return [
    ...(entry.trust === 'review' && arriving.length > 0 ? [review] : []),
    ...items
      .filter(({ action }) => action === 'replace')
      .map(({ key }): Question => ({
        id: `unmanaged:${key}`,
        kind: 'unmanaged',
        key,
        alternative: mergeAnswer(key),
        message: `skills/${key} was not installed by Satchel, and differs from upstream.`,
      })),
  ]
}

export function mergeAnswer(key: string): string {
  return `merge:${key}`
}
