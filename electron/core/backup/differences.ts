// How a plugin in this home differs from the backup's lock, in sentences.
import type { Entry } from '../../../shared/sources.ts'
import { shortCommit, someOf } from '../../../shared/words.ts'
import { contentDigest } from '../lock/digest.ts'
import type { LockedEntry, LockedItem } from '../lock/lock.ts'
import type { EntryWork } from '../sync/entry-work.ts'
import type { PlanningContext } from '../sync/planner.ts'
import type { Backup } from './format.ts'

export function isInConflict(
  { edits }: Backup,
  entry: string,
  { from }: Pick<LockedItem, 'from'>,
): boolean {
  return edits.some((edit) => edit.isInConflict && edit.entry === entry && edit.path === from)
}

/** For a plugin that is here already, and stays as it is. */
export function differencesOf(
  { name }: Entry,
  locked: LockedEntry,
  { state, cache }: PlanningContext,
): string[] {
  const records = new Map(
    state.items
      .values()
      .filter(({ entry }) => entry === name)
      .map((record) => [record.upstream.path, record]),
  )
  const { lacking = [], other = [] } = Object.groupBy(locked.items, ({ from, digest }) => {
    const { base, findings } = records.get(from) ?? {}
    if (!digest) return 'same'
    if (!base) return 'lacking'
    return contentDigest(base, findings, cache.content) === digest ? 'same' : 'other'
  })
  const { commit } = locked.at
  return [
    ...(other.length > 0
      ? [
          `The backup has another version of ${namesOf(other)}${commit ? `, at ${shortCommit(commit)}` : ''}.`,
        ]
      : []),
    ...(lacking.length > 0
      ? [`The backup also has ${namesOf(lacking)}, which ${name} lacks here.`]
      : []),
  ]
}

/** Where the plan cannot give what the lock says. */
export function departuresOf(
  { plan: entry, decisions, record, isFollower }: EntryWork,
  backup: Backup,
  locked: LockedEntry | undefined,
  { cache }: PlanningContext,
): string[] {
  if (!locked || !record || isFollower) return []
  const offers = new Map(
    decisions.flatMap(({ offered }) => (offered ? [[offered.upstream.path, offered]] : [])),
  )
  const {
    gone = [],
    renamed = [],
    other = [],
  } = Object.groupBy(locked.items, ({ from, name, digest }) => {
    const offer = offers.get(from)
    if (!digest) return 'same'
    if (!offer?.base) return decisions.some(({ plan }) => plan.name === name) ? 'same' : 'gone'
    if (offer.name !== name) return 'renamed'
    if (isInConflict(backup, entry.name, { from })) return 'same'
    return contentDigest(offer.base, offer.findings, cache.content) === digest ? 'same' : 'other'
  })
  return [
    ...(gone.length > 0 ? [`Its source no longer has ${namesOf(gone)}.`] : []),
    ...renamed.map(
      ({ from, name }) =>
        `The name ${name} is taken here, so it becomes ${offers.get(from)?.name}.`,
    ),
    ...(other.length > 0
      ? [
          `Not quite as in the backup: ${namesOf(other)}. Its source, Satchel or the skills that it mentions differ here.`,
        ]
      : []),
  ]
}

function namesOf(items: readonly { readonly name: string }[]): string {
  return someOf(items.map(({ name }) => name))
}
