// Undoing an entry, and restoring one skill. Either is a new operation, and so can be undone.
import { existsSync } from 'node:fs'
import path from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import type { Reversal, ReversalRequest } from '../../../shared/history.ts'
import { SatchelError } from '../base/errors.ts'
import { sha256 } from '../base/hash.ts'
import { contains } from '../base/paths.ts'
import { isAbsent, isSameTree, type Tree } from '../base/tree.ts'
import type { Home } from '../hermes/home.ts'
import { TRANSFERS } from '../sources/fetcher.ts'
import { readDatabase, type StateDatabase, type OperationSkill } from '../store/database.ts'
import { Objects } from '../store/objects.ts'
import {
  NO_CHANGES,
  type Changes,
  type Operation,
  type SkillChange,
  type SkillState,
  type State,
} from '../store/records.ts'
import { swapsFolder } from '../store/staging.ts'
import { stateOf } from '../store/state.ts'
import type { Transaction } from '../store/transaction.ts'
import { requireNotRefused } from '../sync/gate/refusals.ts'
import { ContentCache } from '../sync/content-cache.ts'
import { CarriedFiles } from './carried-files.ts'
import { requireFeasible } from './feasibility.ts'
import { keyAfterMoves, nameIn, requireEntry, versionsBetween } from './operations.ts'
import { Renames } from './renames.ts'
import { withoutStoredCarried } from './stored-carried.ts'
import { followRenames, undoFile } from './undo-file.ts'
import { undoMarks } from './undo-marks.ts'
import { withoutModesSetSince } from './undo-off.ts'
import { withoutChange, withoutEdit, withoutOwnEdit } from './undo-skill.ts'
import { whenSeen } from './when-seen.ts'

export interface PreparedReversal extends Reversal {
  readonly transaction: Transaction
}

interface Context {
  readonly cache: ContentCache
  readonly state: State
  readonly operation: Operation
  readonly moves: readonly OperationSkill[]
  readonly carried: CarriedFiles
}

type ReversalDraft = Changes &
  Pick<Transaction, 'title' | 'undoes' | 'isFrozen' | 'contents'> &
  Pick<Reversal, 'inTheWay' | 'notes'>

const BACK_IN_REVIEW =
  'It waits for review again, and Hermes gets it once you allow it. Any edits of yours are in History.'

/** Files outside `skills/` are not recorded as they change, so their diff needs this first. */
export function keepForShowing(home: Home, { files, contents }: Transaction): void {
  for (const { before } of files) {
    const data = contents.get(before ?? '')
    if (before && data) new Objects(home).put(before, data)
  }
}

export function planReversal(home: Home, request: ReversalRequest): PreparedReversal {
  const context = readDatabase(home, (database): Context => {
    const { operation } = requireEntry(database, request.id ?? lastOperation(home, database))
    const touches = database.touches()
    return {
      cache: new ContentCache(home),
      state: stateOf(home, database),
      operation: withoutStoredCarried(operation, new Objects(home)),
      moves: touches.filter(({ before, after }) => before !== after),
      carried: new CarriedFiles(home, operation, touches),
    }
  })
  const { inTheWay, notes, ...draft } =
    request.type === 'undo' ? draftUndo(context) : draftRestore(context, request)
  requireNotRefused(context.state.marks, draft)
  requireFeasible(home, draft)
  return {
    title: draft.title,
    inTheWay,
    notes,
    whenSeen: notes.includes(BACK_IN_REVIEW) ? undefined : whenSeen(home, draft),
    digest: sha256(JSON.stringify([draft.skills, draft.files])),
    transaction: { ...draft, revision: context.state.revision },
  }
}

/** An export that was downloaded has left the home, and must not stand before what can be undone. */
function lastOperation(home: Home, database: StateDatabase): number {
  const transfers = path.join(home.root, TRANSFERS)
  const isDownload = (id: number): boolean | undefined =>
    database.operation(id)?.files.some((file) => contains(transfers, file.path))
  const last = database.history().find(({ id, kind }) => kind === 'operation' && !isDownload(id))
  if (last) return last.id
  throw new SatchelError('not-found', 'There is nothing to undo.', 'Nothing was changed.')
}

/** The skill that the operation left at `key`, as it is now. */
function currentState({ cache, state, operation, moves }: Context, formerKey: string): SkillState {
  const key = keyAfterMoves(moves, operation.id, formerKey)
  const record = state.items.get(key) ?? null
  return { key, tree: cache.readLive(key, record), record }
}

function draftUndo(context: Context): ReversalDraft {
  const { cache, state, operation } = context
  if (operation.observed === 'found') {
    throw new SatchelError(
      'bad-input',
      `Entry ${operation.id} only records skills as they were first seen.`,
      'You can restore a skill to that state.',
    )
  }
  const inTheWay: Reversal['inTheWay'][number][] = []
  const contents = new Map<string, Buffer>()
  const skills = (operation.isRevocation ? [] : operation.skills).flatMap(
    (change, position): SkillChange[] => {
      const now = currentState(context, change.after.key)
      const { after, isForced } = operation.observed
        ? withoutEdit(cache, change, now, contents)
        : (withoutOwnEdit(context, change, now, contents) ?? withoutChange(change, now))
      const files = isForced ? versionsBetween(change.after.tree, now.tree, cache.content) : []
      const isUndoneAlready = isSameTree(now.tree, after.tree)
      if (files.length > 0 && !isUndoneAlready) inTheWay.push({ name: nameIn(change), files })
      cache.retain()
      const undone = context.carried.bringBack({ before: now, after }, position, 'before')
      return isDeepStrictEqual(now, undone.after) ? [] : [undone]
    },
  )

  const renames = new Renames(cache, operation, skills, contents)
  const own = operation.isRevocation ? [] : operation.files.filter((file) => !file.isFollowing)
  const reverted = own.flatMap((change) => {
    const meant = withoutModesSetSince(change, context, renames, contents)
    const undone = undoFile(meant, cache.content, contents, renames)
    if (undone.later) inTheWay.push({ name: path.basename(change.path), files: [undone.later] })
    return undone.change.before === undone.change.after ? [] : [undone.change]
  })
  const files = [...reverted, ...followRenames(renames, own, cache.content, contents)]
  const isAt = (folder: string): boolean => existsSync(path.join(cache.home.root, folder))
  return {
    title: operation.title.startsWith('Undo: ')
      ? operation.title.replace('Undo', 'Redo')
      : `Undo: ${operation.title.replace(/^Redo: /, '')}`,
    undoes: operation.id,
    isFrozen: operation.isFrozen,
    marks: undoMarks(state, operation),
    ...withEntries(state, operation, skills),
    files,
    moves: operation.moves
      .filter(({ before, after }) => isAt(after) && !isAt(before))
      .map(({ before, after }) => ({ before: after, after: before })),
    contents,
    inTheWay,
    notes: operation.isRevocation ? [BACK_IN_REVIEW] : renames.noteLeftBehind(state, files),
  }
}

/** Takes the entries back too, in such a way that every managed skill still has one. */
function withEntries(
  state: State,
  operation: Operation,
  skills: readonly SkillChange[],
): Pick<Changes, 'skills' | 'entries'> {
  const touched = new Set(skills.map(({ before }) => before.key))
  const inUse = new Set(
    [...state.items.values()].filter(({ key }) => !touched.has(key)).map(({ entry }) => entry),
  )
  const entries = operation.entries.flatMap(({ before, after }) => {
    const name = (before ?? after)?.name ?? ''
    const now = state.entries.get(name) ?? null
    return isDeepStrictEqual(now, before) || (!before && inUse.has(name))
      ? []
      : [{ before: now, after: before }]
  })
  const remaining = new Set(state.entries.keys())
  for (const { before, after } of entries) {
    if (after) remaining.add(after.name)
    else if (before) remaining.delete(before.name)
  }
  return {
    entries,
    skills: skills.map(({ after, ...change }) => ({
      ...change,
      after:
        after.record && !remaining.has(after.record.entry) ? { ...after, record: null } : after,
    })),
  }
}

/** Only the files go back. The base stays, so the old state counts as an edit and survives a sync. */
function draftRestore(
  context: Context,
  { key, side }: ReversalRequest & { type: 'restore' },
): ReversalDraft {
  const { cache, operation } = context
  const position = operation.skills.findIndex(({ after }) => after.key === key)
  const change = operation.skills[position]
  const tree: Tree | null | undefined = change?.[side].tree
  if (!change || !tree) {
    throw new SatchelError(
      'not-found',
      `There is no version of ${key} ${side} entry ${operation.id}.`,
      'See its versions with: satchel history SKILL',
    )
  }
  const now = currentState(context, key)
  const name = now.record?.name ?? nameIn(change)
  const isEdited =
    !isAbsent(now.tree) &&
    (!now.record?.base || cache.edits(now.record.base, now.tree ?? []).length > 0)
  const files = isEdited ? versionsBetween(tree, now.tree, cache.content) : []
  const restored = context.carried.bringBack(
    { before: now, after: { ...now, tree } },
    position,
    side,
  )
  const [skills, contents] = [swapsFolder(restored) ? [restored] : [], new Map<string, Buffer>()]
  const renames = new Renames(cache, operation, skills, contents)
  const following = followRenames(renames, [], cache.content, contents)
  return {
    ...NO_CHANGES,
    title: `Restore ${name}`,
    skills,
    files: following,
    contents,
    notes: renames.noteLeftBehind(context.state, following),
    inTheWay: files.length > 0 ? [{ name, files }] : [],
  }
}
