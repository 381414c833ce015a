import { estimateCost } from '../../../../shared/budget.ts'
import type { PlanRequest } from '../../../../shared/plan.ts'
import type { Entry } from '../../../../shared/sources.ts'
import type { InstalledSkill } from '../../../../shared/taps.ts'
import { compareText, someOf } from '../../../../shared/words.ts'
import { SatchelError, toProblem } from '../../base/errors.ts'
import type { Home } from '../../hermes/home.ts'
import { heldAt, heldItems } from '../../store/marks.ts'
import { directoryOf } from '../../store/place.ts'
import { readState } from '../../store/state.ts'
import { targetKind, targetValue } from '../../store/targets.ts'
import type { Decision } from '../../sync/decide.ts'
import { depart } from '../../sync/departures.ts'
import { readTrusted } from '../../sync/gate/policy.ts'
import { isTrusted } from '../../sync/gate/trusted-address.ts'
import type { PlanDraft } from '../../sync/plan.ts'
import { planRemoval } from '../../sync/entry-removal.ts'
import { emptyPlan, type EntryWork } from '../../sync/entry-work.ts'
import { planEntries, type PlanningContext } from '../../sync/planner.ts'
import { entryForSkill, type Located } from './entries.ts'
import { skillsNamedIn } from './named.ts'
import type { SkillReference } from './reference.ts'
import { requireAsShown } from './shown.ts'

export async function draftInstall(
  request: PlanRequest & { type: 'install' },
  known: readonly Entry[],
  context: PlanningContext,
): Promise<PlanDraft> {
  const { cache, fetcher, task } = context
  const target = targetValue(request.target ?? 'hermes', request.project)
  const [found, failed]: [Located[], PlanDraft['work']] = [[], []]
  const notes: string[] = []
  const take = async (reference: SkillReference): Promise<void> => {
    const entries = [...known, ...found.map(({ entry }) => entry)]
    const located = await entryForSkill(reference, target, entries, context)
    if (request.shownAt) await requireAsShown(located, request.shownAt, context)
    // On the entry, so that it holds whatever becomes of the item upstream, and in another home.
    const entry = { ...located.entry, requested: located.entry.include ?? ['*'] }
    const isNew = !entries.includes(located.entry)
    found.push(request.reviewAll && isNew ? { ...located, entry } : located)
  }
  for (const text of request.references) {
    try {
      const named = await skillsNamedIn(cache.home, fetcher, text, {
        ...task,
        dryRun: context.isDryRun,
      })
      notes.push(...named.notes)
      for (const reference of named.references) await take(reference)
    } catch (error) {
      task.signal?.throwIfAborted()
      if (request.references.length === 1) throw error
      failed.push({ plan: { ...emptyPlan(text), problems: [toProblem(error)] }, decisions: [] })
    }
  }
  const entries = [...new Set(found.map(({ entry }) => entry))]
  const work = await planEntries(entries, {
    ...context,
    gate: {
      ...context.gate,
      reviewAll: request.reviewAll,
      onlyPaths: found.map(({ item }) => item.path),
    },
  })
  if (request.references.length === 1 && found.length === 1) requireProgress(work, found)
  return {
    title: `Install ${someOf(
      found.map(({ item }) => item.name),
      3,
    )}`,
    work: [...work.map((one) => withoutOthersWaiting(one, found, context)), ...failed],
    warnings: notes,
    configEdit: { put: entries },
  }
}

/** The rest of a pack, if it waits as it did before, is no part of the install. */
function withoutOthersWaiting(
  work: EntryWork,
  found: readonly Located[],
  { state, isDryRun }: PlanningContext,
): EntryWork {
  // A dry run reads from a temporary cache, and so renews every mark.
  const isOther = ({ held, marks = [], change }: Decision): boolean =>
    held?.state === 'waiting' &&
    marks.every(
      ({ before }) => isDryRun && before && 'digest' in before && before.digest === held.digest,
    ) &&
    !change &&
    !found.some(({ item }) => item.path === held.offer.upstream.path)
  const others = new Set(work.decisions.filter(isOther).map(({ plan }) => plan.key))
  if (others.size === 0) return work
  const items = work.plan.items.filter(({ key }) => !others.has(key))
  const newcomers = found
    .filter(({ entry }) => entry.name === work.plan.name)
    .map(({ item }) => item)
    .filter(({ name }) => items.some((one) => one.name === name && !state.items.has(one.key)))
  return {
    ...work,
    decisions: work.decisions.filter((decision) => !isOther(decision)),
    plan: { ...work.plan, items, addedTokens: estimateCost(newcomers) || undefined },
  }
}

/** A skill that cannot be installed is an error, and leaves no entry behind. */
function requireProgress([work]: PlanDraft['work'], [located]: readonly Located[]): void {
  const items = work?.plan.items ?? []
  const item = items.length > 1 ? items.find(({ name }) => name === located?.item.name) : items[0]
  if (item?.problem)
    throw new SatchelError(item.problem.code, item.problem.message, item.problem.hint)
  if (item?.action !== 'refuse') return
  throw new SatchelError(
    'refused',
    `You have turned down this version of ${item.name}.`,
    'To allow it after all, find it in Review, or with: satchel review --all',
  )
}

/** Removes one skill, and its entry too if that brought nothing else. One with edits stays. */
export function draftUninstall(
  key: string,
  known: readonly Entry[],
  context: PlanningContext,
): PlanDraft {
  const { state, cache } = context
  const [record, held] = [state.items.get(key), heldAt(state, key)]
  const item = record ?? held?.offer
  if (!item)
    throw new SatchelError(
      'not-found',
      `Satchel did not install ${key}.`,
      'See what it did with: satchel installed',
    )
  const title = `Uninstall ${item.name}`
  const others = [
    ...state.items.values(),
    ...heldItems(state).map(({ offer, key: own }) => ({ ...offer, key: own })),
  ]
  const entry = known.find(({ name }) => name === item.entry)
  if (!entry || !others.some((other) => other.entry === item.entry && other.key !== key))
    return { title, work: [planRemoval(item.entry, context)], configEdit: { remove: [item.entry] } }

  const previous = state.entries.get(entry.name) ?? null
  const exclude = [...(entry.exclude ?? []), `./${item.upstream.path || '.'}`]
  const decisions = record ? [depart(cache, record, { forget: true })] : []
  const work = {
    plan: {
      ...emptyPlan(entry.name, previous ?? undefined),
      items: decisions.map(({ plan }) => plan),
    },
    decisions,
    record: {
      before: previous,
      after: previous && { ...previous, entry: { ...previous.entry, exclude } },
    },
    marks: held && !held.locked ? [{ before: held, after: null }] : [],
  }
  return { title, work: [work], configEdit: { put: [{ ...entry, exclude }] } }
}

export function listInstalled(home: Home): InstalledSkill[] {
  const [{ items, entries }, trusted] = [readState(home), readTrusted(home)]
  return [...items.values()]
    .map(({ name, key, entry, address, commit }): InstalledSkill => {
      const source = entries.get(entry)?.entry
      const from = address ?? source?.git ?? null
      // The list vouches for repositories, not for other files on their hosts.
      const isListed = (commit !== null || !address) && isTrusted(from ?? '', trusted)
      return {
        name,
        key,
        path: directoryOf(home, key),
        entry,
        target: targetKind(source?.target),
        source: from,
        commit,
        trust: isListed ? 'trusted' : 'community',
      }
    })
    .toSorted((a, b) => compareText(a.key, b.key))
}
