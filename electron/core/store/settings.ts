// The choices that belong to one Hermes home.
import { existsSync } from 'node:fs'
import path from 'node:path'
import * as z from 'zod/mini'
import { hashOfFile } from '../base/files.ts'
import { sha256 } from '../base/hash.ts'
import { asFields, asTextList, readOptionalJson, type Fields } from '../base/text/json.ts'
import type { Home } from '../hermes/home.ts'
import { NO_CHANGES } from './records.ts'
import { readRevision } from './state.ts'
import type { Transaction } from './transaction.ts'

const SETTINGS = z.object({
  configFile: z.catch(z.string().check(z.minLength(1)), 'plugin-sync.yaml'),
  /** Those that were named by `--config` and have a lock, which every change keeps true. */
  lockedConfigs: z.optional(z.transform(asTextList)),
  /** Null means for ever. */
  keepDays: z.catch(z.nullable(z.number().check(z.nonnegative())), 90),
  /** Absent until the user changes the list. */
  trusted: z.optional(z.transform(asTextList)),
  /** The one switch for the hooks of all plugins. */
  areHooksOn: z.catch(z.boolean(), true),
  composer: z.pipe(
    z.transform(asFields),
    z.object({
      deadlineSeconds: z.catch(z.number().check(z.positive()), 3),
      recordsQueries: z.catch(z.boolean(), true),
    }),
  ),
})

export type Settings = z.output<typeof SETTINGS>

export function settingsFile(home: Home): string {
  return path.join(home.satchel, 'settings.json')
}

/** A value that makes no sense has its default. */
export function readSettings(home: Home): Settings {
  return SETTINGS.parse({ composer: {}, ...readStored(home) })
}

/** With the keys of later releases. A file that cannot be read trusts nobody, and runs no hook. */
function readStored(home: Home): Fields {
  return areSettingsDamaged(home)
    ? { trusted: [], areHooksOn: false }
    : readOptionalJson(settingsFile(home))
}

export function areSettingsDamaged(home: Home): boolean {
  const file = settingsFile(home)
  return existsSync(file) && Object.keys(readOptionalJson(file)).length === 0
}

/** The part of a transaction that changes these settings. */
export function settingsChange(
  home: Home,
  changes: Partial<Settings>,
): Pick<Transaction, 'files' | 'contents'> {
  const file = settingsFile(home)
  const data = Buffer.from(`${JSON.stringify({ ...readStored(home), ...changes }, null, 2)}\n`)
  return {
    files: [{ path: file, before: hashOfFile(file), after: sha256(data) }],
    contents: new Map([[sha256(data), data]]),
  }
}

export function planSettings(home: Home, title: string, changes: Partial<Settings>): Transaction {
  return { ...NO_CHANGES, title, revision: readRevision(home), ...settingsChange(home, changes) }
}
