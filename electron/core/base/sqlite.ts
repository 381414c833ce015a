import Database from 'better-sqlite3'
import { SatchelError } from './errors.ts'
import { giveToFolderOwner } from './owner.ts'

export type Sqlite = Database.Database

export function openSqlite(file: string, options?: Database.Options): Sqlite {
  // better-sqlite3 would end the whole process with a segmentation fault.
  if (Number.parseInt(process.versions.node) < 22)
    throw new SatchelError(
      'refused',
      `Satchel needs Node 22.18 or later, and this is Node ${process.versions.node}.`,
      'Run your program with a newer one.',
    )
  const database = new Database(file, options)
  if (!database.memory && !database.readonly) giveToFolderOwner(file)
  return database
}

export function runEach(
  sql: Sqlite,
  statement: string,
  rows: readonly (readonly unknown[])[],
): void {
  const prepared = sql.prepare(statement)
  for (const row of rows) prepared.run(...row)
}

export function selectColumn<T>(sql: Sqlite, query: string, ...values: unknown[]): T[] {
  return sql
    .prepare<unknown[], T>(query)
    .pluck()
    .all(...values)
}

export function selectJson<T>(sql: Sqlite, query: string, ...values: unknown[]): T[] {
  return selectColumn<string>(sql, query, ...values).map((json): T => JSON.parse(json))
}
