// What to do with one item, given what upstream has, what was installed and what is there now.
import { isDeepStrictEqual } from 'node:util'
import type { ItemAction, ItemPlan } from '../../../shared/plan.ts'
import { someOf } from '../../../shared/words.ts'
import { compareTrees, fileIn, isAbsent, isSameTree, type Tree } from '../base/tree.ts'
import { SKILL_FILE } from '../hermes/rules.ts'
import { conflictsOf, mergedTree, mergeTrees } from '../merge/trees.ts'
import type { Snapshot } from '../sources/fetcher.ts'
import type { Held, Mark } from '../store/marks.ts'
import type { Change, ItemRecord, Offer, SkillState } from '../store/records.ts'
import { decideAdoption } from './adoption/decide.ts'
import { findBase, looksUntouched } from './base/known.ts'
import type { ContentCache } from './content-cache.ts'

export const LINK_NOTE =
  'Its folder is a link, and Satchel writes through none. Put a real folder there to get updates.'

export const ARCHIVED_NOTE =
  "It is in the archive of Hermes' curator, and gets updates again once it is restored."

/** An item as upstream has it now. */
export interface TranslatedItem {
  readonly record: Offer
  /** Its files before translation, which is how hermetic copied a skill. */
  readonly untranslated: Tree
  /** The user asked for such a copy to be translated. */
  readonly replacesPlainCopy?: boolean
  /** Names the upstream bytes that it was translated from. */
  readonly sourceDigest?: () => string
  /** The repositories that its files came from, of which a submodule is one of its own. */
  readonly origins?: () => Snapshot[]
  /** Upstream has not changed it since that version: whatever differs is Satchel's doing. */
  readonly sameUpstreamAs?: 'installed' | 'pending'
  readonly notes: readonly string[]
}

export interface Decision {
  readonly plan: ItemPlan
  readonly change?: Change<SkillState>
  /** The record that the item would have, were it installed as upstream offers it. */
  readonly offered?: ItemRecord
  readonly isRetranslation?: boolean
  /** It was made without a base, so the source's history may lead to a better one. */
  readonly lacksBase?: boolean
  /** For a folder in the way: what happens if it is taken for an edited copy of the item. */
  readonly asEditedCopy?: Decision
  /** What the gate has to record. */
  readonly marks?: readonly Change<Mark | null>[]
  readonly held?: Held
}

export function isEdited({ plan }: Decision): boolean {
  return ['skip', 'merge', 'conflict'].includes(plan.action)
}

/**
 * The first row that fits decides. A plain copy is the item untranslated, as hermetic installed it.
 *
 * | The live folder                 | Upstream, against the base | Action             |
 * | ------------------------------- | -------------------------- | ------------------ |
 * | is in Hermes' archive           |                            | archived           |
 * | is missing                      |                            | add                |
 * | has a record, and is a link     |                            | skip               |
 * | equals the base                 | is the same                | unchanged or adopt |
 * | equals upstream                 |                            | unchanged or adopt |
 * | is a plain copy of upstream     |                            | unchanged or adopt |
 * | has no record                   |                            | replace            |
 * | equals the base                 | has changed or moved       | update             |
 * | is edited                       | is the same                | skip               |
 * | is edited, and merges cleanly   | has changed or moved       | merge              |
 * | is anything else, or lacks base |                            | conflict           |
 *
 * `assumed` takes the folder for the item, even without a record, and gives its base. An offer
 * that adopts a skill is decided by {@link decideAdoption}, for as long as that skill is there.
 */
export function decideArrival(
  cache: ContentCache,
  translated: TranslatedItem,
  record?: ItemRecord,
  assumed?: { readonly base: Tree | null },
): Decision {
  const { adopts, ...next } = translated.record
  const adoption =
    adopts && !record && decideAdoption(cache, { ...translated, record: next }, adopts, !!assumed)
  if (adoption) return adoption

  const key = record?.key ?? next.key
  const before: SkillState = { key, tree: cache.readLive(key, record), record: record ?? null }
  const live = before.tree
  const moved = key === next.key ? [] : [`Its folder was ${key}.`]
  const write = (action: ItemAction, notes: readonly string[] = [], tree = next.base): Decision =>
    decision(
      action,
      before,
      { key: next.key, tree, record: next },
      [...notes, ...translated.notes],
      compareTrees(live ?? [], tree),
    )
  const keep = (
    action: ItemAction,
    kept: ItemRecord,
    notes: string[] = [],
    files: ItemPlan['files'] = [],
  ): Decision => decision(action, before, { ...before, record: kept }, notes, files)

  if (record && isAbsent(live) && cache.isArchived(record))
    return keep('archived', record, [ARCHIVED_NOTE])
  if (!live || isAbsent(live)) return write('add', record ? ['Its folder was missing.'] : [])
  if (record && fileIn(live, '')) return keep('skip', record, [LINK_NOTE])
  const settled = record ? 'unchanged' : 'adopt'
  const isInPlace = key === next.key
  const base = assumed?.base ?? (record ? findBase(cache, record, live, translated) : null)
  const edits = base && cache.edits(base, live)
  const isClean = edits?.length === 0
  const isUpToDate = base && isInPlace && compareTrees(base, next.base).length === 0
  const current = { ...next, commit: record?.commit ?? next.commit }

  if (isUpToDate && isClean) return keep(settled, current)
  // Where Satchel installed it and nobody touched it, even new line ends are an update.
  const differences = compareTrees(
    live,
    next.base,
    record?.base && isClean ? undefined : cache.content,
  )
  if (isInPlace && differences.length === 0) return keep(settled, next)

  // Adopting a home rewrites no skill: hermetic's plain copy stays until upstream changes it.
  const isPlainCopy = (tree: Tree | null): boolean =>
    !translated.replacesPlainCopy &&
    isInPlace &&
    next.kind === 'skill' &&
    next.name === next.upstream.name &&
    (record?.fromHermetic ?? !record) &&
    tree !== null &&
    cache.edits(translated.untranslated, tree).length === 0
  if (isPlainCopy(live)) return keep(settled, plainCopyRecord(current, translated))
  if (!record && !assumed) return { ...write('replace'), lacksBase: true }
  if (isClean) return write('update', moved)
  if (edits && (isUpToDate || isPlainCopy(base))) {
    const kept = isUpToDate ? current : plainCopyRecord(current, translated)
    return keep('skip', kept, ['You have changed it.'], edits)
  }

  const files = mergeTrees(base, live, next.base, cache, {
    byWords: translated.sameUpstreamAs === 'installed',
  })
  const conflicts = files.filter((file) => conflictsOf(file).length > 0).map(({ path }) => path)
  if (base && conflicts.length === 0) {
    const note = `Your changes to ${someOf(
      (edits ?? []).map(({ path }) => path),
      3,
    )} are kept.`
    return write('merge', [note, ...moved], mergedTree(files, cache.keep))
  }

  const { pending, orphaned: _, ...installed } = record ?? { ...next, commit: null, originHash: '' }
  const isSameUpdate = pending?.key === next.key && isSameTree(pending.base, next.base)
  const note = base
    ? 'Your changes conflict with the update, which waits until you resolve them.'
    : 'It differs from upstream, and what was installed is not known, so nothing is overwritten.'
  return {
    ...keep(
      'conflict',
      { ...installed, base, pending: isSameUpdate ? pending : next },
      [note],
      differences.filter(({ path }) => !base || conflicts.includes(path)),
    ),
    lacksBase: !base,
  }
}

/** For an installed item that is no longer wanted. With `forget`, one that stays is let go of. */
export function decideDeparture(
  cache: ContentCache,
  record: ItemRecord,
  { forget = false, foundBase }: { forget?: boolean; foundBase?: Tree } = {},
): Decision {
  const { key } = record
  const before: SkillState = { key, tree: cache.readLive(key, record), record }
  const live = before.tree ?? []
  const base = isAbsent(live) ? live : (foundBase ?? findBase(cache, record, live))
  const edits = base && cache.edits(base, live)
  if (edits ? edits.length === 0 : forget && looksUntouched(cache, record, live))
    return decision('remove', before, { key, tree: null, record: null }, [], compareTrees(live, []))

  const { pending: _, ...installed } = record
  const after = {
    ...before,
    record: forget ? null : { ...installed, base, orphaned: true as const },
  }
  const why = base ? 'You have changed it' : 'It may hold your changes'
  const note = `${why}, so it stays${forget ? '' : ', with no upstream'}.`
  return { ...decision('skip', before, after, [note], edits ?? []), lacksBase: !base }
}

function plainCopyRecord(offer: ItemRecord, { untranslated }: TranslatedItem): ItemRecord {
  const { findings: _, ...record } = offer
  const originHash = fileIn(untranslated, SKILL_FILE)?.hash ?? record.originHash
  return { ...record, base: untranslated, originHash, fromHermetic: true }
}

function decision(
  action: ItemAction,
  before: SkillState,
  after: SkillState,
  notes: readonly string[],
  files: ItemPlan['files'],
): Decision {
  const record = after.record ?? before.record
  if (!record) throw new Error(`No record for ${before.key}`)
  return {
    plan: { action, kind: record.kind, name: record.name, key: after.key, notes, files },
    change: isDeepStrictEqual(before, after) ? undefined : { before, after },
  }
}
