// Moving, copying and deleting whatever a user may have in a folder: any name, mode or kind of file.
import { isUtf8 } from 'node:buffer'
import {
  chmodSync,
  copyFileSync,
  linkSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readlinkSync,
  renameSync,
  rmdirSync,
  rmSync,
  symlinkSync,
  unlinkSync,
  utimesSync,
  type Stats,
} from 'node:fs'
import path from 'node:path'
import { requireNoMountIn } from './disks.ts'
import { attempt, errorCode, ifExists, SatchelError } from './errors.ts'
import { flushFile, flushFolder } from './flush.ts'
import { giveTo, makeFolder } from './owner.ts'
import { statsAt } from './paths.ts'
import type { Patience } from './patience.ts'

/** A native path. One that is not UTF-8 has to stay bytes. */
export type Location = string | Buffer

export const PERMISSION_BITS = 0o7777
const OWNER_CAN_WRITE = 0o200

export function inside(folder: Location, name: Buffer): Location {
  return typeof folder === 'string' && isUtf8(name)
    ? folder + path.sep + name.toString()
    : Buffer.concat([Buffer.from(folder), Buffer.from(path.sep), name])
}

export function isPresent(location: Location): boolean {
  return statsAt(location) !== undefined
}

/** One rename, which is atomic and cannot cross file systems. */
export function rename(from: string, to: string, patience: Patience): void {
  makeFolder(path.dirname(to))
  patience.retry(() => renameSync(from, to))
}

/** Moves one entry to another folder, even if one of the three is read-only or on another disk. */
export function moveEntry(from: string, name: Buffer, to: string, patience: Patience): void {
  const [source, target] = [inside(from, name), inside(to, name)]
  const stats = lstatSync(source)
  using _ = madeWritable(from, to)
  // Moving a folder rewrites its own `..`.
  const isLocked = stats.isDirectory() && !(stats.mode & OWNER_CAN_WRITE)
  if (isLocked) chmodSync(source, stats.mode | OWNER_CAN_WRITE)
  try {
    move(source, target, to, patience)
  } finally {
    if (isLocked) for (const one of [source, target]) ifExists(() => chmodSync(one, stats.mode))
  }
}

/** `holder` is the folder that `to` lies in. Safe to run again after a crash. */
export function move(from: Location, to: Location, holder: string, patience: Patience): void {
  makeFolder(holder)
  try {
    patience.retry(() => renameSync(from, to))
  } catch (error) {
    if (errorCode(error) !== 'EXDEV') throw error
    if (typeof from === 'string') requireNoMountIn(from)
    if (!isPresent(to)) whole(to, (partial) => copyMissing(from, partial))
    else if (!copyMissing(from, to))
      throw new SatchelError('in-the-way', `Something else is at ${String(to)}.`, 'Move it away.')
    flushFolder(holder)
    remove(from)
  }
}

/** Copies durably, and overwrites nothing. False if `to` has something else in some place. */
export function copyMissing(from: Location, to: Location): boolean {
  const [stats, existing] = [lstatSync(from), statsAt(to)]
  if (!stats.isDirectory()) {
    if (!existing) copyFile(from, to, stats)
    return !existing || isCopy(from, stats, to, existing)
  }
  if (existing && !existing.isDirectory()) return false
  if (!existing) mkdirSync(to, { mode: stats.mode | 0o700 })
  const results = readdirSync(from, 'buffer').map((name) =>
    copyMissing(inside(from, name), inside(to, name)),
  )
  copyOwnerAndMode(to, stats)
  flushFolder(to)
  return results.every(Boolean)
}

/** False where the file system has no hard links, or the two are on different ones. */
export function tryToLink(existing: Location, link: Location): boolean {
  try {
    linkSync(existing, link)
    return true
  } catch {
    return false
  }
}

/** Also deletes read-only folders. */
export function remove(location: Location): void {
  try {
    rmSync(location, { recursive: true, force: true, maxRetries: 3 })
  } catch {
    removeOneByOne(location)
  }
}

/** Deletes `folder` and those above it, up to `top`, for as long as they are empty. */
export function removeEmptyFolders(folder: string, top: string): void {
  try {
    for (let next = folder; next.length > top.length; next = path.dirname(next)) rmdirSync(next)
  } catch {
    // It still holds something.
  }
}

function copyFile(from: Location, to: Location, stats: Stats): void {
  if (stats.isSymbolicLink()) {
    symlinkSync(readlinkSync(from, 'buffer'), to)
    return copyOwnerAndMode(to, stats)
  }
  // A pipe or socket holds no data, and cannot be made on another disk.
  if (tryToLink(from, to) || !stats.isFile()) return
  whole(to, (partial) => {
    copyFileSync(from, partial)
    chmodSync(partial, 0o600)
    flushFile(partial)
    copyOwnerAndMode(partial, stats)
    utimesSync(partial, stats.atime, stats.mtime)
  })
}

/** What `write` makes gets its name only once it is complete. */
function whole(target: Location, write: (partial: Location) => unknown): void {
  const partial = Buffer.concat([Buffer.from(target), Buffer.from('.satchel-partial')])
  remove(partial)
  try {
    write(partial)
    if (isPresent(partial)) renameSync(partial, target)
  } finally {
    attempt(() => remove(partial))
  }
}

/** A copy has the time of its original. */
function isCopy(from: Location, original: Stats, to: Location, copy: Stats): boolean {
  if (original.isSymbolicLink())
    return copy.isSymbolicLink() && readlinkSync(from, 'buffer').equals(readlinkSync(to, 'buffer'))
  return original.size === copy.size && Math.abs(original.mtimeMs - copy.mtimeMs) <= 1
}

function copyOwnerAndMode(copy: Location, stats: Stats): void {
  if (process.geteuid?.() === 0) giveTo(stats, copy)
  if (!stats.isSymbolicLink()) chmodSync(copy, stats.mode & PERMISSION_BITS)
}

/** For as long as the result is not disposed. */
export function madeWritable(...folders: string[]): Disposable {
  const locked = folders.flatMap((folder) => {
    const mode = statsAt(folder)?.mode
    return mode === undefined || mode & OWNER_CAN_WRITE ? [] : [{ folder, mode }]
  })
  for (const { folder, mode } of locked) chmodSync(folder, mode | OWNER_CAN_WRITE)
  return {
    [Symbol.dispose]() {
      for (const { folder, mode } of locked) chmodSync(folder, mode)
    },
  }
}

function removeOneByOne(location: Location): void {
  const stats = statsAt(location)
  if (!stats?.isDirectory()) return stats && unlinkSync(location)
  if ((stats.mode & 0o700) !== 0o700) chmodSync(location, 0o700)
  for (const name of readdirSync(location, 'buffer')) removeOneByOne(inside(location, name))
  rmdirSync(location)
}
