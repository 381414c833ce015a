import type {
  FileVersions,
  HistoryDetail,
  OperationSummary,
  SkillVersions,
} from '../../../shared/history.ts'
import { SatchelError } from '../base/errors.ts'
import { nameOf } from '../base/paths.ts'
import { compareTrees, hasContent, type ContentLookup, type Tree } from '../base/tree.ts'
import type { Home } from '../hermes/home.ts'
import { readDatabase, type StateDatabase, type OperationSkill } from '../store/database.ts'
import { Objects } from '../store/objects.ts'
import type { Change, FileChange, Operation, SkillState } from '../store/records.ts'
import { describeSetAside } from '../store/settlement.ts'
import { swapsFolder } from '../store/staging.ts'
import { describeChange, describeMark, summarise } from '../store/summary.ts'
import { withoutStoredCarried } from './stored-carried.ts'

/** Newest first. With a key, only the entries of that skill, under the folders that it has had. */
export function listHistory(home: Home, key?: string): OperationSummary[] {
  return readDatabase(home, (database) => {
    if (key === undefined) return database.history()
    const ids = new Set(touchesOf(database.touches(), key).map(({ operation }) => operation))
    return database.history().filter(({ id }) => ids.has(id))
  })
}

/** The folders of all skills that History knows, deleted ones included. */
export function formerKeys(home: Home): string[] {
  return readDatabase(home, (database) => [
    ...new Set(database.touches().map(({ after }) => after)),
  ])
}

/** Newest first. */
export function touchesOf(touches: readonly OperationSkill[], key: string): OperationSkill[] {
  let current = key
  return touches.toReversed().filter(({ before, after }) => {
    if (after !== current) return false
    current = before
    return true
  })
}

/** Where the skill that lay at `key` after operation `id` is now. */
export function keyAfterMoves(touches: readonly OperationSkill[], id: number, key: string): string {
  return touches
    .filter(({ operation }) => operation > id)
    .reduce((current, { before, after }) => (before === current ? after : current), key)
}

/** The folder that the skill now at `key` had right after an entry. */
export function keyInEntry(home: Home, id: number, key: string): string | undefined {
  const touches = readDatabase(home, (database) => database.touches())
  return touchesOf(touches, key).find(({ operation }) => operation === id)?.after
}

export function requireEntry(
  database: StateDatabase,
  id: number,
): { operation: Operation; entry: OperationSummary } {
  const operation = database.operation(id)
  const entry = operation && summarise(operation)
  if (operation && entry) return { operation, entry }
  throw new SatchelError(
    'not-found',
    `History has no entry ${id}.`,
    'List them with: satchel history',
  )
}

/** With a key, only that skill's part of the entry. */
export function readOperation(home: Home, id: number, key?: string): HistoryDetail {
  const objects = new Objects(home)
  return readDatabase(home, (database) => {
    const { operation: recorded, entry } = requireEntry(database, id)
    const operation = withoutStoredCarried(recorded, objects)
    const then = key && keyInEntry(home, id, key)
    const skills = operation.skills
      .filter(({ after }) => key === undefined || after.key === then)
      .flatMap((change) => skillVersions(change, operation, objects) ?? [])
    return {
      ...entry,
      skills,
      decisions: operation.marks.flatMap(describeMark),
      notes: [
        ...(operation.failures ?? []).map(
          (failure) => `${failure.key} was left as it was. ${failure.problem.message}`,
        ),
        ...(operation.setAside ?? []).flatMap((one) => describeSetAside(home, one)),
      ],
      files: key ? [] : operation.files.map(fileVersions),
    }
  })
}

function skillVersions(
  change: Change<SkillState>,
  { observed }: Operation,
  objects: Objects,
): SkillVersions | undefined {
  const { before, after } = change
  const summary = observed === 'found' ? 'First seen' : describeChange(change)
  if (!summary) return undefined
  // For a conflict, what there is to see is the update that arrived.
  const waiting = swapsFolder(change) ? undefined : after.record?.pending
  return {
    key: after.key,
    name: nameIn(change),
    summary,
    files: waiting
      ? versionsBetween(after.record?.base ?? before.tree, waiting.base)
      : versionsBetween(before.tree, after.tree),
    restorable: (swapsFolder(change)
      ? (['before', 'after'] as const)
      : (['after'] as const)
    ).filter((side) => change[side].tree && isKept(change[side].tree, objects)),
  }
}

export function nameIn({ before, after }: Change<SkillState>): string {
  return (after.record ?? before.record)?.name ?? nameOf(after.key)
}

export function isKept(tree: Tree | null, objects: Objects): boolean {
  return (tree ?? []).filter(hasContent).every(({ hash }) => objects.has(hash))
}

export function versionsBetween(
  from: Tree | null,
  to: Tree | null,
  content?: ContentLookup,
): FileVersions[] {
  const [old, latest] = [from, to].map(
    (tree) => new Map(tree?.map(({ path, hash }) => [path, hash])),
  )
  return compareTrees(from ?? [], to ?? [], content).map((difference) => ({
    ...difference,
    before: old?.get(difference.path) ?? null,
    after: latest?.get(difference.path) ?? null,
  }))
}

export function fileVersions({ path, before, after }: FileChange): FileVersions {
  return { path, before, after, change: before && after ? 'changed' : after ? 'added' : 'deleted' }
}
