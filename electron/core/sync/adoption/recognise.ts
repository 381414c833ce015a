// Finds the newcomers that Hermes has already, from `npx skills`, its own hub or another agent.
import path from 'node:path'
import { attempt } from '../../base/errors.ts'
import { contains, isWithin, joinPath, realLocation } from '../../base/paths.ts'
import type { Task } from '../../base/task.ts'
import { fileIn, filesOf, hasSameContent, type Tree } from '../../base/tree.ts'
import { hasHubHash } from '../../hermes/hub.ts'
import { SKILL_FILE } from '../../hermes/rules.ts'
import { Seeding } from '../../hermes/seeding.ts'
import type { HermesView, ListedSkill } from '../../hermes/view.ts'
import { areAlike, significantLines } from '../../merge/similarity.ts'
import type { SourceItem } from '../../sources/items.ts'
import { githubUrl } from '../../sources/reference.ts'
import { hasLockedHash } from '../../sources/skill-lock.ts'
import { placeOnDisk } from '../../sources/submodules.ts'
import type { Adoption, State } from '../../store/records.ts'
import { readTree } from '../../store/skill-folder.ts'
import { searchBase } from '../base/search.ts'
import type { ContentCache } from '../content-cache.ts'
import type { SelectedItem } from '../naming/assign.ts'
import { ItemFiles } from '../translate/item-files.ts'
import { Copies, isSameAddress, type Copy } from './copies.ts'

export type Recognised = Copy & Adoption

/** What `npx skills` leaves out of a skill, or did in earlier versions. */
const NEVER_COPIED = /^(?:metadata\.json|README\.md|_.*)$/

export async function recogniseCopies(
  selection: readonly SelectedItem[],
  { cache, state, task }: { cache: ContentCache; state: State; task: Task },
  view: () => HermesView,
): Promise<Map<SelectedItem, Recognised>> {
  const found = new Map<SelectedItem, Recognised>()
  const fresh = selection.filter(
    ({ item, record, target }) => item.kind === 'skill' && !item.fault && !record && !target,
  )
  if (fresh.length === 0) return found
  const [copies, seeding] = [new Copies(cache.home), new Seeding(cache.home)]
  const newcomers = Map.groupBy(fresh, ({ item }) => item.name)
  const byPath = Map.groupBy(fresh, ({ item }) => item.path)
  /** The hub's record holds although the user or upstream has renamed the skill since. */
  const nameUpstream = (skill: ListedSkill): string => {
    const origin = copies.hubInstallOf(skill)?.origin
    if (origin?.type !== 'github') return skill.name
    const isIt = ({ item }: SelectedItem): boolean =>
      isSameAddress(githubUrl(origin.repository), item.plugin.snapshot.label)
    return byPath.get(origin.path)?.find(isIt)?.item.name ?? skill.name
  }
  const namesakes = Map.groupBy(
    view()
      .skills.values()
      .filter(({ key, owner }) => key === owner)
      .filter(({ source }) => source.role !== 'project' && source.role !== 'plugin'),
    nameUpstream,
  )

  for (const [name, candidates] of newcomers) {
    const skills = namesakes.get(name) ?? []
    // Hermes counts a folder once however it is reached, and only a way through `skills/` can be closed.
    const skill = skills.find(({ source }) => source.role !== 'home') ?? skills[0]
    const isOwn = ({ source, key }: ListedSkill): boolean =>
      source.role === 'home' && (state.items.has(key) || seeding.recorded.has(name))
    if (!skill || skills.some(isOwn)) continue
    const copy = copies.describe(skill)
    const live = filesOf(
      (copy.isFromTool && attempt(() => readTree(copy.folder, null, cache.keep))) || [],
    )
    const seen = fileIn(live, SKILL_FILE)?.hash
    if (!seen) continue
    const isAtPath = ({ item }: SelectedItem): number => Number(item.path === copy.recorded?.path)
    for (const selected of candidates.toSorted((a, b) => isAtPath(b) - isAtPath(a))) {
      // What lies in its entry's own folder is an import whose record was lost.
      if (isWithin(copy.key, selected.entry) || isFromElsewhere(selected.item, copy)) continue
      const base = await baseIfSame(cache, selected.item, { ...skill, live }, copy, task).catch(
        () => {
          task.signal?.throwIfAborted()
          return undefined
        },
      )
      if (base === undefined) continue
      for (const { hash } of base ?? []) cache.hold(hash)
      const form = isSource(selected.item, skill, copy) ? 'fixed' : copy.form
      found.set(selected, { ...copy, form, base, seen })
      break
    }
    cache.retain()
  }
  return found
}

/** Undefined for a different skill that only has the same name. */
async function baseIfSame(
  cache: ContentCache,
  item: SourceItem,
  { description, live }: ListedSkill & { live: Tree },
  { folder, hub, recorded }: Copy,
  task: Task,
): Promise<Tree | null | undefined> {
  const filesIn = async (version: SourceItem): Promise<Tree> =>
    filesOf((await ItemFiles.of(version)).toTree(cache.keep))

  const whole = await filesIn(item)
  const current = asCopied(whole, live, hub)
  if (cache.edits(current, live).length === 0) return current
  const isRecorded = !!recorded && isRecordOf(item, recorded)
  const wasInstalled = (tree: Tree): boolean =>
    isRecorded &&
    (hub ? hasHubHash(hub, tree, cache.content) : hasLockedHash(recorded.hash, tree, cache.content))
  if (wasInstalled(live)) return live

  const { plugin, kind, path: inside } = item
  const treesOf = async (version: SourceItem): Promise<[Tree, Tree]> => {
    const tree = asCopied(await filesIn(version), live, hub)
    return [tree, tree]
  }
  const search = {
    key: folder,
    kind,
    plugin,
    path: inside,
    treesOf,
    takesNearest: true,
    wasInstalled,
  }
  const base = wasInstalled(hub ? current : whole) ? current : await searchBase(cache, search, task)
  const [theirs, main] = [base ?? current, live].map((tree) => fileIn(tree, SKILL_FILE))
  if (theirs && main && hasSameContent(theirs, main, cache.content)) return base ?? current
  if (!isRecorded) return undefined
  const essence = (hash = ''): ReadonlySet<string> => significantLines(cache.content(hash))
  const isAlike =
    description === item.description || areAlike(essence(main?.hash), essence(theirs?.hash))
  return recorded.isCertain || isAlike ? (base ?? null) : undefined
}

/** Its installer names another source, so even the same text makes it no more than a fork. */
function isFromElsewhere(item: SourceItem, { recorded, folder }: Copy): boolean {
  return (
    !!recorded &&
    !isSameAddress(recorded.address, item.plugin.snapshot.label) &&
    realLocation(placeOf(item)) !== folder
  )
}

/** A source may have several skills of one name. One that has only moved is still the recorded one. */
function isRecordOf(
  { plugin: { snapshot }, path: inside }: SourceItem,
  { address, path: recorded = inside }: NonNullable<Copy['recorded']>,
): boolean {
  return (
    isSameAddress(address, snapshot.label) &&
    (recorded === inside || !snapshot.fileSystem.has(joinPath(recorded, SKILL_FILE)))
  )
}

/** What the installer made of a version. A file that it leaves out, or a mode that it loses, is no edit. */
function asCopied(version: Tree, live: Tree, hub: Copy['hub']): Tree {
  const isCopied = (file: string): boolean =>
    hub ? hub.files.includes(file) : !file.split('/').some((part) => NEVER_COPIED.test(part))
  return version.flatMap((file) => {
    const copied = fileIn(live, file.path)
    if (!copied) return isCopied(file.path) ? file : []
    return copied.mode === 'link' ? file : { ...file, mode: copied.mode }
  })
}

/** The import is read from that very folder, or through that link. */
function isSource(item: SourceItem, { directory }: ListedSkill, { form, folder }: Copy): boolean {
  const place = placeOf(item)
  return contains(directory, place) || (form !== 'link' && contains(folder, realLocation(place)))
}

function placeOf({ plugin, path: inside }: SourceItem): string {
  return path.resolve(placeOnDisk(plugin.snapshot, inside))
}
