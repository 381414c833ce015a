// Writing a lock from the home as it is, and giving it up.
import path from 'node:path'
import { someOf } from '../../../shared/words.ts'
import { attempt, SatchelError } from '../base/errors.ts'
import { readIfExists } from '../base/files.ts'
import { decodeText, lineEndOf } from '../base/text/encoding.ts'
import { readConfig } from '../config/file.ts'
import type { Home } from '../hermes/home.ts'
import { fileTransaction, type FileWrite } from '../store/file-changes.ts'
import type { State } from '../store/records.ts'
import { readState } from '../store/state.ts'
import type { Transaction } from '../store/transaction.ts'
import { ContentCache } from '../sync/content-cache.ts'
import { Directory, namedItems } from '../sync/references/directory.ts'
import { configDrifts } from './compare.ts'
import { LOCK_FILE, lockPathOf, lockWrite, readLock } from './file.ts'
import { isSameEntry, lockDigest } from './format.ts'
import { isLockable, lockOf, type Lock } from './lock.ts'

export interface Locking extends Transaction {
  readonly digest?: string
}

/** git has no other way to join two additions at one place of a sorted file. */
const MERGE_RULE = `${LOCK_FILE} merge=union`

export function planLock(home: Home, configFile: string): Locking {
  const [state, config, file] = [readState(home), readConfig(configFile), lockPathOf(configFile)]
  const names = config.entries.map(({ name }) => name)
  const lock = lockOf(state, new ContentCache(home).content, names)
  const unsynced = new Set([
    ...configDrifts(lock, config).flatMap(({ entry }) => entry ?? []),
    ...config.entries.flatMap(({ name, git }) =>
      git && lock.has(name) && !lock.get(name)?.at.commit ? name : [],
    ),
    ...state.items.values().flatMap(({ entry, base }) => (lock.has(entry) && !base ? [entry] : [])),
  ])
  if (unsynced.size > 0)
    throw new SatchelError(
      'not-found',
      `Not installed as ${path.basename(configFile)} says, and so not ready to be locked: ${someOf([...unsynced])}.`,
      'Update the plugins first (satchel sync), and resolve any conflict.',
    )

  const old = attempt(() => readLock(configFile)?.lock)
  const replaced = [...(old?.keys() ?? [])].filter(
    (name) => !isSameEntry(old?.get(name), lock.get(name)),
  )
  const elsewhere = config.entries.filter((entry) => !isLockable(entry)).map(({ name }) => name)
  const writes = [lockWrite(file, lock, readIfExists(file) ?? null), ...mergeRuleFor(file)]
  const transaction = fileTransaction(home, `Write ${LOCK_FILE}`, writes)
  return {
    ...transaction,
    files: [
      ...transaction.files,
      { path: configFile, before: config.hash, after: config.hash, isConfig: true },
    ],
    digest: lockDigest(lock),
    notes: [
      ...(replaced.length > 0 ? [`It replaces what the lock had of ${someOf(replaced)}.`] : []),
      ...(elsewhere.length > 0
        ? [`What is installed for other agents is not locked: ${someOf(elsewhere)}.`]
        : []),
      ...unrepeatable(state, lock),
    ],
  }
}

export function planUnlock(home: Home, configFile: string): Locking {
  return fileTransaction(home, `Remove ${LOCK_FILE}`, [
    { path: lockPathOf(configFile), data: null },
  ])
}

/** A rule of the user's own for the lock stays. */
function mergeRuleFor(lockFile: string): FileWrite[] {
  const file = path.join(path.dirname(lockFile), '.gitattributes')
  const original = readIfExists(file) ?? null
  const text = original ? decodeText(original) : ''
  if (text.includes(LOCK_FILE)) return []
  const lineEnd = lineEndOf(text)
  const addition = `${text === '' || text.endsWith('\n') ? '' : lineEnd}${MERGE_RULE}${lineEnd}`
  return [{ path: file, original, data: Buffer.from(text + addition) }]
}

/** Items whose text is not what a translation would give today. */
function unrepeatable(state: State, lock: Lock): string[] {
  const directory = new Directory(namedItems(state))
  const keys = [...state.items.values()]
    .filter(({ entry, orphaned }) => lock.has(entry) && !orphaned)
    .filter(
      (item) =>
        item.fromHermetic ??
        item.findings?.needs?.some((need) => need.type === 'item' && directory.isStale(need, item)),
    )
    .map(({ key }) => key)
  return keys.length > 0
    ? [
        `Another home may translate ${someOf(keys, 3)} otherwise. To prevent that: satchel sync --retranslate`,
      ]
    : []
}
