import type { Home } from '../../hermes/home.ts'
import { readDatabase } from '../../store/database.ts'
import { digestOf, harnessOf, rulingId } from '../../store/marks.ts'
import type { Operation } from '../../store/records.ts'

/**
 * An approval of journal format 1 names no target, but the operation that recorded it shows one.
 * Gives the targets by digest, and reads History only if it is asked.
 */
export function formerTargetsIn(home: Home): (digest: string) => string[] {
  let byDigest: Map<string, Approved[]> | undefined
  return (digest) => {
    byDigest ??= Map.groupBy(
      readDatabase(home, (database) => database.operations().flatMap(approvedIn).toArray()),
      (one) => one.digest,
    )
    return (byDigest.get(digest) ?? []).map(({ key }) => harnessOf(key))
  }
}

interface Approved {
  readonly digest: string
  readonly key: string
}

function approvedIn({ skills, marks }: Operation): Approved[] {
  const allowed = new Set(
    marks.flatMap(({ after }) => (after?.type === 'ruling' && after.isAllowed ? after.id : [])),
  )
  if (allowed.size === 0) return []
  const released = marks.flatMap(({ before, after }) =>
    before?.type === 'held' && !after ? before : [],
  )
  const installed = skills.flatMap(({ after: { key, record } }) => {
    const base = record?.pending?.base ?? record?.base
    return base ? { key, digest: digestOf(base) } : []
  })
  return [...released, ...installed].filter(({ digest }) => allowed.has(rulingId(digest)))
}
