// The lists of taps. Hermes reads and writes `skills/.hub/taps.json` too, and takes each row for a
// GitHub repository of skills. So every other tap is kept in a file of Satchel's own.
import path from 'node:path'
import * as z from 'zod/mini'
import type { Source } from '../../../shared/sources.ts'
import type { Tap, TapOrigin } from '../../../shared/taps.ts'
import { errorMessage, SatchelError } from '../base/errors.ts'
import { readIfExists } from '../base/files.ts'
import { sha256 } from '../base/hash.ts'
import { asFields, asText, isFields, parseJson, type Fields } from '../base/text/json.ts'
import type { Home } from '../hermes/home.ts'
import { githubUrl, sameRepositoryKey } from '../sources/reference.ts'
import { NO_CHANGES } from '../store/records.ts'
import { readState } from '../store/state.ts'
import type { Transaction } from '../store/transaction.ts'

export const REPO = /^[\w-]+\/(?!\.+$)[\w.-]+$/
const SOURCE = z.record(z.string(), z.string())

export interface KnownTap extends Tap {
  readonly source: Source
  readonly origin: TapOrigin
}

export type List = Exclude<TapOrigin, 'imported'>
export const LISTS: readonly List[] = ['hermes', 'satchel']

interface TapsFile {
  readonly path: string
  readonly hash: string | null
  readonly fields: Fields
  /** As they are written, so that keys which Satchel does not know survive. */
  readonly rows: readonly unknown[]
}

export function tapsFile(home: Home, list: List): string {
  return path.join(list === 'hermes' ? path.join(home.skills, '.hub') : home.satchel, 'taps.json')
}

function readTapsFile(home: Home, list: List): TapsFile {
  const file = tapsFile(home, list)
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

/** Those that were added, here or in Hermes. */
export function readTaps(home: Home): KnownTap[] {
  return LISTS.flatMap((origin) =>
    readTapsFile(home, origin)
      .rows.map(asFields)
      .map(({ repo, path: folder, source }) => ({
        repo: String(repo),
        path: typeof folder === 'string' ? folder : 'skills/',
        source: (origin === 'satchel' && SOURCE.safeParse(source).data) || {
          git: githubUrl(String(repo)),
        },
        origin,
      })),
  )
}

export function isSameRepo(a: string, b = ''): boolean {
  return sameRepositoryKey(a).toLowerCase() === sameRepositoryKey(b).toLowerCase()
}

export function planAddTap(home: Home, tap: KnownTap & { readonly origin: List }): Transaction {
  const file = readTapsFile(home, tap.origin)
  const isIt = (row: unknown): boolean => isSameRepo(tap.repo, asText(asFields(row).repo))
  const added = {
    repo: tap.repo,
    path: tap.path,
    ...(!REPO.test(tap.repo) && { source: tap.source }),
  }
  const rows = file.rows.some(isIt)
    ? file.rows.map((row) => (isIt(row) ? { ...asFields(row), path: tap.path } : row))
    : [...file.rows, added]
  return rewrite(
    home,
    file,
    rows,
    file.rows.some(isIt)
      ? `Point the tap ${tap.repo} at ${tap.path || 'its root'}`
      : `Add the tap ${tap.repo}`,
  )
}

export function planDropTap(home: Home, repo: string, list: List): Transaction {
  const file = readTapsFile(home, list)
  const rows = file.rows.filter((row) => !isSameRepo(repo, asText(asFields(row).repo)))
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
