// What to do with one item, given what upstream has, what was installed and what is there now.
import { isDeepStrictEqual } from 'node:util'
import type { ItemAction, ItemPlan } from '../../../shared/plan.ts'
import { SKILL_FILE } from '../hermes/rules.ts'
import type { Change, ItemRecord, SkillState } from '../store/records.ts'
import { compareTrees, isLitter, type Tree } from '../store/tree.ts'
import { findBase } from './base.ts'
import type { Workbench } from './workbench.ts'

/** An item as upstream has it now. */
export interface Incoming {
  readonly record: ItemRecord & { readonly base: Tree }
  /** Its files before translation, which is how hermetic copied a skill. */
  readonly untranslated: Tree
  readonly notes: readonly string[]
}

export interface Decision {
  readonly plan: ItemPlan
  readonly change?: Change<SkillState>
  /** The record that the item would have, were it installed as upstream offers it. */
  readonly offered?: ItemRecord
}

export function decideArrival(bench: Workbench, incoming: Incoming, record?: ItemRecord): Decision {
  const next = incoming.record
  const key = record?.key ?? next.key
  const before: SkillState = { key, tree: bench.readLive(key), record: record ?? null }
  const installed: SkillState = { key: next.key, tree: next.base, record: next }
  const live = before.tree
  const write = (action: ItemAction, notes: readonly string[] = []): Decision =>
    decision(
      action,
      before,
      installed,
      [...notes, ...incoming.notes],
      compareTrees(live ?? [], next.base),
    )
  const keep = (action: ItemAction, kept: ItemRecord, notes: readonly string[] = []): Decision =>
    decision(action, before, { ...before, record: kept }, notes)

  if (!live || isAbsent(live)) return write('add', record ? ['Its folder was missing.'] : [])
  const settled = record ? 'unchanged' : 'adopt'
  const isInPlace = key === next.key
  const isUpToDate = record?.base && isInPlace && compareTrees(record.base, next.base).length === 0
  const base = record ? findBase(bench, record, live, [incoming.untranslated, next.base]) : null
  const edits = base && bench.edits(base, live)
  const isClean = edits?.length === 0

  if (isUpToDate && isClean) return keep('unchanged', { ...next, commit: record.commit })
  if (
    isInPlace &&
    compareTrees(live, next.base, record?.base && isClean ? undefined : bench.content).length === 0
  ) {
    return keep(settled, next)
  }
  const isHermeticCopy =
    next.kind === 'skill' &&
    (record?.fromHermetic ?? !record) &&
    bench.edits(incoming.untranslated, live).length === 0
  if (isInPlace && isHermeticCopy && next.name === next.upstream.name) {
    return keep(settled, hermeticCopyRecord(incoming, record))
  }
  if (!record) return write('replace')
  if (isClean) return write('update', isInPlace ? [] : [`Its folder was ${key}.`])

  const notes = [
    isUpToDate ? 'You have changed it.' : 'You have changed it, so the update was not applied.',
  ]
  return decision(
    'skip',
    before,
    { ...before, record: { ...record, base } },
    notes,
    edits ?? compareTrees(next.base, live),
  )
}

/** For an installed item that is no longer wanted. With `forget`, one that stays is let go of. */
export function decideDeparture(bench: Workbench, record: ItemRecord, forget: boolean): Decision {
  const { key } = record
  const before: SkillState = { key, tree: bench.readLive(key), record }
  const live = before.tree ?? []
  const base = isAbsent(live) ? live : findBase(bench, record, live, [])
  const edits = base && bench.edits(base, live)
  if (edits?.length === 0) {
    return decision('remove', before, { key, tree: null, record: null }, [], compareTrees(live, []))
  }
  const note = base ? 'You have changed it, so it stays.' : 'It may hold your changes, so it stays.'
  return decision(
    'skip',
    before,
    { ...before, record: forget ? null : { ...record, base } },
    [note],
    edits ?? [],
  )
}

/** Takes an unmanaged folder for an edited copy of the item, rather than for someone else's skill. */
export function asEditedCopy({ plan, change }: Decision): Decision {
  if (!change?.after.record) return { plan, change }
  const after = { ...change.before, record: { ...change.after.record, base: null } }
  return decision(
    'skip',
    change.before,
    after,
    ['It differs from upstream, and is kept as your edit.'],
    plan.files,
  )
}

/** Adopting a home rewrites no skill: hermetic's plain copy stays until upstream changes it. */
function hermeticCopyRecord({ record, untranslated }: Incoming, previous?: ItemRecord): ItemRecord {
  const originHash = untranslated.find(({ path }) => path === SKILL_FILE)?.hash ?? record.originHash
  return {
    ...record,
    base: untranslated,
    originHash,
    commit: previous?.commit ?? record.commit,
    fromHermetic: true,
  }
}

function isAbsent(live: Tree): boolean {
  return live.every(({ path }) => isLitter(path))
}

function decision(
  action: ItemAction,
  before: SkillState,
  after: SkillState,
  notes: readonly string[],
  files: ItemPlan['files'] = [],
): Decision {
  const record = after.record ?? before.record
  if (!record) throw new Error(`No record for ${before.key}`)
  return {
    plan: { action, kind: record.kind, name: record.name, key: after.key, notes, files },
    change: isDeepStrictEqual(before, after) ? undefined : { before, after },
  }
}
