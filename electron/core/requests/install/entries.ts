// Each installed skill gets an entry of its own, which ties it to its source.
import { existsSync } from 'node:fs'
import type { Entry, Source } from '../../../../shared/sources.ts'
import { someOf } from '../../../../shared/words.ts'
import { SatchelError } from '../../base/errors.ts'
import { joinPath } from '../../base/paths.ts'
import { SKILL_FILE } from '../../hermes/rules.ts'
import { pathOf, type SourceItem } from '../../sources/items.ts'
import { sameRepositoryKey } from '../../sources/reference.ts'
import { heldAt, heldItems } from '../../store/marks.ts'
import { isOutsideHome } from '../../store/place.ts'
import type { ItemRecord } from '../../store/records.ts'
import { targetFolder, targetKind } from '../../store/targets.ts'
import { placeOf } from '../../sync/gate/trusted-address.ts'
import { foreignKey } from '../../sync/naming/candidates.ts'
import type { PlanningContext } from '../../sync/planner.ts'
import { toPatterns } from '../../sync/selection.ts'
import { entryTakingArchive } from '../archive-updates.ts'
import { freeName, isAtCommit, itemsOf } from '../imports.ts'
import type { SkillReference } from './reference.ts'

export interface Located {
  readonly entry: Entry
  readonly item: SourceItem
}

/** The entry that installs the skill: the one that does so already, or a new one. */
export async function entryForSkill(
  given: SkillReference,
  target: string | undefined,
  known: readonly Entry[],
  context: PlanningContext,
): Promise<Located> {
  const { state, cache } = context
  const reference = narrowed(given)
  const { item, selection } = await locate(reference, context)
  const { label } = item.plugin.snapshot
  const key = target === undefined ? undefined : foreignKey(targetFolder(target), item)
  const records = [...state.items.values(), ...heldItems(state).map(({ offer }) => offer)].filter(
    (record) => (key ? record.key === key : !isOutsideHome(record.key)),
  )
  const own = await entryHaving(item, reference.source, records, known, context)
  const { branch, commit } = reference.source
  if (own && branch && branch !== (own.branch ?? state.entries.get(own.name)?.branch)) {
    throw new SatchelError(
      'in-the-way',
      `Satchel has ${item.name} from another branch of that repository.`,
      `Uninstall it first, or set "branch: ${branch}" in its entry ${own.name}.`,
    )
  }
  if (own && commit && !isAtCommit(own, commit)) {
    throw new SatchelError(
      'in-the-way',
      `Satchel has ${item.name} from that repository, but not pinned to ${commit}.`,
      `Uninstall it first, or set "commit: ${commit}" in its entry ${own.name}.`,
    )
  }
  if (own) return { entry: own, item }
  if (key && heldAt(state, key) && state.entries.has(heldAt(state, key)?.offer.entry ?? '')) {
    throw new SatchelError(
      'in-the-way',
      `A skill from another source waits to go to ${key}.`,
      'Uninstall that one first.',
    )
  }
  if (key && existsSync(key)) {
    throw new SatchelError(
      'in-the-way',
      `${key} exists, and Satchel did not install it from this source.`,
      'Move it away first. Nothing was changed.',
    )
  }

  // Never the skill's own name: Hermes' hub would install to that folder, and wipe it first.
  const owner = placeOf(label)?.split('/')[1]
  const words = [
    owner,
    item.name,
    target === undefined ? (owner ? undefined : 'skill') : targetKind(target),
  ]
  const name = freeName(cache.home, words.filter(Boolean).join('-'), known)
  return { entry: { name, ...reference.source, ...selection, target, trust: 'review' }, item }
}

/** Given its folder, a site is asked for that skill alone. */
function narrowed(reference: SkillReference): SkillReference {
  const {
    source,
    paths: [subdir],
  } = reference
  return source.index && subdir ? { ...reference, source: { ...source, subdir } } : reference
}

/** The entry that installs this item already, as it is to be for the version in `source`. */
async function entryHaving(
  item: SourceItem,
  source: Source,
  records: readonly ItemRecord[],
  known: readonly Entry[],
  context: PlanningContext,
): Promise<Entry | undefined> {
  const entriesOf = (some: readonly ItemRecord[]): Entry[] =>
    // One that this plan has changed comes last.
    some.flatMap(({ entry }) => known.findLast(({ name }) => name === entry) ?? [])
  const isSame = ({ address = '', upstream }: ItemRecord): boolean =>
    sameRepositoryKey(address) === sameRepositoryKey(item.plugin.snapshot.label) &&
    upstream.path === item.path
  if (source.archive) {
    const namesakes = records.filter(({ upstream }) => upstream.name === item.name)
    const whole = entriesOf(namesakes).filter(({ subdir }) => !subdir)
    const taking = await entryTakingArchive(source, whole, context)
    return taking ?? entriesOf(namesakes.filter(isSame))[0]
  }
  const [same] = entriesOf(records.filter(isSame))
  const { version } = source
  return same?.npm && version && version !== same.version
    ? { ...same, version, sha256: undefined }
    : same
}

async function locate(
  { source, paths, name }: SkillReference,
  context: PlanningContext,
): Promise<{ item: SourceItem; selection: Partial<Entry> }> {
  const { fileSystem, label } = await context.fetcher.open(source, context.task)
  const skillsIn = async (subdir?: string): Promise<SourceItem[]> =>
    (await itemsOf({ name: '', ...source, subdir }, context)).filter(({ kind }) => kind === 'skill')
  const folder = (paths.length > 0 ? paths : ['']).find((path) =>
    fileSystem.has(joinPath(path, SKILL_FILE)),
  )
  // Seen from the root, a skill gets the files that it needs from its plugin.
  const all = await itemsOf({ name: '', ...source }, context).catch((error: unknown) => {
    if (folder) return []
    throw error
  })
  const skills = all.filter(({ kind }) => kind === 'skill')
  const named = skills.filter(
    (item) => name !== undefined && (item.name === name || item.stem === name),
  )
  const declared = (items: SourceItem[]): SourceItem[] =>
    items.some(({ undeclared }) => !undeclared)
      ? items.filter(({ undeclared }) => !undeclared)
      : items
  const atPath = skills.filter(({ path }) =>
    folder === undefined ? paths.includes(path) : path === folder,
  )
  const candidates =
    folder !== undefined || atPath.length > 0 ? atPath : declared(paths.length > 0 ? named : skills)

  const [item] = candidates
  if (item && candidates.length === 1)
    return {
      item,
      selection:
        all.length > 1 || source.git || (source.index && !source.subdir)
          ? { include: toPatterns(all, [item]) }
          : {},
    }
  const alone = folder ? (await skillsIn(folder)).find(({ path }) => path === folder) : undefined
  if (alone) return { item: alone, selection: { subdir: folder, include: [`./${folder}`] } }
  throw new SatchelError(
    'not-found',
    item
      ? `${label} has more than one such skill.`
      : `${label} has no skill${paths.length > 0 ? ` "${name ?? paths[0]}"` : ''}.`,
    skills.length > 0
      ? `Name one of: ${someOf((item ? candidates : declared(skills)).map(pathOf), 8)}.${item && (source.archive ?? source.path) ? ` Put it after the source, as in SOURCE@${item.name}, or take them all with: satchel add` : ''}`
      : 'Check the reference.',
  )
}
