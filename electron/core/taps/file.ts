// `skills/.hub/taps.json`, which Hermes reads and writes too.
import path from 'node:path'
import type { Tap } from '../../../shared/taps.ts'
import { errorMessage, SatchelError } from '../base/errors.ts'
import { readIfExists } from '../base/files.ts'
import { sha256 } from '../base/hash.ts'
import { asFields, asText, isFields, parseJson, type Fields } from '../base/text/json.ts'
import type { Home } from '../hermes/home.ts'
import { NO_CHANGES } from '../store/records.ts'
import { readState } from '../store/state.ts'
import type { Transaction } from '../store/transaction.ts'

export const REPO = /^[\w-]+\/(?!\.+$)[\w.-]+$/

interface TapsFile {
  readonly path: string
  readonly hash: string | null
  readonly fields: Fields
  /** As they are written, so that keys which Satchel does not know survive. */
  readonly rows: readonly unknown[]
}

function readTapsFile(home: Home): TapsFile {
  const file = path.join(home.skills, '.hub', 'taps.json')
  const data = readIfExists(file)
  const corrupt = (cause: string): SatchelError =>
    new SatchelError(
      'damaged',
      `${file} is corrupt: ${cause}`,
      'Correct or delete that file. Satchel has left it as it is.',
    )
  let fields: unknown
  try {
    fields = data?.length ? parseJson(data) : {}
  } catch (error) {
    throw corrupt(errorMessage(error))
  }
  const rows: unknown = isFields(fields) ? (fields.taps ?? []) : undefined
  if (!Array.isArray(rows)) throw corrupt('it has no list under "taps".')
  if (!rows.every((row) => asText(asFields(row).repo))) throw corrupt('a tap has no "repo".')
  return { path: file, hash: data ? sha256(data) : null, fields: asFields(fields), rows }
}

export function readTaps(home: Home): Tap[] {
  return readTapsFile(home)
    .rows.map(asFields)
    .map(({ repo, path: folder }) => ({
      repo: String(repo),
      path: typeof folder === 'string' ? folder : 'skills/',
    }))
}

export function isSameRepo(a: string, b: string | undefined): boolean {
  return a.toLowerCase() === b?.toLowerCase()
}

export function planAddTap(home: Home, tap: Tap): Transaction {
  const file = readTapsFile(home)
  const isIt = (row: unknown): boolean => isSameRepo(tap.repo, asText(asFields(row).repo))
  const rows = file.rows.some(isIt)
    ? file.rows.map((row) => (isIt(row) ? { ...asFields(row), path: tap.path } : row))
    : [...file.rows, tap]
  return rewrite(
    home,
    file,
    rows,
    file.rows.some(isIt)
      ? `Point the tap ${tap.repo} at ${tap.path || 'its root'}`
      : `Add the tap ${tap.repo}`,
  )
}

export function planRemoveTap(home: Home, repo: string): Transaction {
  const file = readTapsFile(home)
  const rows = file.rows.filter((row) => !isSameRepo(repo, asText(asFields(row).repo)))
  if (rows.length === file.rows.length)
    throw new SatchelError(
      'not-found',
      `There is no tap ${repo}.`,
      'List them with: satchel tap list',
    )
  return rewrite(home, file, rows, `Remove the tap ${repo}`)
}

function rewrite(
  home: Home,
  { path: file, hash, fields }: TapsFile,
  taps: readonly unknown[],
  title: string,
): Transaction {
  const data = Buffer.from(`${JSON.stringify({ ...fields, taps }, null, 2)}\n`)
  return {
    ...NO_CHANGES,
    title,
    revision: readState(home).revision,
    files: [{ path: file, before: hash, after: sha256(data) }],
    contents: new Map([[sha256(data), data]]),
  }
}
