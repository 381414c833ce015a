// The only writer of skills and config. `docs/architecture.md` explains the order of its steps.
import { existsSync } from 'node:fs'
import path from 'node:path'
import type { Committed, Missed } from '../../../shared/plan.ts'
import { attempt, changedMeanwhile, SatchelError, toProblem } from '../base/errors.ts'
import { makeOwnFolder } from '../base/files.ts'
import { withLock } from '../base/lock.ts'
import { Patience } from '../base/patience.ts'
import { stampOf } from '../base/stamp.ts'
import type { Task } from '../base/task.ts'
import type { Home } from '../hermes/home.ts'
import { hasAny } from './adoption.ts'
import { settleBundled } from './bundled/record.ts'
import { writeDatabase, type StateDatabase } from './database.ts'
import { editEnv } from './env-file.ts'
import { execute, swapsOf } from './execution.ts'
import { forResuming, isFormat1 } from './format-1.ts'
import { appendToJournal, journalFile, type JournalRecord } from './journal.ts'
import { clearLeftovers, type Leftover } from './leftovers.ts'
import { manifestFile, writeManifest } from './manifest.ts'
import { Objects } from './objects.ts'
import { checkInputs, prepare, repairStaged } from './preparation.ts'
import { isEmpty, NO_CHANGES, timestamp, type Operation } from './records.ts'
import { settleExtensions } from './running-hooks.ts'
import { commitRecord, entriesOf, reportOf } from './settlement.ts'
import { newStagingName, Staging } from './staging.ts'
import { unrecordedIn } from './state.ts'
import type { Swap, SwapContext } from './swap.ts'
import type { Transaction } from './transaction.ts'

/**
 * Throws, with nothing changed, if anything that the transaction was planned from has changed, or if
 * a step fails. In a divisible one, a skill that fails is reported as missed and the rest go ahead.
 */
export function commit(home: Home, transaction: Transaction, task: Task = {}): Promise<Committed> {
  return withStore(home, (store) => store.commit(transaction, task), task)
}

/** Finishes what a crash interrupted. Call it before planning. */
export async function recover(home: Home, task: Task = {}): Promise<void> {
  if (existsSync(journalFile(home))) await withStore(home, () => undefined, task)
}

export function withStore<T>(home: Home, work: (store: Store) => T, task: Task = {}): Promise<T> {
  return holdingStore(home, (use) => use(work), task)
}

type UseStore = <T>(work: (store: Store) => T) => T

/** Keeps the lock between several uses of the store, such as while Hermes changes a skill. */
export async function holdingStore<T>(
  home: Home,
  hold: (use: UseStore) => T | Promise<T>,
  task: Task = {},
): Promise<T> {
  const use: UseStore = (work) =>
    writeDatabase(home, (database) => {
      const store = new Store(home, database)
      store.recover(task)
      return work(store)
    })
  makeOwnFolder(home)
  return withLock(path.join(home.satchel, 'lock'), () => hold(use), task)
}

export class Store {
  readonly database: StateDatabase
  readonly objects: Objects
  /** What earlier operations left in staging, and this run could not clear. */
  leftovers: readonly Leftover[] = []
  readonly #home: Home

  constructor(home: Home, database: StateDatabase) {
    this.#home = home
    this.database = database
    this.objects = new Objects(home)
  }

  recover({ onWarning }: Task): void {
    if (this.database.hasLostJournal) this.database.rewriteJournal()
    const begun = this.database.unfinished()
    if (begun) {
      const unfinished = forResuming(begun, (hash) => this.objects.sizeOf(hash))
      const context = this.#contextOf(unfinished)
      const swaps = swapsOf(context, unfinished)
      repairStaged(context, swaps, isFormat1(begun))
      const { missed, notices = [] } = this.#finish(context, unfinished, swaps, { isLate: true })
      for (const { problem } of missed.filter((one) => one.problem.code !== 'cancelled'))
        onWarning?.(`"${unfinished.title}" was interrupted, and then failed. ${problem.message}`)
      for (const notice of notices) onWarning?.(notice)
    }
    this.leftovers = clearLeftovers(this.#home, this.database, onWarning)
    for (const { stranded, problem } of this.leftovers)
      if (stranded) onWarning?.(`${problem.message} ${problem.hint}`)
    for (const notice of this.settleExtensions()) onWarning?.(notice)
  }

  /** Gives what is still amiss with the hooks and servers that Hermes runs. */
  settleExtensions(): string[] {
    return settleExtensions(this.#home, this.database)
  }

  /** Adds changes that someone else made to History. */
  recordSeen(edits: readonly Pick<Operation, 'title' | 'observed' | 'skills'>[]): void {
    const [first, at] = [this.database.nextId(), timestamp()]
    this.#record(
      ...edits.map((externalEdit, index) => ({
        type: 'seen' as const,
        operation: { ...NO_CHANGES, ...externalEdit, id: first + index, at },
      })),
    )
  }

  commit(transaction: Transaction, task: Task): Committed {
    const { revision, repairs, secrets = {} } = transaction
    if (this.database.revision() !== revision)
      throw changedMeanwhile(`The Hermes home ${this.#home.root}`)
    checkInputs(this.#home, transaction)
    task.signal?.throwIfAborted()

    for (const [hash, data] of repairs ?? []) this.objects.put(hash, data)
    const adopted = unrecordedIn(this.#home, this.database)
    if (hasAny(adopted)) this.#record({ type: 'adopt', ...adopted })
    // First, so that the config never names a variable that is not there.
    const restoreEnv = editEnv(this.#home, secrets)
    try {
      const committed = this.#apply(transaction, task)
      const notices = [...(committed.notices ?? []), ...this.settleExtensions()]
      return {
        ...committed,
        missed: [...(transaction.missed ?? []), ...committed.missed],
        ...(notices.length > 0 && { notices }),
      }
    } catch (error) {
      if (!this.database.unfinished()) restoreEnv()
      throw error
    }
  }

  #apply(transaction: Transaction, task: Task): Committed {
    const planned = operationOf(transaction, this.database.nextId())
    const context = this.#contextOf(planned)
    let [operation, unstaged]: [Operation, readonly Missed[]] = [planned, []]
    try {
      if (!isEmpty(planned)) [operation, unstaged] = prepare(context, planned, transaction, task)
      if (!isEmpty(operation)) this.#begin(operation)
    } finally {
      if (this.database.unfinished() === undefined) attempt(() => context.staging.clear())
    }
    const stampsBesides = (missed: readonly Missed[]): JournalRecord[] =>
      syncStamps(transaction, planned.at, [...unstaged, ...missed])
    if (isEmpty(operation)) {
      this.#record(...stampsBesides([]))
      return { operation: null, missed: unstaged, ...this.#writeManifest([]) }
    }
    const swaps = swapsOf(context, operation)
    const { isAbandoned, ...done } = this.#finish(context, operation, swaps, { stampsBesides })
    const problem = done.missed[0]?.problem
    if (isAbandoned && done.operation === null && problem)
      throw new SatchelError(problem.code, problem.message, problem.hint)
    return { ...done, missed: [...unstaged, ...done.missed] }
  }

  #begin(operation: Operation): void {
    this.objects.flush()
    this.#recordOnce({ type: 'begin', operation }, () => this.database.unfinished() !== undefined)
  }

  /** Safe to run again after a crash at any point. */
  #finish(
    context: SwapContext,
    operation: Operation,
    swaps: Swap[],
    { isLate, stampsBesides }: Finishing,
  ): Committed & { isAbandoned: boolean } {
    const done = execute(context, operation, swaps)
    const record = { ...commitRecord(this.#home, operation, done), ...(isLate && { isLate }) }
    const { missed, notices = [] } = reportOf(this.#home, record, done)
    const stamps = done.isAbandoned ? [] : (stampsBesides?.(missed) ?? [])
    // The manifest goes first: one left behind would have removed skills adopted again.
    const manifest = this.#writeManifest([record, ...stamps])
    const unsettled = settleBundled(this.#home, operation, record)
    let late: Missed[]
    try {
      late = done.swapped.flatMap((swap) => this.#keepLateWrite(swap))
      const isRecorded = (): boolean => this.database.unfinished() === undefined
      this.#recordOnce([record, ...stamps], isRecorded)
    } catch (error) {
      const { code, message, hint } = toProblem(error)
      throw new SatchelError(
        code,
        `"${operation.title}" has begun, and cannot be recorded. ${message}`,
        `${hint} Satchel finishes it at its next run.`,
      )
    }
    this.database.stamp(
      done.swapped.flatMap(({ change, stamp }) =>
        stamp ? [{ key: change.after.key, stamp, name: null }] : [],
      ),
    )
    if (done.stranded.length === 0) attempt(() => context.staging.clear())

    const recorded = done.failures.length > 0 ? this.database.operation(operation.id) : operation
    const allNotices = [...notices, ...(manifest.notices ?? []), ...unsettled]
    return {
      operation: recorded && !isEmpty(recorded) ? operation.id : null,
      isAbandoned: done.isAbandoned,
      missed: [...missed, ...late],
      ...(allNotices.length > 0 && { notices: allNotices }),
    }
  }

  /** It only repeats the records, for hermetic's sake, so no change fails for it. */
  #writeManifest(records: readonly JournalRecord[]): Pick<Committed, 'notices'> {
    const listed = this.database.listedAfter(records)
    try {
      writeManifest(this.#home, listed)
      return {}
    } catch (error) {
      return {
        notices: [`The manifest is behind until the next change. ${toProblem(error).message}`],
      }
    } finally {
      // Ahead of the records or behind them, it holds nothing to adopt.
      this.database.stampManifest(stampOf(manifestFile(this.#home)))
    }
  }

  #keepLateWrite(swap: Swap): Missed[] {
    const tree = swap.findLateWrite()
    if (!tree) return []
    const before = { ...swap.change.before, record: null }
    const { key } = before
    const [id, title] = [this.database.nextId(), `Edited while it was being replaced: ${key}`]
    this.objects.flush()
    this.recordSeen([{ title, observed: 'edit', skills: [{ before, after: { ...before, tree } }] }])
    const message = 'A program wrote to it while it was being replaced.'
    const hint = `That edit is entry ${id} of History.`
    return [{ key, problem: { code: 'in-the-way', message, hint }, wasChanged: true }]
  }

  #contextOf(operation: Operation): SwapContext {
    const [home, objects] = [this.#home, this.objects]
    const staging = new Staging(home, operation)
    return { home, objects, operation, staging, patience: new Patience() }
  }

  /** A write that reports a failure may have arrived all the same, and then it counts. */
  #recordOnce(records: JournalRecord | JournalRecord[], hasArrived: () => boolean): void {
    for (let tries = 2; ; tries -= 1) {
      try {
        return this.#record(...[records].flat())
      } catch (error) {
        this.database.catchUp()
        if (hasArrived()) return
        if (tries === 0) throw error
      }
    }
  }

  #record(...records: JournalRecord[]): void {
    if (records.length === 0) return
    appendToJournal(this.#home, ...records)
    this.database.catchUp()
  }
}

function operationOf(transaction: Transaction, id: number): Operation {
  const { title, undoes, isRevocation, isFrozen, isDivisible } = transaction
  const { skills, entries, marks, moves } = transaction
  const files = transaction.files.filter(({ before, after }) => before !== after)
  const changes = { skills, entries, marks, files, moves }
  const [at, staging] = [timestamp(), newStagingName(id)]
  return { id, at, title, undoes, isRevocation, isFrozen, isDivisible, staging, ...changes }
}

/** An entry counts as synced only if none of its skills was missed. */
function syncStamps(
  { skills, synced = [] }: Transaction,
  at: string,
  missed: readonly Missed[],
): JournalRecord[] {
  const keys = new Set(missed.map(({ key }) => key))
  const behind = entriesOf(skills.filter(({ before }) => keys.has(before.key)))
  const names = synced.filter((name) => !behind.has(name))
  return names.length > 0 ? [{ type: 'synced', at, names }] : []
}

interface Finishing {
  /** A later run finishes it, so whoever asked for it does not hear how it went. */
  readonly isLate?: true
  readonly stampsBesides?: (missed: readonly Missed[]) => JournalRecord[]
}
