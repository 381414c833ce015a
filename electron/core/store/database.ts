// `state.db` is the journal folded into tables. It can be deleted at any time.
import { existsSync, rmSync, statSync } from 'node:fs'
import path from 'node:path'
import type { OperationSummary } from '../../../shared/history.ts'
import type { ItemKind } from '../../../shared/sources.ts'
import { errorCode } from '../base/errors.ts'
import { replaceFile } from '../base/files.ts'
import { openSqlite, runEach, selectColumn, selectJson, type Sqlite } from '../base/sqlite.ts'
import type { Tree } from '../base/tree.ts'
import type { Home } from '../hermes/home.ts'
import { applyJournalRecord } from './apply-record.ts'
import { grantedId, offeredId, RULING_TARGETS, switchesId } from './extensions.ts'
import { followedId } from './followed.ts'
import { withContentBases } from './format-1.ts'
import {
  appendToJournal,
  journalFile,
  journalText,
  readJournal,
  type JournalRecord,
} from './journal.ts'
import type { Listed, ListedItem } from './manifest.ts'
import { dismissalId, rulingId, type Mark } from './marks.ts'
import type {
  EntryRecord,
  ExtensionRecords,
  FileChange,
  ItemRecord,
  Operation,
  StateSummary,
  SkillState,
  State,
} from './records.ts'
import { emptyTables, requireTables } from './tables.ts'

export interface LastSeen {
  readonly key: string
  readonly tree: Tree
  readonly stamp: string | null
  readonly name: string | null
}

/** One skill in one operation. The keys differ if its folder was moved. */
export interface OperationSkill {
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
    requireTables(sql)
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
      for (const record of records) applyJournalRecord(this.#sql, record)
      runEach(this.#sql, 'UPDATE progress SET journal_offset = ?', [[end]])
    })()
  }

  /** Writes all that the tables know to a journal that has lost it. */
  rewriteJournal(): void {
    const { entries, items, marks } = this.state()
    const followed = [...this.#marksLike([followedId('*')]).values()]
    appendToJournal(
      this.#home,
      // First, since these decide which of the operations' skills are watched.
      { type: 'adopt', entries: [], items: [], marks: followed },
      ...this.operations().map((operation) => ({ type: 'seen' as const, operation })),
      {
        type: 'adopt',
        entries: [...entries.values()],
        items: [...items.values()],
        marks: [...marks.values()],
        isAll: true,
      },
    )
    runEach(this.#sql, 'UPDATE progress SET journal_offset = ?', [
      [statSync(journalFile(this.#home)).size],
    ])
  }

  /** Writes the journal anew with `slim` applied to every version of a skill, and folds it again. */
  compactJournal(slim: (tree: Tree) => Tree): void {
    const slimmed = ({ tree, ...rest }: SkillState): SkillState => ({
      ...rest,
      tree: tree && slim(tree),
    })
    const records = readJournal(this.#home, 0).records.map((record) => {
      if (!('operation' in record)) return record
      const skills = record.operation.skills.map(({ before, after, ...rest }) => ({
        ...rest,
        before: slimmed(before),
        after: slimmed(after),
      }))
      return { ...record, operation: { ...record.operation, skills } }
    })
    // Emptied first, since empty tables are right for either journal, wherever a crash falls.
    this.#sql.pragma('synchronous = FULL')
    emptyTables(this.#sql)
    replaceFile(journalFile(this.#home), journalText(records), { isUnderLock: true })
    this.catchUp()
    this.#sql.exec('VACUUM')
  }

  state(): State {
    return this.#sql.transaction(() => ({
      ...this.#basics(),
      marks: this.marks(),
      items: new Map(
        selectJson<ItemRecord>(this.#sql, 'SELECT json FROM items').map((item) => [
          item.key,
          withContentBases(item),
        ]),
      ),
    }))()
  }

  /** As `state`, with one item and no rulings. */
  stateOfItem(key: string): State {
    return this.#sql.transaction(() => {
      const items = selectJson<ItemRecord>(this.#sql, 'SELECT json FROM items WHERE key = ?', key)
      return {
        ...this.#basics(),
        marks: this.marks(rulingId('*')),
        items: new Map(items.map((item) => [key, withContentBases(item)])),
      }
    })()
  }

  /** Many times faster than `state`, since it reads an index of the items, and no rulings. */
  summary(): StateSummary {
    const query = `SELECT json_array(json ->> 'entry', json ->> 'kind', json_group_array(key))
      FROM items GROUP BY json ->> 'entry', json ->> 'kind'`
    return this.#sql.transaction(() => {
      const items = new Map<string, Pick<ItemRecord, 'entry' | 'kind'>>()
      for (const [entry, kind, keys] of selectJson<[string, ItemKind, string[]]>(
        this.#sql,
        query,
      )) {
        const shared = { entry, kind }
        for (const key of keys) items.set(key, shared)
      }
      return { ...this.#basics(), marks: this.marks(rulingId('*')), items }
    })()
  }

  extensionRecords(): ExtensionRecords {
    const rulings = Object.values(RULING_TARGETS).map((target) => rulingId('*', target))
    const globs = [offeredId('*'), grantedId('*'), switchesId('*'), dismissalId('*', '*')]
    return this.#sql.transaction(() => ({
      ...this.#basics(),
      marks: this.#marksLike([...globs, ...rulings]),
    }))()
  }

  /** Asked at every run, so in a home that has allowed nothing it reads nothing more. */
  allowedExtensions(): Pick<ExtensionRecords, 'entries' | 'marks'> {
    const marks = this.#marksLike([grantedId('*'), switchesId('*')])
    return { entries: marks.size > 0 ? this.#basics().entries : new Map(), marks }
  }

  itemsOf(entry: string): ItemRecord[] {
    return selectJson(
      this.#sql,
      "SELECT json FROM items WHERE json ->> 'entry' = ? ORDER BY key",
      entry,
    )
  }

  /** By key, for the items that go by another name here. */
  upstreamNames(): Map<string, string> {
    const query = `SELECT key, coalesce(json ->> '$.upstream.name', json ->> '$.upstream.stem') AS upstream
      FROM items WHERE upstream != json ->> 'name'`
    return new Map(this.#sql.prepare<[], [string, string]>(query).raw().all())
  }

  manifestStamp(): string | undefined {
    const hasTable =
      selectColumn(this.#sql, "SELECT 1 FROM sqlite_schema WHERE name = 'manifest'").length > 0
    return hasTable ? selectColumn<string>(this.#sql, 'SELECT stamp FROM manifest')[0] : undefined
  }

  stampManifest(stamp: string): void {
    if (stamp !== this.manifestStamp())
      runEach(this.#sql, 'REPLACE INTO manifest VALUES (1, ?)', [[stamp]])
  }

  /** For the holder of the lock. */
  shipmentStamp(): string | undefined {
    return selectColumn<string>(this.#sql, 'SELECT stamp FROM shipment')[0]
  }

  stampShipment(stamp: string): void {
    runEach(this.#sql, 'REPLACE INTO shipment VALUES (1, ?)', [[stamp]])
  }

  /** All but those whose id matches the glob `except`. */
  marks(except = ''): Map<string, Mark> {
    const marks = selectJson<Mark>(this.#sql, 'SELECT json FROM marks WHERE id NOT GLOB ?', except)
    return new Map(marks.map((mark) => [mark.id, mark]))
  }

  #marksLike(globs: readonly string[]): Map<string, Mark> {
    const marks = globs.flatMap((glob) =>
      selectJson<Mark>(this.#sql, 'SELECT json FROM marks WHERE id GLOB ? ORDER BY id', glob),
    )
    return new Map(marks.map((mark) => [mark.id, mark]))
  }

  #basics(): Pick<State, 'revision' | 'entries'> {
    const entries = selectJson<EntryRecord>(this.#sql, 'SELECT json FROM entries')
    return {
      revision: this.revision(),
      entries: new Map(entries.map((entry) => [entry.name, entry])),
    }
  }

  /** What the manifest would list after these records, which are not kept. */
  listedAfter(records: readonly JournalRecord[]): Listed {
    this.#sql.exec('BEGIN')
    try {
      for (const record of records) applyJournalRecord(this.#sql, record)
      const query = `SELECT key, json ->> 'kind' AS kind, json ->> 'entry' AS entry,
        json ->> 'originHash' AS originHash, json ->> 'sourcePath' AS sourcePath FROM items`
      return { ...this.#basics(), items: this.#sql.prepare<[], ListedItem>(query).all() }
    } finally {
      this.#sql.exec('ROLLBACK')
    }
  }

  revision(): number {
    return this.#progress('revision')
  }

  nextId(): number {
    const ids = 'SELECT max(id) FROM operations UNION ALL SELECT max(id) FROM unfinished'
    return Math.max(...selectColumn<number | null>(this.#sql, ids).map(Number)) + 1
  }

  operation(id: number): Operation | undefined {
    return selectJson<Operation>(this.#sql, 'SELECT json FROM operations WHERE id = ?', id)[0]
  }

  /** Whether the record of an entry has ever held this text, so that an undo can bring it back. */
  hasHadEntryWith(text: string): boolean {
    const query = "SELECT id FROM operations WHERE instr(json -> 'entries', ?) LIMIT 1"
    return selectColumn<number>(this.#sql, query, text).length > 0
  }

  /** Oldest first, bookkeeping included. */
  *operations(): Generator<Operation> {
    for (const id of selectColumn<number>(this.#sql, 'SELECT id FROM operations ORDER BY id'))
      yield* selectJson<Operation>(this.#sql, 'SELECT json FROM operations WHERE id = ?', id)
  }

  /** The latest changes to a file, newest first. */
  fileChanges(file: string, limit: number): FileChange[] {
    return this.#sql
      .prepare<[string, number], string>(
        'SELECT json FROM operations WHERE instr(json, ?) ORDER BY id DESC LIMIT ?',
      )
      .pluck()
      .all(`"path":${JSON.stringify(file)}`, limit)
      .flatMap((json) => {
        const { files }: Operation = JSON.parse(json)
        return files.filter((change) => change.path === file)
      })
  }

  /** Newest first. */
  history(): OperationSummary[] {
    return selectJson(
      this.#sql,
      'SELECT summary FROM operations WHERE summary NOT NULL ORDER BY id DESC',
    )
  }

  /** Oldest first. */
  touches(afterOperation = 0): OperationSkill[] {
    const query = 'SELECT * FROM touches WHERE operation > ? ORDER BY operation'
    return this.#sql.prepare<[number], OperationSkill>(query).all(afterOperation)
  }

  /** The touches that took a skill to another folder, oldest first. */
  moves(): OperationSkill[] {
    const query = 'SELECT * FROM touches WHERE before <> after ORDER BY operation'
    return this.#sql.prepare<[], OperationSkill>(query).all()
  }

  /** The operation that a crash interrupted. */
  unfinished(): Operation | undefined {
    return selectJson<Operation>(this.#sql, 'SELECT json FROM unfinished')[0]
  }

  seen(): Map<string, LastSeen> {
    const rows = this.#sql.prepare<[], LastSeen & { tree: string }>('SELECT * FROM seen').all()
    return new Map(rows.map((row) => [row.key, { ...row, tree: JSON.parse(row.tree) }]))
  }

  stamp(skills: readonly Omit<LastSeen, 'tree'>[]): void {
    const rows = skills.map(({ key, stamp, name }) => [stamp, name, key])
    if (rows.length > 0)
      this.#sql.transaction(() =>
        runEach(this.#sql, 'UPDATE seen SET stamp = ?, name = ? WHERE key = ?', rows),
      )()
  }

  #progress(column: 'journal_offset' | 'revision'): number {
    return selectColumn<number>(this.#sql, `SELECT ${column} FROM progress`)[0] ?? 0
  }
}
