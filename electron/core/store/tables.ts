// The tables of `state.db`.
import type { Sqlite } from '../base/sqlite.ts'
import { newerFormat } from './journal.ts'

/** Version 1 has the same tables, and was folded from journal format 1. */
const VERSION = 2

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
  -- The stamp of the installed Hermes' skills when they were last recorded.
  CREATE TABLE IF NOT EXISTS shipment (id INTEGER PRIMARY KEY, stamp TEXT NOT NULL);
`

const EMPTY = `
  DELETE FROM entries; DELETE FROM items; DELETE FROM marks; DELETE FROM unfinished;
  DELETE FROM operations; DELETE FROM touches; DELETE FROM seen;
  UPDATE progress SET journal_offset = 0, revision = 0;
`

/** Makes them in a new file, and refuses a later release's. */
export function requireTables(sql: Sqlite): void {
  const version = Number(sql.pragma('user_version', { simple: true }))
  if (version > VERSION) throw newerFormat()
  if (version === 0) sql.transaction(() => sql.exec(SCHEMA))()
  if (version === 1 && !sql.readonly) sql.pragma(`user_version = ${VERSION}`)
  if (!sql.readonly) sql.exec(SHORTCUTS)
}

export function emptyTables(sql: Sqlite): void {
  sql.transaction(() => sql.exec(EMPTY))()
}
