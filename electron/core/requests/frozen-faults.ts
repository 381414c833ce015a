// Why the plan for an entry would not give exactly what its lock has.
import type { PlanRequest } from '../../../shared/plan.ts'
import type { Problem } from '../../../shared/problem.ts'
import { contentDigest } from '../lock/digest.ts'
import { idOf, type LockedEntry, type LockedItem } from '../lock/lock.ts'
import type { ContentCache } from '../sync/content-cache.ts'
import type { Decision } from '../sync/decide.ts'
import type { EntryWork } from '../sync/entry-work.ts'
import { sourceKey } from '../sync/frozen.ts'

type Leeway = Omit<PlanRequest & { type: 'frozen' }, 'type'>

const RELOCK = 'Where the lock was made, update the plugin (satchel sync) to renew it.'

/** `locked` is missing for an entry that is to go. */
export function faultsOf(
  { plan, decisions, record }: EntryWork,
  locked: LockedEntry | undefined,
  leeway: Leeway,
  cache: ContentCache,
): Problem[] {
  const problems = plan.problems.map((one) => (locked ? aboutLock(one, locked) : one))
  const faults = [...problems, ...decisions.flatMap((one) => actionFault(one, leeway) ?? [])]
  if (!locked || !record) return faults

  const offers = Map.groupBy(
    decisions.flatMap(({ offered }) => offered ?? []),
    ({ kind, upstream }) => sourceKey({ kind, path: upstream.path }),
  )
  const hasFailures = decisions.some((one) => one.plan.action === 'fail')
  const isPinned = idOf(locked.at) !== undefined
  const [misplaced, differing]: [Problem[], Problem[]] = [[], []]
  for (const item of locked.items.filter(({ digest }) => digest)) {
    const offer = offers.get(sourceKey({ kind: item.kind, path: item.from }))?.shift()
    if (!offer?.base) {
      const message = `${item.key} cannot be installed from ${item.from || 'the root'} of the source.`
      if (!hasFailures) misplaced.push({ code: 'not-found', message, hint: RELOCK })
    } else if (offer.name !== item.name || offer.key !== item.key) misplaced.push(placeFault(item))
    else if (!(isPinned && leeway.retranslate)) {
      if (contentDigest(offer.base, offer.findings, cache.content) !== item.digest)
        differing.push(contentFault(item, isPinned))
    }
  }
  for (const [folder, commit] of Object.entries(record.after?.submodules ?? {}))
    if ((new Map(Object.entries(locked.submodules ?? {})).get(folder) ?? commit) !== commit)
      faults.push({
        code: 'bad-source',
        message: `The submodule ${folder} is not at the commit that the lock has.`,
        hint: RELOCK,
      })
  // A wrong name changes the texts that mention it, and is the cause.
  return [...faults, ...(misplaced.length > 0 ? misplaced : differing)]
}

/** A source blames a pin for a commit that it lacks, and here that is the lock's. */
function aboutLock(problem: Problem, { at, plugin, items }: LockedEntry): Problem {
  const isAboutCommit = [at, plugin, ...items.map((item) => item.at)].some(
    (version) => version?.commit && problem.message.includes(version.commit),
  )
  return problem.code === 'not-found' && isAboutCommit
    ? { ...problem, hint: `Its history may have been rewritten since it was locked. ${RELOCK}` }
    : problem
}

function actionFault({ plan }: Decision, { keepEdits }: Leeway): Problem | undefined {
  const { action, key, problem, notes } = plan
  const fault = (code: Problem['code'], cause: string, hint: string): Problem => ({
    code,
    message: `${key}${cause}`,
    hint,
  })
  if (problem) return fault(problem.code, `: ${problem.message}`, problem.hint)
  if (action === 'refuse')
    return fault('refused', ' was rejected or revoked in this version.', 'Allow it in Review.')
  if (action === 'archived')
    return fault('in-the-way', " is in Hermes' archive.", 'Restore it (satchel unarchive).')
  if (action === 'conflict')
    return fault(
      'in-the-way',
      ' has edits that conflict with the locked version.',
      'Revert them first (satchel revert). History keeps them.',
    )
  // With no files to name, it was skipped for another reason than an edit.
  if (action === 'skip' && plan.files.length === 0)
    return fault('in-the-way', `: ${notes.join(' ')}`, 'Mend that, and try again.')
  if ((action === 'skip' || action === 'merge') && !keepEdits)
    return fault(
      'in-the-way',
      ' has edits, which the lock does not have.',
      'Revert them (satchel revert), or install around them with --keep-edits.',
    )
  return undefined
}

function placeFault({ name, key }: LockedItem): Problem {
  return {
    code: 'in-the-way',
    message: `The name ${name} or the folder ${key} is taken by another skill.`,
    hint: 'Rename that skill. If a merge has left the name twice in the lock, run: satchel sync, and then: satchel lock',
  }
}

function contentFault({ key }: LockedItem, isPinned: boolean): Problem {
  return {
    code: 'bad-source',
    message: `${key} would get other content than the lock has${isPinned ? ', although its source is at the locked version' : ': its source has changed'}.`,
    hint: isPinned
      ? 'Another release of Satchel may have translated it. Use that release, or accept this translation with --retranslate, and then run: satchel lock'
      : `A folder or a lone file has no earlier version. Put it back as it was. Or else: ${RELOCK}`,
  }
}
