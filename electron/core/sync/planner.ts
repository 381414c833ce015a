// Works out what syncing entries would do, without changing a skill.
import { estimateCost } from '../../../shared/budget.ts'
import { changesFiles, type Question } from '../../../shared/plan.ts'
import type { Entry } from '../../../shared/sources.ts'
import { compareText } from '../../../shared/words.ts'
import { toProblem } from '../base/errors.ts'
import type { Task } from '../base/task.ts'
import type { Fetcher } from '../sources/fetcher.ts'
import { isExtensionPart } from '../sources/unsupported.ts'
import { readManifest } from '../store/manifest.ts'
import type { Mark } from '../store/marks.ts'
import type { Change, State } from '../store/records.ts'
import { requireTarget, targetFolder } from '../store/targets.ts'
import { withCopies } from './adoption/arrivals.ts'
import { lazyView } from './layout.ts'
import { decideArrivals, type Arrival } from './arrivals.ts'
import { afterRoot, isVacatedFor } from './collection-upgrade.ts'
import type { Decision } from './decide.ts'
import { decideDepartures } from './departures.ts'
import { entryRecord, fingerprintOf } from './entry-record.ts'
import { emptyPlan, withdrawals, withFollowing, type EntryWork } from './entry-work.ts'
import { unusableParts } from '../sources/extensions.ts'
import { planOffers, type ExtensionWork } from './offers/plan-offers.ts'
import { decideFollowers } from './followers.ts'
import type { FrozenEntry } from './frozen.ts'
import { Admission, type AdmissionOptions } from './gate/admission.ts'
import { ItemTranslator } from './item-translator.ts'
import { withoutInstallsForClaude } from './personal-entry.ts'
import { removalQuestion, unmanagedQuestions } from './questions.ts'
import { selectItems } from './selection.ts'
import { withDestinations, type Destinations } from './shifts/relocation.ts'
import { decideWithoutSource } from './shortcut.ts'
import { provenanceOf, compareEntry, type EntryComparison } from './entry-comparison.ts'
import type { ContentCache } from './content-cache.ts'

export interface PlanningContext {
  readonly cache: ContentCache
  readonly state: State
  readonly fetcher: Fetcher
  readonly task: Task
  readonly gate?: AdmissionOptions
  readonly isDryRun?: boolean
  /** Translate even what hermetic installed as it is upstream. */
  readonly retranslate?: boolean
  /** The installed items that have to give up their names. */
  readonly destinations?: Destinations
  /** By their names: the entries that are held to a lock. */
  readonly frozen?: ReadonlyMap<string, FrozenEntry>
  /** The owners of names that the rest of the plan sets free. */
  readonly leaving?: ReadonlySet<string>
}

interface EntryDraft {
  readonly comparison: EntryComparison
  readonly departures: readonly Decision[]
  readonly question?: Question
  /** A note for each item that is not installed, because Hermes has it for good. */
  readonly spared?: readonly string[]
}

export async function planEntries(
  entries: readonly Entry[],
  context: PlanningContext,
): Promise<EntryWork[]> {
  const { cache, state, fetcher, task } = context
  const recordsOf = Map.groupBy(state.items.values(), ({ entry }) => entry)
  const work = new Map<string, EntryWork>()
  const comparisons: EntryComparison[] = []

  await mapLimited(entries, async (given) => {
    const entry = withoutInstallsForClaude(cache.home, given, state)
    const previous = state.entries.get(entry.name)
    const records = recordsOf.get(entry.name) ?? []
    try {
      requireTarget(entry.target)
      const frozen = context.frozen?.get(entry.name)
      const decisions = !frozen && (await decideWithoutSource(entry, records, context))
      if (decisions && previous) {
        const plan = {
          ...emptyPlan(entry.name, previous),
          items: decisions.map((decision) => decision.plan),
        }
        work.set(entry.name, { plan, decisions, record: { before: previous, after: previous } })
        return
      }
      comparisons.push(await compareEntry(cache, fetcher, entry, previous, records, task, frozen))
    } catch (error) {
      task.signal?.throwIfAborted()
      const plan = { ...emptyPlan(entry.name, previous), problems: [toProblem(error)] }
      work.set(entry.name, { plan, decisions: [] })
    }
  })

  // One at a time from here on, since they share the content cache.
  const admission = new Admission(cache, state, { ...task, ...context.gate })
  const relocated = withDestinations(context)
  const drafts: EntryDraft[] = []
  for (const comparison of comparisons.toSorted((a, b) =>
    compareText(a.entry.name, b.entry.name),
  )) {
    const departures = (await decideDepartures(cache, comparison, admission, task)).map(
      (decision, position) => relocated(decision, comparison.gone[position]),
    )
    const question = comparison.places ? undefined : removalQuestion(comparison, departures)
    drafts.push({ comparison, departures, question })
  }
  const view = lazyView(cache.home)
  const { selection, spared } = await withCopies(arrivalsOf(drafts, context), context, view)
  const all = [...selection.values()].flat()
  const translator = new ItemTranslator(cache, state, all, {
    unselected: comparisons.flatMap(({ entry, unselected }) =>
      entry.target ? [] : unselected.map((item) => ({ entry: entry.name, item })),
    ),
    replacesPlainCopies: context.retranslate,
    destinations: context.destinations,
    view,
  })
  const arrivals = await decideArrivals(cache, translator, all, admission, task)
  for (const draft of drafts) {
    // What a lock does not install was translated only for its say in the other items.
    for (const selected of draft.comparison.places ? (selection.get(draft) ?? []) : [])
      if (!selected.frozen?.digest) arrivals.delete(selected)
    const decisions = (selection.get(draft) ?? []).flatMap((selected) => {
      const decision = arrivals.get(selected)
      return decision ? relocated(decision, selected.record) : []
    })
    const newcomers = (selection.get(draft) ?? []).flatMap((selected) => {
      const { action, name = '' } = arrivals.get(selected)?.plan ?? {}
      const isNew =
        !selected.record &&
        !selected.target &&
        !selected.copy &&
        (action === 'add' || action === 'hold')
      return isNew ? [{ name, description: selected.item.description }] : []
    })
    const extensions = await planOffers(draft.comparison, cache, state)
    const decided = afterRoot(decisions, draft.comparison.vacating)
    const finished = finishEntry(
      { ...draft, spared: spared.get(draft) },
      decided,
      extensions,
      context,
    )
    const plan = { ...finished.plan, addedTokens: estimateCost(newcomers) || undefined }
    work.set(plan.name, { ...finished, plan })
  }

  const names = entries.map(({ name }) => name)
  const translated = new Set(comparisons.map(({ entry }) => entry.name))
  const entering = new Set(
    arrivals
      .values()
      .filter(({ plan }) => changesFiles(plan))
      .map(({ plan }) => plan.name),
  )
  const scope = { planned: new Set(names), translated, entering }
  for (const [record, decisions] of await decideFollowers(
    () => translator.layout.directory,
    scope,
    context,
  ))
    work.set(record.name, withFollowing(record, decisions, work.get(record.name)))
  return [...new Set([...names, ...work.keys()])].flatMap((name) => work.get(name) ?? [])
}

/** A few at a time, so that one slow remote does not hold up the rest. */
async function mapLimited<T>(
  values: readonly T[],
  visit: (value: T) => Promise<void>,
): Promise<void> {
  const queue = values.values()
  const worker = async (): Promise<void> => {
    for (const value of queue) await visit(value)
  }
  await Promise.all(Array.from({ length: 8 }, worker))
}

/** A name that waits on a question is free only to its own entry, which waits along with it. */
function arrivalsOf(
  drafts: readonly EntryDraft[],
  { leaving }: PlanningContext,
): Map<EntryDraft, Arrival[]> {
  const removedBy = ({ departures }: EntryDraft): string[] =>
    departures.filter(({ plan }) => plan.action === 'remove').map(({ plan }) => plan.key)
  const certain = new Set(drafts.filter(({ question }) => !question).flatMap(removedBy))
  return new Map(
    drafts.map((draft) => {
      const { entry, items, matches, vacating, places } = draft.comparison
      const own = new Set(removedBy(draft))
      const requested = new Set(selectItems(items, { include: entry.requested ?? [] }).items)
      const isLeaving = (owner: string): boolean =>
        certain.has(owner) || own.has(owner) || !!leaving?.has(owner)
      return [
        draft,
        items.map((item) => {
          const target = entry.target && targetFolder(entry.target)
          return {
            entry: entry.name,
            item,
            record: matches.get(item),
            frozen: places?.get(item),
            values: entry.options,
            isLeaving: (owner) => isLeaving(owner) || isVacatedFor(item, owner, vacating),
            target,
            provenance: {
              ...provenanceOf(draft.comparison, item.plugin.snapshot),
              isRequested: requested.has(item),
            },
          }
        }),
      ]
    }),
  )
}

function finishEntry(
  { comparison, departures, question, spared = [] }: EntryDraft,
  arrivals: readonly Decision[],
  extensions: ExtensionWork,
  { cache, state }: PlanningContext,
): EntryWork {
  const { entry, previous, catalog } = comparison
  // With no record of the entry, a folder that matches upstream shows that the records were lost.
  const hasLostRecords =
    comparison.records.length === 0 &&
    arrivals.some(({ asEditedCopy }) => asEditedCopy) &&
    (arrivals.some(
      ({ plan }) => !plan.adopts && (plan.action === 'adopt' || plan.action === 'update'),
    ) ||
      readManifest(cache.home) === 'corrupt')
  const decisions = [
    ...arrivals.map((decision) => (hasLostRecords && decision.asEditedCopy) || decision),
    ...departures,
  ]
  const items = decisions.map(({ plan }) => plan)
  // Unless the entry lists it, an absent item's mark is all that says that it was asked for unseen.
  const isForgettable = ({ before }: Change<Mark | null>): boolean =>
    entry.requested !== undefined ||
    before?.type !== 'held' ||
    !before.needsApproval ||
    items.some(({ key }) => key === before.key)
  // What could not be read has to be said again, by the next sync and by the plugin's compatibility.
  const unread = extensions.leftOut.map((part) => ({ type: 'file' as const, ...part }))
  const findings = { ...comparison.findings, needs: [...comparison.findings.needs, ...unread] }
  const digest =
    unread.length + spared.length > 0 ? undefined : fingerprintOf(comparison, arrivals, cache)
  const record = entryRecord(
    { ...comparison, findings },
    digest,
    decisions.slice(0, arrivals.length),
  )
  const pluginsLeftOut = catalog.plugins.flatMap(({ name, leftOut }) =>
    leftOut.map((part) => ({
      what: catalog.plugins.length > 1 ? `${part.what} of ${name}` : part.what,
      why: part.why,
      ...(!entry.target && isExtensionPart(part) && { isOffered: true as const }),
    })),
  )
  return {
    plan: {
      ...emptyPlan(entry.name, previous),
      commit: record.commit,
      items,
      extensions: extensions.plans,
      notes: [...comparison.notes, ...spared],
      leftOut: [
        ...catalog.leftOut,
        ...pluginsLeftOut,
        ...unusableParts(comparison.declared),
        ...extensions.leftOut,
      ],
      questions: [...(question ? [question] : []), ...unmanagedQuestions(items)],
      problems: catalog.broken.map(({ error }) => toProblem(error)),
    },
    decisions,
    marks: [
      ...(catalog.broken.length > 0
        ? []
        : withdrawals(state, entry.name, decisions).filter(isForgettable)),
      ...extensions.marks,
    ],
    record: { before: previous ?? null, after: record },
  }
}
