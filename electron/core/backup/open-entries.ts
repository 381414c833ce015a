// Which of a backup's plugins this home gets, and from where.
import path from 'node:path'
import type { Brought } from '../../../shared/backup.ts'
import { locationOf, type Entry } from '../../../shared/sources.ts'
import { homeComputer } from '../base/computer.ts'
import { makeOwnFolder } from '../base/files.ts'
import { contains } from '../base/paths.ts'
import { temporaryFolder } from '../base/temporary-folder.ts'
import { parseLock } from '../lock/format.ts'
import type { LockedEntry } from '../lock/lock.ts'
import { planLocked } from '../requests/frozen.ts'
import { isSameSource } from '../requests/imports.ts'
import { keptSources } from '../sources/fetcher.ts'
import { hideCredentials } from '../sources/reference.ts'
import { knownEntries, type PlanDraft } from '../sync/plan.ts'
import type { EntryWork } from '../sync/entry-work.ts'
import type { PlanningContext } from '../sync/planner.ts'
import { isOnThisComputer } from './collect-sources.ts'
import { isSourceHere, withCopy, writeCopy } from './copies.ts'
import { departuresOf, differencesOf, isInConflict } from './differences.ts'
import { DOCUMENTS, type Backup } from './format.ts'
import { rehoming } from './rehome.ts'
import { entriesOf, textOf } from './summary.ts'

export interface DraftedEntries extends Omit<PlanDraft, 'title'> {
  /** The plugins that are not planned, and why. */
  readonly brought: readonly Brought[]
  /** The entries of this home that have a plugin of the backup already, with its name there. */
  readonly shared: ReadonlyMap<string, string>
}

export async function draftEntries(
  backup: Backup,
  isMine: boolean,
  configured: readonly Entry[],
  context: PlanningContext,
): Promise<DraftedEntries> {
  const { cache, state, gate, isDryRun } = context
  const [all, root] = [entriesOf(backup), keptSources(cache.home)]
  const lock = lockFor(backup, isMine)
  const names = new Set(all.map(({ name }) => name))
  const known = knownEntries(configured, state)
  const installed = new Set(state.items.values().map(({ entry }) => entry))
  using scratch = isDryRun ? temporaryFolder() : undefined
  const [put, planned, brought]: [Entry[], Entry[], Brought[]] = [[], [], []]
  const [shared, notes] = [new Map<string, string>(), new Map<string, string[]>()]
  const allowCommunity = isMine || gate?.allowCommunity

  for (const given of all) {
    // An option's value goes into the texts of every later version, which a trusted source lets in.
    const options = allowCommunity ? given.options : undefined
    const entry = asItArrives({ ...given, options }, isMine, rehoming(backup.home, cache.home))
    const said = options ? [] : optionsLeftOut(given)
    notes.set(entry.name, said)
    const [{ name }, locked] = [entry, lock.get(entry.name)]
    const report = (action: Brought['action'], ...why: string[]): void =>
      void brought.push({ kind: 'plugin', name, action, notes: why })
    const copy = backup.copies.find((one) => one.entry === name)
    if (entry.target || (isOnThisComputer(entry) && !(copy && locked))) {
      report('skip', 'The backup lacks what it takes to install it.')
      continue
    }
    const isCopy = (one: Entry): boolean => {
      const place = one.path ?? ''
      return contains(root, place) && path.basename(place) === copy?.name
    }
    const hasSource = (one: Entry): boolean => {
      const resolved = state.entries.get(one.name)?.entry ?? one
      return (
        isCopy(one) || isSameSource(resolved, { ...entry, branch: undefined, commit: undefined })
      )
    }
    const here =
      known.find((one) => one.name.toLowerCase() === name.toLowerCase()) ??
      known.find((one) => !one.target && !names.has(one.name) && hasSource(one))
    if (here && (here.target || !hasSource(here)))
      report('keep', `Yours is another source. The backup's is ${addressOf(entry)}.`)
    else if (here && (installed.has(here.name) || here.name !== name)) {
      shared.set(here.name, name)
      const differences = locked ? differencesOf(here, locked, context) : []
      report(differences.length > 0 ? 'keep' : 'same', ...differences)
    } else if (
      copy &&
      locked &&
      !(await isSourceHere({ ...entry, ...locked.at }, copy, backup, isMine, context))
    ) {
      if (!scratch) makeOwnFolder(cache.home)
      writeCopy(backup, copy, scratch?.path ?? root)
      lock.set(name, withoutVersions(locked))
      said.push(
        `${addressOf(entry)} is not on ${homeComputer()} as it was, so it is read from the backup's copy, which gets no updates.`,
      )
      put.push(withCopy(entry, copy, root))
      planned.push(withCopy(entry, copy, scratch?.path ?? root))
    } else {
      // One that is listed here keeps its login, and a stranger's choice of version is reviewed.
      const listed = here ? { ...here, trust: here.trust ?? entry.trust } : entry
      put.push(listed)
      planned.push(listed)
    }
  }

  const work = await planLocked(planned, lock, { ...context, gate: { allowCommunity } })
  const noted = (one: EntryWork): EntryWork => {
    const { name } = one.plan
    const own = [notes.get(name) ?? [], departuresOf(one, backup, lock.get(name), context)].flat()
    return { ...one, plan: { ...one.plan, notes: [...own, ...one.plan.notes] } }
  }
  return { work: work.map(noted), configEdit: { put }, brought, shared }
}

/** In the user's own file, an item in conflict is planned at its update, so that it is in conflict again. */
function lockFor(backup: Backup, isMine: boolean): Map<string, LockedEntry> {
  const lock = parseLock(textOf(backup, 'lock'), `The backup's ${DOCUMENTS.lock}`)
  return new Map(
    [...lock].map(([name, locked]) => {
      const items = locked.items.map((item) =>
        isMine && isInConflict(backup, name, item) ? { ...item, at: undefined } : item,
      )
      return [name, { ...locked, items }]
    }),
  )
}

/** An entry without `trust: review` is its author's approval, and a backup carries none. */
function asItArrives(entry: Entry, isMine: boolean, rehome: (text: string) => string): Entry {
  const options = Object.entries(entry.options ?? {}).map(([key, value]) => [key, rehome(value)])
  return {
    ...entry,
    trust: isMine ? entry.trust : 'review',
    options: entry.options && Object.fromEntries(options),
  }
}

function optionsLeftOut({ options = {} }: Entry): string[] {
  return Object.entries(options).map(
    ([key, value]) => `An option is left out. If you want it, set it yourself: ${key}: ${value}`,
  )
}

function addressOf(entry: Entry): string {
  return hideCredentials(locationOf(entry)?.address ?? '')
}

/** For a folder that stands in for a repository or archive. A plugin that it lists elsewhere keeps its version. */
function withoutVersions(locked: LockedEntry): LockedEntry {
  const items = locked.plugin
    ? locked.items
    : locked.items.map((item) => ({ ...item, at: undefined }))
  return { ...locked, at: {}, items }
}
