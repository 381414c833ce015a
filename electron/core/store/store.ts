// The only writer of skills and config. `docs/architecture.md` explains the order of its steps.
import { accessSync, constants, existsSync, mkdirSync, renameSync } from 'node:fs'
import path from 'node:path'
import type { Committed } from '../../../shared/plan.ts'
import { ifExists, toProblem } from '../errors.ts'
import type { Home } from '../hermes/home.ts'
import type { Task } from '../task.ts'
import { hasAny } from './adoption.ts'
import { writeDatabase, type Seen, type StateDatabase } from './database.ts'
import { appendToJournal, journalFile, type JournalRecord } from './journal.ts'
import { withLock } from './lock.ts'
import { writeManifest } from './manifest.ts'
import { unmask } from './masking.ts'
import { Objects } from './objects.ts'
import { NO_CHANGES, timestamp, type Changes, type Operation } from './records.ts'
import { requireNotRefused } from './refusals.ts'
import { changedMeanwhile, skillFolder, Staging, swapsFolder } from './staging.ts'
import { unrecordedIn } from './state.ts'
import { readTracked, trackedHash, writeTracked } from './tracked-file.ts'
import { isSameTree, readTree, sha256 } from './tree.ts'

export interface Transaction extends Changes, Pick<Operation, 'title' | 'undoes' | 'isRevocation'> {
  /** The revision that it was planned at. */
  readonly revision: number
  /** Contents that the store may not have yet, by hash. */
  readonly contents: ReadonlyMap<string, Buffer>
  /** Contents that the store should have, and has lost. */
  readonly repairs?: ReadonlyMap<string, Buffer>
  /** Entries whose time of last sync becomes now. */
  readonly synced?: readonly string[]
}

/** Throws, with nothing changed, if anything that the transaction was planned from has changed. */
export function commit(home: Home, transaction: Transaction, task: Task = {}): Promise<Committed> {
  return withStore(home, (store) => store.commit(transaction, task), task)
}

/** Finishes what a crash interrupted. Call it before planning. */
export async function recover(home: Home, task: Task = {}): Promise<void> {
  if (existsSync(journalFile(home))) await withStore(home, () => undefined, task)
}

export function withStore<T>(home: Home, work: (store: Store) => T, task: Task = {}): Promise<T> {
  const run = (database: StateDatabase): T => {
    const store = new Store(home, database)
    store.recover()
    return work(store)
  }
  return withLock(path.join(home.satchel, 'lock'), () => writeDatabase(home, run), task)
}

export class Store {
  readonly database: StateDatabase
  readonly objects: Objects
  readonly #home: Home
  readonly #staging: Staging

  constructor(home: Home, database: StateDatabase) {
    this.#home = home
    this.database = database
    this.objects = new Objects(home)
    this.#staging = new Staging(home, this.objects)
  }

  recover(): void {
    if (this.database.hasLostJournal) this.database.rewriteJournal()
    const unfinished = this.database.unfinished()
    if (unfinished) {
      for (const [position, { after }] of unfinished.skills.entries())
        if (after.tree) this.#staging.repair(position, after.key, after.tree)
      this.#finish(unfinished, [])
    } else if (!this.#staging.isEmpty) {
      this.#staging.rescueStrays()
      this.#staging.clear()
    }
  }

  /** Adds changes that someone else made to History. */
  recordSeen(sightings: readonly Pick<Operation, 'title' | 'observed' | 'skills'>[]): void {
    const [first, at] = [this.database.nextId(), timestamp()]
    this.#record(
      ...sightings.map((sighting, index) => ({
        type: 'seen' as const,
        operation: { ...NO_CHANGES, ...sighting, id: first + index, at },
      })),
    )
  }

  commit(
    { revision, contents, repairs, synced = [], ...changes }: Transaction,
    task: Task,
  ): Committed {
    if (this.database.revision() !== revision)
      throw changedMeanwhile(`The Hermes home ${this.#home.root}`)
    requireNotRefused(this.database.marks(), changes)
    this.#checkInputs(changes)
    task.signal?.throwIfAborted()

    for (const [hash, data] of repairs ?? []) this.objects.put(hash, data)
    const adopted = unrecordedIn(this.#home, this.database)
    if (hasAny(adopted)) this.#record({ type: 'adopt', ...adopted })
    const at = timestamp()
    const stamps: JournalRecord[] = synced.length > 0 ? [{ type: 'synced', at, names: synced }] : []
    const files = changes.files.filter(({ before, after }) => before !== after)
    if (
      [changes.skills, changes.entries, changes.marks, files, changes.moves].every(
        ({ length }) => length === 0,
      )
    ) {
      this.#record(...stamps)
      this.database.stampManifest(writeManifest(this.#home, this.database.listedAfter([])))
      return { operation: null, missed: [] }
    }

    const operation: Operation = { ...changes, files, id: this.database.nextId(), at }
    try {
      this.#stage(operation, contents, task)
    } catch (error) {
      this.#staging.clear(operation.skills)
      throw error
    }
    this.#record({ type: 'begin', operation })
    return { operation: operation.id, missed: this.#finish(operation, stamps) }
  }

  #checkInputs({ skills, files, moves }: Changes): void {
    const swaps = skills.filter(swapsFolder)
    const vacated = new Set(
      swaps.filter(({ before }) => before.tree).map(({ before }) => before.key),
    )
    for (const { before, after } of swaps) {
      const [from, to] = [skillFolder(this.#home, before.key), skillFolder(this.#home, after.key)]
      if (before.tree && !isSameTree(readTree(from), before.tree)) throw changedMeanwhile(from)
      if (after.tree && !vacated.has(after.key) && readTree(to)?.length) throw changedMeanwhile(to)
    }
    for (const file of files) {
      if (trackedHash(file) !== file.before) throw changedMeanwhile(file.path)
      if (file.before !== file.after) requireWritable(file.path, path.dirname(file.path))
    }
    for (const { before, after } of moves) {
      const [from, to] = [path.join(this.#home.root, before), path.join(this.#home.root, after)]
      if (!existsSync(from) || existsSync(to)) throw changedMeanwhile(from)
    }
    requireWritable(this.#home.skills)
  }

  /** All that needs space happens here, before the first live file is touched. */
  #stage(operation: Operation, contents: Transaction['contents'], { onProgress }: Task): void {
    const contentOf = (hash: string): Buffer => contents.get(hash) ?? this.objects.require(hash)
    const keep = (hash: string, data: Buffer): void => this.objects.preserve(hash, data)
    for (const [position, change] of operation.skills.entries()) {
      if (position % 50 === 0)
        onProgress?.({ message: 'Writing skills', fraction: position / operation.skills.length })
      const { before, after } = change
      const upstreams = [...(after.record?.base ?? []), ...(after.record?.pending?.base ?? [])]
      const fetchable = new Set(upstreams.map(({ hash }) => hash))
      for (const { hash } of [...upstreams, ...(after.tree ?? [])]) {
        const data = contents.get(hash)
        if (data && fetchable.has(hash)) this.objects.put(hash, data)
        else if (data) keep(hash, data)
      }
      if (!swapsFolder(change)) continue
      if (before.tree) readTree(skillFolder(this.#home, before.key), keep)
      if (after.tree) this.#staging.stage(position, after.key, after.tree, contentOf)
    }
    for (const { after } of operation.marks) {
      for (const { hash } of after?.type === 'held' ? after.offer.base : []) {
        const data = contents.get(hash)
        if (data) this.objects.put(hash, data)
      }
    }
    for (const file of operation.files) {
      const old = readTracked(file)
      if (old) keep(sha256(old), old)
      if (!file.after) continue
      keep(file.after, contentOf(file.after))
      if (file.isMasked) unmask(this.#home, file.path, contentOf(file.after))
    }
  }

  /** Safe to run again after a crash at any point. */
  #finish(operation: Operation, stamps: readonly JournalRecord[]): Committed['missed'] {
    const missed = new Map<number, Committed['missed'][number]>()
    const stamped: Omit<Seen, 'tree'>[] = []
    // Removals first, since they may free a folder that an arrival needs.
    const swaps = [...operation.skills.entries()]
      .filter(([, change]) => swapsFolder(change))
      .toSorted(([, a], [, b]) => Number(a.after.tree !== null) - Number(b.after.tree !== null))
    for (const [position, change] of swaps) {
      try {
        const stamp = this.#staging.swap(position, change)
        if (stamp) stamped.push({ key: change.after.key, stamp, name: null })
      } catch (error) {
        missed.set(position, { key: change.before.key, problem: toProblem(error) })
      }
    }
    for (const file of operation.files)
      writeTracked(this.#home, file, (hash) => this.objects.require(hash))
    for (const { before, after } of operation.moves) this.#move(before, after)

    const records: JournalRecord[] = [
      { type: 'commit', id: operation.id, missed: [...missed.keys()] },
      ...stamps,
    ]
    // The manifest goes first: one left behind would have removed skills adopted again.
    const manifestStamp = writeManifest(this.#home, this.database.listedAfter(records))
    const late = this.#keepLateWrites(operation)
    this.#record(...records)
    this.database.stamp(stamped)
    this.database.stampManifest(manifestStamp)
    this.#staging.clear(operation.skills)
    return [...missed.values(), ...late]
  }

  #keepLateWrites({ skills }: Operation): Committed['missed'] {
    return this.#staging.findLateWrites(skills).map((change) => {
      const { key } = change.before
      const [id, title] = [this.database.nextId(), `Edited while it was being replaced: ${key}`]
      this.recordSeen([{ title, observed: 'edit', skills: [change] }])
      const message = 'A program wrote to it while it was being replaced.'
      return {
        key,
        problem: { code: 'in-the-way', message, hint: `That edit is entry ${id} of History.` },
      }
    })
  }

  #move(from: string, to: string): void {
    const target = path.join(this.#home.root, to)
    mkdirSync(path.dirname(target), { recursive: true })
    if (!existsSync(target)) ifExists(() => renameSync(path.join(this.#home.root, from), target))
  }

  #record(...records: JournalRecord[]): void {
    if (records.length === 0) return
    appendToJournal(this.#home, ...records)
    this.database.catchUp()
  }
}

function requireWritable(...locations: string[]): void {
  for (const location of locations) ifExists(() => accessSync(location, constants.W_OK))
}
