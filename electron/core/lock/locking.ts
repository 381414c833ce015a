// Writing a lock from the home as it is, and giving it up.
import path from 'node:path'
import { someOf } from '../../../shared/words.ts'
import { attempt, SatchelError } from '../base/errors.ts'
import { readIfExists } from '../base/files.ts'
import { readConfig } from '../config/file.ts'
import type { Home } from '../hermes/home.ts'
import { fileTransaction } from '../store/file-changes.ts'
import type { State } from '../store/records.ts'
import { readState } from '../store/state.ts'
import type { Transaction } from '../store/transaction.ts'
import { ContentCache } from '../sync/content-cache.ts'
import { Directory, namedItems } from '../sync/references/directory.ts'
import { configDrifts } from './compare.ts'
import { unlockedEntries } from './drift.ts'
import { LOCK_FILE, lockPathOf, lockWrite, readLock } from './file.ts'
import { isSameEntry, lockDigest } from './format.ts'
import { isLockable, lockOf, type Lock } from './lock.ts'
import { addMergeRule, removeMergeRule } from './merge-rule.ts'

export interface Locking extends Transaction {
  readonly digest?: string
}

export function planLock(home: Home, configFile: string): Locking {
  const [state, config, file] = [readState(home), readConfig(configFile), lockPathOf(configFile)]
  const names = config.entries.map(({ name }) => name)
  const old = attempt(() => readLock(configFile)?.lock)
  const installed = lockOf(state, new ContentCache(home).content, names)
  const cleared = [...(old ?? [])].filter(([name, one]) => one.cleared && names.includes(name))
  const lock = new Map([...cleared, ...installed])
  const unsynced = new Set([
    ...configDrifts(lock, config).flatMap(({ entry }) => entry ?? []),
    ...config.entries.flatMap(({ name, git }) =>
      git && installed.has(name) && !installed.get(name)?.at.commit ? name : [],
    ),
    ...state.items.values().flatMap(({ entry, base }) => (lock.has(entry) && !base ? [entry] : [])),
  ])
  if (unsynced.size > 0)
    throw new SatchelError(
      'not-found',
      `Not installed as ${path.basename(configFile)} says, and so not ready to be locked: ${someOf([...unsynced])}.`,
      'Update the plugins first (satchel sync), and resolve any conflict.',
    )

  const replaced = [...(old ?? [])]
    .filter(([name, one]) => !one.cleared && !isSameEntry(one, lock.get(name)))
    .map(([name]) => name)
  const unlisted = unlockedEntries(home, lock, configFile, state)
  const elsewhere = config.entries.filter((entry) => !isLockable(entry)).map(({ name }) => name)
  const writes = [lockWrite(file, lock, readIfExists(file) ?? null), ...addMergeRule(file)]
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
      ...(unlisted.length > 0
        ? [
            `Installed, but not in ${path.basename(configFile)}, and so not locked: ${someOf(unlisted)}. The check fails until each is listed or removed (satchel clear).`,
          ]
        : []),
      ...unrepeatable(state, lock),
    ],
  }
}

export function planUnlock(home: Home, configFile: string): Locking {
  const file = lockPathOf(configFile)
  return fileTransaction(home, `Remove ${LOCK_FILE}`, [
    { path: file, data: null },
    ...removeMergeRule(file),
  ])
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
