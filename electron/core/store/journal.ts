import { closeSync, fstatSync, fsyncSync, openSync, readSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import * as z from 'zod/mini'
import { ifExists, SatchelError } from '../base/errors.ts'
import { flushFolder } from '../base/flush.ts'
import { giveTo, ownerFor } from '../base/owner.ts'
import { isFields } from '../base/text/json.ts'
import type { Home } from '../hermes/home.ts'
import type { Mark } from './marks.ts'
import type { Aftermath, Changes, EntryRecord, ItemRecord, Operation } from './records.ts'

const FORMAT = 2
const NEWLINE = 0x0a

export interface CommitRecord extends Aftermath {
  readonly type: 'commit'
  readonly id: number
  /** The positions of the skills that were left as they were. */
  readonly missed: readonly number[]
  /** The same for the other changes. */
  readonly dropped?: Record<Exclude<keyof Changes, 'skills'>, readonly number[]>
}

export type JournalRecord =
  /** Everything is staged. From here on the operation is finished, if need be by the next run. */
  | { readonly type: 'begin'; readonly operation: Operation }
  | CommitRecord
  /** For History alone, as when someone else changed skills. Nothing is left to do. */
  | { readonly type: 'seen'; readonly operation: Operation }
  /** Records taken over from a manifest, or with `isAll`, from `state.db` in place of all others. */
  | {
      readonly type: 'adopt'
      readonly entries: readonly EntryRecord[]
      readonly items: readonly ItemRecord[]
      readonly marks?: readonly Mark[]
      readonly isAll?: true
    }
  /** These entries were synced. */
  | { readonly type: 'synced'; readonly at: string; readonly names: readonly string[] }

const objects = z.array(z.custom(isFields))
const positions = z.array(z.int())
const operation = z.object({
  id: z.int(),
  title: z.string(),
  skills: objects,
  entries: objects,
  marks: objects,
  files: objects,
  moves: objects,
})

/** The frame of each record. One line may hold ten thousand skills, so those are not looked into. */
const RECORD = z.discriminatedUnion('type', [
  z.object({ type: z.literal(['begin', 'seen']), operation }),
  z.object({ type: z.literal('commit'), id: z.int(), missed: positions }),
  z.object({ type: z.literal('adopt'), entries: objects, items: objects }),
  z.object({ type: z.literal('synced'), at: z.string(), names: z.array(z.string()) }),
])

export interface JournalTail {
  readonly records: JournalRecord[]
  /** The offset just after the last whole line. */
  readonly end: number
}

export function journalFile(home: Home): string {
  return path.join(home.satchel, 'journal.jsonl')
}

export function appendToJournal(home: Home, ...records: JournalRecord[]): void {
  const file = openSync(journalFile(home), 'a+', 0o600)
  try {
    const { size } = fstatSync(file)
    if (size === 0) {
      giveTo(ownerFor(home.satchel), journalFile(home))
      flushFolder(home.satchel)
    }
    // A write that was cut short is left in place, on a line of its own that readers pass over.
    const isTorn = size > 0 && readRange(file, size - 1, size)[0] !== NEWLINE
    writeFileSync(file, (isTorn ? ' (torn)\n' : '') + journalText(records))
    fsyncSync(file)
  } finally {
    closeSync(file)
  }
}

export function journalText(records: readonly JournalRecord[]): string {
  return records.map((record) => `${JSON.stringify({ format: FORMAT, ...record })}\n`).join('')
}

export function readJournal(home: Home, offset: number): JournalTail {
  const file = ifExists(() => openSync(journalFile(home), 'r'))
  if (file === undefined) return { records: [], end: 0 }
  try {
    const { size } = fstatSync(file)
    if (size <= offset) return { records: [], end: size }
    const data = readRange(file, offset, size)
    const records: JournalRecord[] = []
    let start = 0
    for (let end = data.indexOf(NEWLINE); end >= 0; end = data.indexOf(NEWLINE, start)) {
      const record = parseLine(data.toString('utf8', start, end))
      if (isRecord(record)) records.push(record)
      start = end + 1
    }
    return { records, end: offset + start }
  } finally {
    closeSync(file)
  }
}

function readRange(file: number, start: number, end: number): Buffer {
  const data = Buffer.allocUnsafe(end - start)
  return data.subarray(0, readSync(file, data, 0, data.length, start))
}

function parseLine(line: string): unknown {
  try {
    return JSON.parse(line)
  } catch {
    return undefined
  }
}

function isRecord(value: unknown): value is JournalRecord {
  if (!isFields(value) || typeof value.format !== 'number') return false
  if (value.format > FORMAT) throw newerFormat()
  return RECORD.safeParse(value).success
}

export function newerFormat(): SatchelError {
  return new SatchelError(
    'damaged',
    'This Hermes home was last written by a newer Satchel.',
    'Update Satchel. Nothing was changed.',
  )
}
