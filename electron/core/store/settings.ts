// The choices that belong to one Hermes home.
import { existsSync } from 'node:fs'
import path from 'node:path'
import { hashOfFile } from '../base/files.ts'
import { sha256 } from '../base/hash.ts'
import { readOptionalJson, type Fields } from '../base/text/json.ts'
import type { Home } from '../hermes/home.ts'
import { NO_CHANGES } from './records.ts'
import { readRevision } from './state.ts'
import type { Transaction } from './transaction.ts'

function settingsFile(home: Home): string {
  return path.join(home.satchel, 'settings.json')
}

export function readSettings(home: Home): Fields {
  return readOptionalJson(settingsFile(home))
}

export function areSettingsDamaged(home: Home): boolean {
  return existsSync(settingsFile(home)) && Object.keys(readSettings(home)).length === 0
}

/** The part of a transaction that changes these settings. */
export function settingsChange(
  home: Home,
  changes: Fields,
): Pick<Transaction, 'files' | 'contents'> {
  const file = settingsFile(home)
  const kept = areSettingsDamaged(home) ? { trusted: [] } : readSettings(home)
  const data = Buffer.from(`${JSON.stringify({ ...kept, ...changes }, null, 2)}\n`)
  return {
    files: [{ path: file, before: hashOfFile(file), after: sha256(data) }],
    contents: new Map([[sha256(data), data]]),
  }
}

export function planSettings(home: Home, title: string, changes: Fields): Transaction {
  return { ...NO_CHANGES, title, revision: readRevision(home), ...settingsChange(home, changes) }
}
