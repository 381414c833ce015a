// Works out what syncing or removing entries would do, without changing a skill.
import path from 'node:path'
import { estimateCost } from '../../../shared/budget.ts'
import type { EntryPlan, Question } from '../../../shared/plan.ts'
import type { Entry } from '../../../shared/sources.ts'
import { compareText } from '../../../shared/words.ts'
import { toProblem } from '../base/errors.ts'
import type { Task } from '../base/task.ts'
import type { Fetcher } from '../sources/fetcher.ts'
import { hideCredentials } from '../sources/reference.ts'
import { readManifest } from '../store/manifest.ts'
import { heldItems, type Mark } from '../store/marks.ts'
import type { Change, EntryRecord, State } from '../store/records.ts'
import { requireTarget, targetFolder } from '../store/targets.ts'
import { decideArrivals, type Arrival } from './arrivals.ts'
import type { Decision } from './decide.ts'
import { decideDepartures, depart, letGo } from './departures.ts'
import { Admission, type AdmissionOptions } from './gate/admission.ts'
import { removalQuestion, unmanagedQuestions } from './questions.ts'
import { selectItems } from './selection.ts'
import { decideWithoutSource, fingerprint } from './shortcut.ts'
import { provenanceOf, surveyEntry, type Survey } from './survey.ts'
import type { Workbench } from './workbench.ts'

/** The plan for one entry, with the changes that carry it out. */
export interface EntryWork {
  readonly plan: EntryPlan
  readonly decisions: readonly Decision[]
  /** What waited for review, and is no longer offered. */
  readonly marks?: readonly Change<Mark | null>[]
  /** Missing if the entry failed. */
  readonly record?: Change<EntryRecord | null>
}

export interface PlanningContext {
  readonly bench: Workbench
  readonly state: State
  readonly fetcher: Fetcher
  readonly task: Task
  readonly gate?: AdmissionOptions
  readonly isDryRun?: boolean
}

interface Draft {
  readonly survey: Survey
  readonly departures: readonly Decision[]
  readonly question?: Question
}

export async function planEntries(
  entries: readonly Entry[],
  context: PlanningContext,
): Promise<EntryWork[]> {
  const { bench, state, fetcher, task } = context
  const recordsOf = Map.groupBy(state.items.values(), ({ entry }) => entry)
  const work = new Map<string, EntryWork>()
  const surveys: Survey[] = []

  await mapLimited(entries, async (entry) => {
    const previous = state.entries.get(entry.name)
    const records = recordsOf.get(entry.name) ?? []
    try {
      requireTarget(entry.target)
      const decisions = await decideWithoutSource(entry, records, context)
      if (decisions && previous) {
        const plan = {
          ...emptyPlan(entry.name, previous),
          items: decisions.map((decision) => decision.plan),
        }
        work.set(entry.name, { plan, decisions, record: { before: previous, after: previous } })
        return
      }
      surveys.push(await surveyEntry(bench, fetcher, entry, previous, records, task))
    } catch (error) {
      task.signal?.throwIfAborted()
      const plan = { ...emptyPlan(entry.name, previous), problems: [toProblem(error)] }
      work.set(entry.name, { plan, decisions: [] })
    }
  })

  // One at a time from here on, since they share the workbench.
  const admission = new Admission(bench, state, { ...task, ...context.gate })
  const drafts: Draft[] = []
  for (const survey of surveys.toSorted((a, b) => compareText(a.entry.name, b.entry.name))) {
    const departures = await decideDepartures(bench, survey, admission, task)
    const question = removalQuestion(survey, departures)
    drafts.push({ survey, departures, question })
  }
  const applicants = applicantsOf(drafts)
  const arrivals = await decideArrivals(
    bench,
    state,
    [...applicants.values()].flat(),
    admission,
    task,
  )
  for (const draft of drafts) {
    const decisions = (applicants.get(draft) ?? []).flatMap(
      (applicant) => arrivals.get(applicant) ?? [],
    )
    const newcomers = (applicants.get(draft) ?? []).flatMap((applicant) => {
      const { action, name = '' } = arrivals.get(applicant)?.plan ?? {}
      const isNew =
        !applicant.record && !applicant.target && (action === 'add' || action === 'hold')
      return isNew ? [{ name, description: applicant.item.description }] : []
    })
    const finished = finishEntry(draft, decisions, context)
    const plan = { ...finished.plan, addedTokens: estimateCost(newcomers) || undefined }
    work.set(plan.name, { ...finished, plan })
  }
  return entries.flatMap(({ name }) => work.get(name) ?? [])
}

/** Removes what the entry installed. An edited skill stays, and is the user's own from then on. */
export function planRemoval(
  name: string,
  { bench, state }: Pick<PlanningContext, 'bench' | 'state'>,
): EntryWork {
  const previous = state.entries.get(name)
  const { own = [], others = [] } = Object.groupBy(state.items.values(), ({ entry }) =>
    entry === name ? 'own' : 'others',
  )
  // Journal format 1 could record one folder under two spellings, and it is still the other's.
  const shared = new Set(bench.ignoresCase ? others.map(({ key }) => key.toLowerCase()) : [])
  const decisions = own.map((record) =>
    shared.has(record.key.toLowerCase()) ? letGo(record) : depart(bench, record, { forget: true }),
  )
  return {
    plan: { ...emptyPlan(name, previous), items: decisions.map(({ plan }) => plan) },
    decisions,
    marks: withdrawals(state, name, []),
    record: { before: previous ?? null, after: null },
  }
}

/** Drops what is held for an entry and no longer needs to be. A revocation stands until it is lifted. */
function withdrawals(
  state: State,
  entry: string,
  decisions: readonly Decision[],
): Change<Mark | null>[] {
  const staying = new Set(
    decisions.filter(({ held, plan }) => held || plan.problem).map(({ plan }) => plan.key),
  )
  return heldItems(state)
    .filter(({ offer, key, locked }) => offer.entry === entry && !staying.has(key) && !locked)
    .map((held) => ({ before: held, after: null }))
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
function applicantsOf(drafts: readonly Draft[]): Map<Draft, Arrival[]> {
  const removedBy = ({ departures }: Draft): string[] =>
    departures.filter(({ plan }) => plan.action === 'remove').map(({ plan }) => plan.key)
  const certain = new Set(drafts.filter(({ question }) => !question).flatMap(removedBy))
  return new Map(
    drafts.map((draft) => {
      const { entry, items, matches } = draft.survey
      const own = new Set(removedBy(draft))
      const requested = new Set(selectItems(items, { include: entry.requested ?? [] }).items)
      const isLeaving = (owner: string): boolean => certain.has(owner) || own.has(owner)
      return [
        draft,
        items.map((item) => {
          const target = entry.target && targetFolder(entry.target)
          return {
            entry: entry.name,
            item,
            record: matches.get(item),
            isLeaving,
            target,
            provenance: {
              ...provenanceOf(draft.survey, item.plugin.snapshot),
              isRequested: requested.has(item),
            },
          }
        }),
      ]
    }),
  )
}

function finishEntry(
  { survey, departures, question }: Draft,
  arrivals: readonly Decision[],
  { bench, state }: PlanningContext,
): EntryWork {
  const { entry, previous, catalog } = survey
  // With no record of the entry, a folder that matches upstream shows that the records were lost.
  const hasLostRecords =
    survey.records.length === 0 &&
    arrivals.some(({ asEditedCopy }) => asEditedCopy) &&
    (arrivals.some(({ plan }) => plan.action === 'adopt' || plan.action === 'update') ||
      readManifest(bench.home) === 'corrupt')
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
  const record = entryRecord(survey, fingerprintOf(survey, arrivals, bench))
  const pluginsLeftOut = catalog.plugins.flatMap(({ name, leftOut }) =>
    leftOut.map(({ what, why }) => ({
      what: catalog.plugins.length > 1 ? `${what} of ${name}` : what,
      why,
    })),
  )
  return {
    plan: {
      ...emptyPlan(entry.name, previous),
      commit: record.commit,
      items,
      notes: survey.notes,
      leftOut: [...catalog.leftOut, ...pluginsLeftOut],
      questions: [...(question ? [question] : []), ...unmanagedQuestions(items)],
      problems: catalog.broken.map(({ error }) => toProblem(error)),
    },
    decisions,
    marks:
      catalog.broken.length > 0
        ? []
        : withdrawals(state, entry.name, decisions).filter(isForgettable),
    record: { before: previous ?? null, after: record },
  }
}

/** None where the commit alone does not decide the result, or where something must be said again. */
function fingerprintOf(
  { entry, catalog }: Survey,
  arrivals: readonly Decision[],
  { home }: Workbench,
): string | undefined {
  const { snapshot, plugins, broken } = catalog
  const offered = arrivals.flatMap((decision) => decision.offered ?? [])
  const isComplete = broken.length === 0 && offered.length === arrivals.length
  const isOneSource = plugins.every((plugin) => plugin.snapshot === snapshot)
  return snapshot.commit && isComplete && isOneSource
    ? fingerprint(home, entry, snapshot.commit, offered)
    : undefined
}

function entryRecord(
  { entry, previous, catalog: { snapshot, listedAs, fetchedRemote } }: Survey,
  digest?: string,
): EntryRecord {
  // Stored so that it means the same without its config file, and gives away no password.
  const git =
    entry.git && hideCredentials(path.isAbsolute(snapshot.label) ? snapshot.label : entry.git)
  const record: EntryRecord = {
    name: entry.name,
    entry: { ...entry, git, path: entry.path && snapshot.label, url: entry.url && snapshot.label },
    listedAs,
    branch: snapshot.branch,
    commit: snapshot.commit,
    remote: fetchedRemote,
    fingerprint: digest,
    syncedAt: previous?.syncedAt ?? null,
  }
  // As it will be read back, without the keys that are undefined.
  return JSON.parse(JSON.stringify(record))
}

export function emptyPlan(name: string, previous?: EntryRecord): EntryPlan {
  const commit = previous?.commit ?? null
  return {
    name,
    commit,
    previousCommit: commit,
    items: [],
    notes: [],
    leftOut: [],
    questions: [],
    problems: [],
  }
}
