// `state.db` is the journal folded into tables. It can be deleted at any time.
import { existsSync, rmSync } from 'node:fs'
import path from 'node:path'
import Database from 'better-sqlite3'
import { errorCode } from '../errors.ts'
import type { Home } from '../hermes/home.ts'
import { newerFormat, readJournal, type JournalRecord } from './journal.ts'
import type { EntryRecord, ItemRecord, Operation, State } from './records.ts'

const VERSION = 1

const SCHEMA = `
  CREATE TABLE progress (journal_offset INTEGER NOT NULL);
  INSERT INTO progress VALUES (0);
  CREATE TABLE entries (name TEXT PRIMARY KEY, json TEXT NOT NULL);
  CREATE TABLE items (key TEXT PRIMARY KEY, json TEXT NOT NULL);
  CREATE TABLE operations (id INTEGER PRIMARY KEY, finished INTEGER NOT NULL, json TEXT NOT NULL);
  PRAGMA user_version = ${VERSION};
`

export class StateDatabase implements Disposable {
  readonly #sql: Database.Database
  readonly #home: Home

  private constructor(home: Home, sql: Database.Database) {
    this.#home = home
    this.#sql = sql
  }

  /** For the holder of the lock. A damaged file is replaced. */
  static forWriting(home: Home): StateDatabase {
    const file = path.join(home.satchel, 'state.db')
    const open = (): Database.Database => new Database(file)
    const database = StateDatabase.#tryToOpen(home, open)
    if (database) return database
    for (const suffix of ['', '-journal']) rmSync(file + suffix, { force: true })
    return StateDatabase.#open(home, open())
  }

  /** Writes nothing. If the file is missing, damaged or behind, the journal is read into memory. */
  static forReading(home: Home): StateDatabase {
    const file = path.join(home.satchel, 'state.db')
    return (
      (existsSync(file)
        ? StateDatabase.#tryToOpen(home, () => new Database(file, { readonly: true }))
        : undefined) ?? StateDatabase.#open(home, new Database(':memory:'))
    )
  }

  static #tryToOpen(home: Home, open: () => Database.Database): StateDatabase | undefined {
    let sql: Database.Database | undefined
    try {
      sql = open()
      if (sql.pragma('quick_check', { simple: true }) === 'ok')
        return StateDatabase.#open(home, sql)
    } catch (error) {
      if (!errorCode(error)?.startsWith('SQLITE_')) {
        sql?.close()
        throw error
      }
    }
    sql?.close()
    return undefined
  }

  static #open(home: Home, sql: Database.Database): StateDatabase {
    // The journal is what must survive a power cut.
    sql.pragma('synchronous = OFF')
    const version = Number(sql.pragma('user_version', { simple: true }))
    if (version > VERSION) throw newerFormat()
    if (version === 0) sql.transaction(() => sql.exec(SCHEMA))()
    const database = new StateDatabase(home, sql)
    database.catchUp()
    return database
  }

  /** Folds in whatever the journal has gained. */
  catchUp(): void {
    const offset = this.#column<number>('SELECT journal_offset FROM progress')[0] ?? 0
    const { records, end } = readJournal(this.#home, offset)
    if (end === offset) return
    this.#sql.transaction(() => {
      for (const record of records) this.#fold(record)
      this.#sql.prepare('UPDATE progress SET journal_offset = ?').run(end)
    })()
  }

  state(): State {
    return this.#sql.transaction(() => ({
      revision:
        this.#column<number | null>('SELECT max(id) FROM operations WHERE finished')[0] ?? 0,
      entries: new Map(
        this.#json<EntryRecord>('SELECT json FROM entries').map((entry) => [entry.name, entry]),
      ),
      items: new Map(
        this.#json<ItemRecord>('SELECT json FROM items').map((item) => [item.key, item]),
      ),
    }))()
  }

  /** The state as it would be after these records, which are not kept. */
  stateAfter(records: readonly JournalRecord[]): State {
    this.#sql.exec('BEGIN')
    try {
      for (const record of records) this.#fold(record)
      return this.state()
    } finally {
      this.#sql.exec('ROLLBACK')
    }
  }

  operation(id: number): Operation | undefined {
    return this.#json<Operation>('SELECT json FROM operations WHERE finished AND id = ?', id)[0]
  }

  /** The operation that a crash interrupted. */
  unfinished(): Operation | undefined {
    return this.#json<Operation>('SELECT json FROM operations WHERE NOT finished')[0]
  }

  [Symbol.dispose](): void {
    this.#sql.close()
  }

  #fold(record: JournalRecord): void {
    switch (record.type) {
      case 'begin':
        return this.#putOperation(record.operation, false)
      case 'commit':
        return this.#finish(record.id, record.missed)
      case 'adopt':
        return this.#put(record.entries, record.items)
      case 'synced': {
        const stamp = this.#sql.prepare(
          "UPDATE entries SET json = json_set(json, '$.syncedAt', ?) WHERE name = ?",
        )
        for (const name of record.names) stamp.run(record.at, name)
      }
    }
  }

  #finish(id: number, missed: readonly number[]): void {
    const [begun] = this.#json<Operation>('SELECT json FROM operations WHERE id = ?', id)
    if (!begun) return
    const operation = {
      ...begun,
      skills: begun.skills.filter((_, index) => !missed.includes(index)),
    }
    const dropItem = this.#sql.prepare('DELETE FROM items WHERE key = ?')
    const dropEntry = this.#sql.prepare('DELETE FROM entries WHERE name = ?')
    for (const { before } of operation.skills) if (before.record) dropItem.run(before.key)
    for (const { before } of operation.entries) if (before) dropEntry.run(before.name)
    this.#put(
      operation.entries.flatMap(({ after }) => after ?? []),
      operation.skills.flatMap(({ after }) => after.record ?? []),
    )
    this.#putOperation(operation, true)
  }

  #put(entries: readonly EntryRecord[], items: readonly ItemRecord[]): void {
    const putEntry = this.#sql.prepare('INSERT OR REPLACE INTO entries VALUES (?, ?)')
    const putItem = this.#sql.prepare('INSERT OR REPLACE INTO items VALUES (?, ?)')
    for (const entry of entries) putEntry.run(entry.name, JSON.stringify(entry))
    for (const item of items) putItem.run(item.key, JSON.stringify(item))
  }

  #putOperation(operation: Operation, finished: boolean): void {
    this.#sql
      .prepare('INSERT OR REPLACE INTO operations VALUES (?, ?, ?)')
      .run(operation.id, Number(finished), JSON.stringify(operation))
  }

  #column<T>(query: string, ...values: unknown[]): T[] {
    return this.#sql
      .prepare<unknown[], T>(query)
      .pluck()
      .all(...values)
  }

  #json<T>(query: string, ...values: unknown[]): T[] {
    return this.#column<string>(query, ...values).map((json): T => JSON.parse(json))
  }
}
