// Keeps each lock true: an operation rewrites the lines of the entries that it changes, and no others.
import path from 'node:path'
import { someOf } from '../../../shared/words.ts'
import { toProblem } from '../base/errors.ts'
import { decodeText } from '../base/text/encoding.ts'
import type { ContentLookup } from '../base/tree.ts'
import { readConfig } from '../config/file.ts'
import { parseConfig } from '../config/parse.ts'
import type { Home } from '../hermes/home.ts'
import { fileTransaction, type FileWrite } from '../store/file-changes.ts'
import { marksAfter } from '../store/marks.ts'
import { Objects } from '../store/objects.ts'
import { isEmpty, type Changes, type State } from '../store/records.ts'
import { readSettings, settingsChange, settingsFile } from '../store/settings.ts'
import { readState } from '../store/state.ts'
import type { Transaction } from '../store/transaction.ts'
import { entryDrifts } from './compare.ts'
import { hasLock, knownConfigs, lockPathOf, lockWrite, requireLock } from './file.ts'
import { isSameEntry } from './format.ts'
import { clearedFrom, lockOf, type Lock } from './lock.ts'
import { addMergeRule } from './merge-rule.ts'

interface Followed {
  readonly transaction: Transaction
  /** Where a lock had to be left as it is. */
  readonly notices: readonly string[]
}

export function withLocksFollowing(home: Home, planned: Transaction): Followed {
  const named = planned.files.filter(({ isConfig }) => isConfig).map((file) => file.path)
  const configs = [...new Set([...named, ...knownConfigs(home)])].filter(
    (file) => hasLock(file) && !planned.files.some((one) => one.path === lockPathOf(file)),
  )
  const transaction = withConfigsKnown(home, planned, named)
  const names = configs.length > 0 && !planned.isFrozen ? entriesIn(planned) : []
  if (names.length === 0) return { transaction, notices: [] }

  const [state, content] = [readState(home), contentOf(home, planned)]
  const before = lockOf(state, content, names)
  const after = lockOf(stateAfter(state, planned), content, names)
  const changed = names.filter((name) => !isSameEntry(before.get(name), after.get(name)))
  const [writes, notices]: [FileWrite[], string[]] = [[], []]
  // Two lists in one folder have one lock, which goes by the first.
  for (const [file, [configFile = '']] of changed.length > 0
    ? Map.groupBy(configs, lockPathOf)
    : []) {
    try {
      const { lock, data } = requireLock(configFile)
      const listed = listedAfter(configFile, planned, content)
      const { next, left } = follow(lock, changed, { before, after, listed })
      if (changed.some((name) => !isSameEntry(lock.get(name), next.get(name))))
        writes.push(lockWrite(file, next, data))
      if (left.length > 0)
        notices.push(
          `${file} has ${someOf(left, 3)} otherwise than this home had, and keeps that. Install what it has (satchel sync --frozen), or lock what is here (satchel lock).`,
        )
    } catch (error) {
      notices.push(`The lock was left as it is. ${toProblem(error).message}`)
    }
  }
  if (writes.length === 0) return { transaction, notices }
  // A skill that failed alone would make the lock untrue.
  const whole = { ...transaction, isDivisible: undefined }
  return { transaction: withFollowers(whole, fileTransaction(home, '', writes)), notices }
}

/** What starts a lock in the same operation, for a home that has none. */
export function firstLockWrites(home: Home, planned: Transaction, configFile: string): FileWrite[] {
  const lock = lockOf(stateAfter(readState(home), planned), contentOf(home, planned))
  const file = lockPathOf(configFile)
  return lock.size > 0 ? [lockWrite(file, lock, null), ...addMergeRule(file)] : []
}

function contentOf(home: Home, { contents, repairs }: Transaction): ContentLookup {
  const objects = new Objects(home)
  return (hash) => contents.get(hash) ?? repairs?.get(hash) ?? objects.get(hash)
}

/** An entry that the lock has otherwise than the home had it is someone else's change, and is `left`. */
function follow(
  lock: Lock,
  changed: readonly string[],
  { before, after, listed }: { before: Lock; after: Lock; listed: ReadonlySet<string> },
): { next: Lock; left: string[] } {
  const next = new Map([...lock].filter(([name, { cleared }]) => !cleared || listed.has(name)))
  const left: string[] = []
  for (const name of changed) {
    const [locked, latest] = [lock.get(name), listed.has(name) ? after.get(name) : undefined]
    const agreesWith = (side: Lock): boolean =>
      !locked || entryDrifts(name, locked, side.get(name)).length === 0
    if (listed.has(name) && !agreesWith(before)) {
      if (!agreesWith(after)) left.push(name)
    } else if (latest) next.set(name, latest)
    else if (locked && listed.has(name)) next.set(name, clearedFrom(locked))
    else next.delete(name)
  }
  return { next, left }
}

/** So that a later change which names no list, such as an approval, finds its lock too. */
function withConfigsKnown(home: Home, planned: Transaction, named: readonly string[]): Transaction {
  const writes = planned.files.filter(({ before, after }) => before !== after)
  const isWritten = (file: string): boolean => writes.some((one) => one.path === file)
  const fresh = named.filter(
    (file) => (hasLock(file) || isWritten(lockPathOf(file))) && !knownConfigs(home).includes(file),
  )
  if (fresh.length === 0 || isEmpty({ ...planned, files: writes }) || isWritten(settingsFile(home)))
    return planned
  const lockedConfigs = [...(readSettings(home).lockedConfigs ?? []).filter(hasLock), ...fresh]
  return withFollowers(planned, settingsChange(home, { lockedConfigs }))
}

function withFollowers(
  transaction: Transaction,
  { files, contents }: Pick<Transaction, 'files' | 'contents'>,
): Transaction {
  return {
    ...transaction,
    files: [
      ...transaction.files,
      ...files.map((file) => ({ ...file, isFollowing: true as const })),
    ],
    contents: new Map([...transaction.contents, ...contents]),
  }
}

function entriesIn({ entries, skills, marks }: Changes): string[] {
  const names = [
    ...entries.flatMap(({ before, after }) => [before?.name, after?.name]),
    ...skills.flatMap(({ before, after }) => [before.record?.entry, after.record?.entry]),
    ...marks
      .flatMap(({ before, after }) => [before, after])
      .map((mark) => (mark?.type === 'held' ? mark.offer.entry : undefined)),
  ]
  return [...new Set(names)].filter((name) => name !== undefined)
}

function stateAfter(state: State, changes: Changes): State {
  const [entries, items] = [new Map(state.entries), new Map(state.items)]
  for (const { before } of changes.entries) if (before) entries.delete(before.name)
  for (const { after } of changes.entries) if (after) entries.set(after.name, after)
  for (const { before } of changes.skills) if (before.record) items.delete(before.key)
  for (const { after } of changes.skills)
    if (after.record) items.set(after.record.key, after.record)
  return { ...state, entries, items, marks: marksAfter(state.marks, changes.marks) }
}

function listedAfter(configFile: string, { files }: Changes, content: ContentLookup): Set<string> {
  const change = files.find(
    (file) => path.resolve(file.path) === configFile && file.before !== file.after,
  )
  const { entries } = change
    ? parseConfig(decodeText(content(change.after ?? '') ?? Buffer.alloc(0)), configFile)
    : readConfig(configFile)
  return new Set(entries.map(({ name }) => name))
}
