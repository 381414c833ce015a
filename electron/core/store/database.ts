// `state.db` is the journal folded into tables. It can be deleted at any time.
import { existsSync, rmSync, statSync } from 'node:fs'
import path from 'node:path'
import type { HistoryEntry } from '../../../shared/history.ts'
import type { ItemKind } from '../../../shared/sources.ts'
import { errorCode } from '../errors.ts'
import type { Home } from '../hermes/home.ts'
import {
  appendToJournal,
  journalFile,
  newerFormat,
  readJournal,
  type JournalRecord,
} from './journal.ts'
import type { Mark } from './marks.ts'
import type { EntryRecord, FileChange, ItemRecord, Operation, Outline, State } from './records.ts'
import { isWorthListing, summarise } from './summary.ts'
import { isForeign } from './targets.ts'
import type { Tree } from './tree.ts'
import { openSqlite, type Sqlite } from './sqlite.ts'

const VERSION = 1

const SCHEMA = `
  CREATE TABLE progress (journal_offset INTEGER NOT NULL, revision INTEGER NOT NULL);
  INSERT INTO progress VALUES (0, 0);
  CREATE TABLE entries (name TEXT PRIMARY KEY, json TEXT NOT NULL);
  CREATE TABLE items (key TEXT PRIMARY KEY, json TEXT NOT NULL);
  CREATE TABLE marks (id TEXT PRIMARY KEY, json TEXT NOT NULL);
  CREATE TABLE unfinished (id INTEGER PRIMARY KEY, json TEXT NOT NULL);
  -- Mere bookkeeping has no summary, and is not listed.
  CREATE TABLE operations (id INTEGER PRIMARY KEY, summary TEXT, json TEXT NOT NULL);
  CREATE TABLE touches (operation INTEGER NOT NULL, before TEXT NOT NULL, after TEXT NOT NULL);
  -- Each skill as it was last seen. While its stamp holds, its files need not be read.
  CREATE TABLE seen (key TEXT PRIMARY KEY, tree TEXT NOT NULL, stamp TEXT, name TEXT);
  PRAGMA user_version = ${VERSION};
`

/** These only save time, so a file without them is of the same version. */
const SHORTCUTS = `
  CREATE INDEX IF NOT EXISTS outline ON items (json ->> 'entry', json ->> 'kind', key);
  -- The stamp of the manifest as Satchel last wrote it.
  CREATE TABLE IF NOT EXISTS manifest (id INTEGER PRIMARY KEY, stamp TEXT NOT NULL);
`

export interface Seen {
  readonly key: string
  readonly tree: Tree
  readonly stamp: string | null
  readonly name: string | null
}

/** One skill in one operation. The keys differ if its folder was moved. */
export interface Touch {
  readonly operation: number
  readonly before: string
  readonly after: string
}

/** Writes nothing. If the file is missing, damaged or behind, the journal is read into memory. */
export function readDatabase<T>(home: Home, read: (database: StateDatabase) => T): T {
  try {
    if (existsSync(databaseFile(home))) return open(home, databaseFile(home), read, true)
  } catch (error) {
    if (!isDamage(error) && !errorCode(error)?.startsWith('SQLITE_')) throw error
  }
  return open(home, ':memory:', read)
}

/** For the holder of the lock. If the file proves damaged, `work` runs again on a new one. */
export function writeDatabase<T>(home: Home, work: (database: StateDatabase) => T): T {
  try {
    return open(home, databaseFile(home), work)
  } catch (error) {
    if (!isDamage(error)) throw error
  }
  for (const suffix of ['', '-journal']) rmSync(databaseFile(home) + suffix, { force: true })
  return open(home, databaseFile(home), work)
}

function databaseFile(home: Home): string {
  return path.join(home.satchel, 'state.db')
}

function open<T>(
  home: Home,
  file: string,
  work: (database: StateDatabase) => T,
  readonly = false,
): T {
  const sql = openSqlite(file, { readonly })
  try {
    return work(new StateDatabase(home, sql))
  } finally {
    sql.close()
  }
}

function isDamage(error: unknown): boolean {
  return (
    error instanceof SyntaxError || /^SQLITE_(CORRUPT|NOTADB|ERROR)/.test(errorCode(error) ?? '')
  )
}

export class StateDatabase {
  /** The journal is shorter than what was read from it, so it can no longer rebuild these tables. */
  readonly hasLostJournal: boolean
  readonly #sql: Sqlite
  readonly #home: Home

  constructor(home: Home, sql: Sqlite) {
    this.#home = home
    this.#sql = sql
    // The journal is what must survive a power cut.
    sql.pragma('synchronous = OFF')
    const version = Number(sql.pragma('user_version', { simple: true }))
    if (version > VERSION) throw newerFormat()
    if (version === 0) sql.transaction(() => sql.exec(SCHEMA))()
    if (!sql.readonly) sql.exec(SHORTCUTS)
    const offset = this.#progress('journal_offset')
    this.catchUp()
    this.hasLostJournal = this.#progress('journal_offset') < offset
  }

  /** Folds in whatever the journal has gained. */
  catchUp(): void {
    const offset = this.#progress('journal_offset')
    const { records, end } = readJournal(this.#home, offset)
    if (end === offset) return
    this.#sql.transaction(() => {
      for (const record of records) this.#fold(record)
      this.#run('UPDATE progress SET journal_offset = ?', [[end]])
    })()
  }

  /** Writes all that the tables know to a journal that has lost it. */
  rewriteJournal(): void {
    const { entries, items, marks } = this.state()
    appendToJournal(
      this.#home,
      ...this.operations().map((operation) => ({ type: 'seen' as const, operation })),
      {
        type: 'adopt',
        entries: [...entries.values()],
        items: [...items.values()],
        marks: [...marks.values()],
        isAll: true,
      },
    )
    this.#run('UPDATE progress SET journal_offset = ?', [[statSync(journalFile(this.#home)).size]])
  }

  state(): State {
    return this.#sql.transaction(() => ({
      ...this.#withoutItems('SELECT json FROM marks'),
      items: new Map(
        this.#json<ItemRecord>('SELECT json FROM items').map((item) => [item.key, item]),
      ),
    }))()
  }

  /** Many times faster than `state`, since it reads an index of the items, and no rulings. */
  outline(): Outline {
    const query = `SELECT json_array(json ->> 'entry', json ->> 'kind', json_group_array(key))
      FROM items GROUP BY json ->> 'entry', json ->> 'kind'`
    return this.#sql.transaction(() => {
      const items = new Map<string, Pick<ItemRecord, 'entry' | 'kind'>>()
      for (const [entry, kind, keys] of this.#json<[string, ItemKind, string[]]>(query)) {
        const shared = { entry, kind }
        for (const key of keys) items.set(key, shared)
      }
      return { ...this.#withoutItems("SELECT json FROM marks WHERE id NOT GLOB 'ruling *'"), items }
    })()
  }

  manifestStamp(): string | undefined {
    const hasTable = this.#column("SELECT 1 FROM sqlite_schema WHERE name = 'manifest'").length > 0
    return hasTable ? this.#column<string>('SELECT stamp FROM manifest')[0] : undefined
  }

  stampManifest(stamp: string): void {
    if (stamp !== this.manifestStamp()) this.#run('REPLACE INTO manifest VALUES (1, ?)', [[stamp]])
  }

  #withoutItems(marks: string): Omit<State, 'items'> {
    return {
      revision: this.#progress('revision'),
      entries: new Map(
        this.#json<EntryRecord>('SELECT json FROM entries').map((entry) => [entry.name, entry]),
      ),
      marks: new Map(this.#json<Mark>(marks).map((mark) => [mark.id, mark])),
    }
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

  revision(): number {
    return this.#progress('revision')
  }

  nextId(): number {
    const ids = 'SELECT max(id) FROM operations UNION ALL SELECT max(id) FROM unfinished'
    return Math.max(...this.#column<number | null>(ids).map(Number)) + 1
  }

  operation(id: number): Operation | undefined {
    return this.#json<Operation>('SELECT json FROM operations WHERE id = ?', id)[0]
  }

  /** Oldest first, bookkeeping included. */
  *operations(): Generator<Operation> {
    for (const id of this.#column<number>('SELECT id FROM operations ORDER BY id'))
      yield* this.#json<Operation>('SELECT json FROM operations WHERE id = ?', id)
  }

  /** The latest change that left a file with this content. */
  lastFileChange(file: string, after: string): FileChange | undefined {
    const rows = this.#sql
      .prepare<[string], string>(
        'SELECT json FROM operations WHERE instr(json, ?) ORDER BY id DESC',
      )
      .pluck()
    for (const json of rows.all(`"after":"${after}"`)) {
      const { files }: Operation = JSON.parse(json)
      const change = files.find((one) => one.path === file && one.after === after)
      if (change) return change
    }
    return undefined
  }

  /** Newest first. */
  history(): HistoryEntry[] {
    return this.#json('SELECT summary FROM operations WHERE summary NOT NULL ORDER BY id DESC')
  }

  /** Oldest first. */
  touches(): Touch[] {
    return this.#sql.prepare<[], Touch>('SELECT * FROM touches ORDER BY operation').all()
  }

  /** The operation that a crash interrupted. */
  unfinished(): Operation | undefined {
    return this.#json<Operation>('SELECT json FROM unfinished')[0]
  }

  seen(): Map<string, Seen> {
    const rows = this.#sql.prepare<[], Seen & { tree: string }>('SELECT * FROM seen').all()
    return new Map(rows.map((row) => [row.key, { ...row, tree: JSON.parse(row.tree) }]))
  }

  stamp(skills: readonly Omit<Seen, 'tree'>[]): void {
    const rows = skills.map(({ key, stamp, name }) => [stamp, name, key])
    if (rows.length > 0)
      this.#sql.transaction(() =>
        this.#run('UPDATE seen SET stamp = ?, name = ? WHERE key = ?', rows),
      )()
  }

  #fold(record: JournalRecord): void {
    switch (record.type) {
      case 'begin':
        return this.#run('REPLACE INTO unfinished VALUES (?, ?)', [
          [record.operation.id, JSON.stringify(record.operation)],
        ])
      case 'commit':
        return this.#finish(record.id, record.missed)
      case 'seen':
        return this.#putOperation(record.operation)
      case 'adopt':
        if (record.isAll)
          this.#sql.exec('DELETE FROM entries; DELETE FROM items; DELETE FROM marks')
        return this.#put(record.entries, record.items, record.marks ?? [])
      case 'synced':
        return this.#run(
          "UPDATE entries SET json = json_set(json, '$.syncedAt', ?) WHERE name = ?",
          record.names.map((name) => [record.at, name]),
        )
    }
  }

  #finish(id: number, missed: readonly number[]): void {
    const [begun] = this.#json<Operation>('SELECT json FROM unfinished WHERE id = ?', id)
    if (!begun) return
    const skills = begun.skills.filter((_, index) => !missed.includes(index))
    const { entries, marks } = begun
    this.#run(
      'DELETE FROM marks WHERE id = ?',
      marks.flatMap(({ before }) => (before ? [[before.id]] : [])),
    )
    this.#run(
      'DELETE FROM items WHERE key = ?',
      skills.flatMap(({ before }) => (before.record ? [[before.key]] : [])),
    )
    this.#run(
      'DELETE FROM entries WHERE name = ?',
      entries.flatMap(({ before }) => (before ? [[before.name]] : [])),
    )
    this.#put(
      entries.flatMap(({ after }) => after ?? []),
      skills.flatMap(({ after }) => after.record ?? []),
      marks.flatMap(({ after }) => after ?? []),
    )
    this.#putOperation({ ...begun, skills })
    this.#run('DELETE FROM unfinished WHERE id = ?', [[id]])
    this.#run('UPDATE progress SET revision = ?', [[id]])
  }

  #put(
    entries: readonly EntryRecord[],
    items: readonly ItemRecord[],
    marks: readonly Mark[],
  ): void {
    this.#run(
      'REPLACE INTO marks VALUES (?, ?)',
      marks.map((mark) => [mark.id, JSON.stringify(mark)]),
    )
    this.#run(
      'REPLACE INTO entries VALUES (?, ?)',
      entries.map((entry) => [entry.name, JSON.stringify(entry)]),
    )
    this.#run(
      'REPLACE INTO items VALUES (?, ?)',
      items.map((item) => [item.key, JSON.stringify(item)]),
    )
  }

  #putOperation(operation: Operation): void {
    const { id } = operation
    const summary = summarise(operation)
    const listed = operation.skills.filter(isWorthListing)
    this.#run('REPLACE INTO operations VALUES (?, ?, ?)', [
      [id, summary ? JSON.stringify(summary) : null, JSON.stringify(operation)],
    ])
    this.#run(
      'INSERT INTO touches VALUES (?, ?, ?)',
      listed.map(({ before, after }) => [id, before.key, after.key]),
    )
    this.#run(
      'DELETE FROM seen WHERE key = ?',
      listed.map(({ before }) => [before.key]),
    )
    this.#run(
      'REPLACE INTO seen (key, tree) VALUES (?, ?)',
      listed.flatMap(({ before, after }) => {
        // An exported copy is someone else's from then on, so it is not watched.
        const isExport =
          isForeign(after.key) && !operation.observed && !before.record && !after.record
        return after.tree && !isExport ? [[after.key, JSON.stringify(after.tree)]] : []
      }),
    )
  }

  #progress(column: 'journal_offset' | 'revision'): number {
    return this.#column<number>(`SELECT ${column} FROM progress`)[0] ?? 0
  }

  #run(statement: string, rows: readonly (readonly unknown[])[]): void {
    const prepared = this.#sql.prepare(statement)
    for (const row of rows) prepared.run(...row)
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
