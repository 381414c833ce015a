import Database from 'better-sqlite3'
import { SatchelError } from '../errors.ts'

export type Sqlite = Database.Database

export function openSqlite(file: string, options?: Database.Options): Sqlite {
  // better-sqlite3 would end the whole process with a segmentation fault.
  if (Number.parseInt(process.versions.node) < 22)
    throw new SatchelError(
      'refused',
      `Satchel needs Node 22.18 or later, and this is Node ${process.versions.node}.`,
      'Run your program with a newer one.',
    )
  return new Database(file, options)
}
