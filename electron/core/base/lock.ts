// A lock is SQLite's lock on an empty database: the system releases it when its process dies, so
// there is never a stale lock to guess about.
import { closeSync, fstatSync, openSync, realpathSync, statSync, unlinkSync } from 'node:fs'
import path from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { atExit } from './at-exit.ts'
import { errorCode, SatchelError } from './errors.ts'
import { makeFolder } from './owner.ts'
import { openSqlite } from './sqlite.ts'
import type { Task } from './task.ts'

const RETRY_MS = 25
const PATIENCE_MS = 10 * 60_000
const MAX_REFUSALS = 40

type Release = () => void
/** Gives undefined while someone else holds the lock. */
type Attempt = (file: string) => Release | undefined

/** Runs `work` while no other Satchel does. */
export async function withLock<T>(
  file: string,
  work: () => T | Promise<T>,
  task: Task = {},
): Promise<T> {
  makeFolder(path.dirname(file))
  return hold(file, tryLock, work, task)
}

/** As `withLock`, and the file is there only while the lock is held. Never mix the two on one file. */
export async function withTemporaryLock<T>(
  file: string,
  work: () => T | Promise<T>,
  task: Task = {},
): Promise<T> {
  makeFolder(path.dirname(file))
  const real = path.join(realpathSync(path.dirname(file)), path.basename(file))
  const attempt = process.platform === 'win32' ? attemptsOnWindows() : tryOnPosix
  return hold(real, (one) => tryTemporaryLock(one, attempt), work, task)
}

async function hold<T>(
  file: string,
  attempt: Attempt,
  work: () => T | Promise<T>,
  { signal, onProgress }: Task,
): Promise<T> {
  for (let waited = 0; waited < PATIENCE_MS; waited += RETRY_MS) {
    const release = attempt(file)
    try {
      if (release) return await work()
    } finally {
      release?.()
    }
    if (waited === 1000) onProgress?.({ message: 'Waiting for another Satchel to finish' })
    await sleep(RETRY_MS, undefined, { signal })
  }
  throw new SatchelError(
    'busy',
    `Another Satchel has held ${file} for ten minutes.`,
    'Let it finish or stop it, then try again.',
  )
}

function tryLock(file: string, proof = ''): Release | undefined {
  const database = openSqlite(file, { timeout: 0 })
  try {
    database.exec(`PRAGMA journal_mode = MEMORY; BEGIN IMMEDIATE; ${proof}`)
    return () => void database.close()
  } catch (error) {
    database.close()
    if (errorCode(error) === 'SQLITE_BUSY') return undefined
    throw error
  }
}

/** Closing any descriptor of a file drops the process's locks on it, so these are not even opened. */
const heldHere = new Set<string>()

function tryTemporaryLock(file: string, attempt: Attempt): Release | undefined {
  if (heldHere.has(file)) return undefined
  const release = attempt(file)
  if (!release) return undefined
  heldHere.add(file)
  const onExit = atExit(release)
  return () => {
    onExit[Symbol.dispose]()
    heldHere.delete(file)
    release()
  }
}

/**
 * Windows refuses to delete a file that another Satchel has open; that one then deletes it. While a
 * file is being deleted, SQLite cannot open it, or opens it read-only and so locks nothing.
 */
function attemptsOnWindows(): Attempt {
  let refusals = 0
  return (file) => {
    try {
      // This write is never committed.
      const unlock = tryLock(file, 'PRAGMA user_version = 1')
      refusals = 0
      if (!unlock) return undefined
      return () => {
        unlock()
        tryToDelete(file)
      }
    } catch (error) {
      refusals += 1
      if (refusals > MAX_REFUSALS) throw error
      return undefined
    }
  }
}

/**
 * Only a holder deletes the file, but it may do so between our opening and our locking. So the lock
 * counts only if the path still leads to the file opened first, whose inode cannot be reused.
 */
function tryOnPosix(file: string): Release | undefined {
  const opened = openSync(file, 'a')
  let unlock: Release | undefined
  const close = (): void => {
    unlock?.()
    closeSync(opened)
  }
  let isHeld = false
  try {
    unlock = tryLock(file)
    const current = unlock && statSync(file, { bigint: true, throwIfNoEntry: false })
    isHeld = current?.ino === fstatSync(opened, { bigint: true }).ino
  } finally {
    if (!isHeld) close()
  }
  if (!isHeld) return undefined
  return () => {
    tryToDelete(file)
    close()
  }
}

function tryToDelete(file: string): void {
  try {
    unlinkSync(file)
  } catch {
    // The file alone locks nothing, and its next holder deletes it.
  }
}
