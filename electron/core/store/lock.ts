import { mkdirSync } from 'node:fs'
import path from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { errorCode, SatchelError } from '../errors.ts'
import type { Task } from '../task.ts'
import { openSqlite, type Sqlite } from './sqlite.ts'

const RETRY_MS = 25
const PATIENCE_MS = 10 * 60_000

/**
 * Runs `work` while no other Satchel does. The lock is SQLite's lock on an empty database: the
 * system releases it when its process dies, so there is never a stale lock to guess about.
 */
export async function withLock<T>(
  file: string,
  work: () => T | Promise<T>,
  { signal, onProgress }: Task = {},
): Promise<T> {
  mkdirSync(path.dirname(file), { recursive: true })
  const database = openSqlite(file, { timeout: 0 })
  try {
    for (let waited = 0; !tryToLock(database); waited += RETRY_MS) {
      if (waited === 1000) onProgress?.({ message: 'Waiting for another Satchel to finish' })
      if (waited >= PATIENCE_MS) {
        throw new SatchelError(
          'busy',
          `Another Satchel has held ${file} for ten minutes.`,
          'Let it finish or stop it, then try again.',
        )
      }
      await sleep(RETRY_MS, undefined, { signal })
    }
    return await work()
  } finally {
    database.close()
  }
}

function tryToLock(database: Sqlite): boolean {
  try {
    database.exec('PRAGMA journal_mode = MEMORY; BEGIN IMMEDIATE')
    return true
  } catch (error) {
    if (errorCode(error) === 'SQLITE_BUSY') return false
    throw error
  }
}
