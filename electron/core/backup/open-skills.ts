// A backup's own skills, and its edits to imports.
import { existsSync } from 'node:fs'
import { toProblem } from '../base/errors.ts'
import { ancestorsOf, isWithin, nameOf, nativePath } from '../base/paths.ts'
import { fileIn, isAbsent, type Tree } from '../base/tree.ts'
import { SKILL_FILE } from '../hermes/rules.ts'
import { listingOf } from '../hermes/skill-listing.ts'
import { HermesView } from '../hermes/view.ts'
import { withEdits } from '../review/brought.ts'
import { heldItems } from '../store/marks.ts'
import { directoryOf } from '../store/place.ts'
import type { ItemRecord, SkillChange } from '../store/records.ts'
import { readTree } from '../store/skill-folder.ts'
import type { Decision } from '../sync/decide.ts'
import type { Manifest } from './format.ts'
import type { Opening } from './opening.ts'

type Edit = Manifest['edits'][number]

export const EDITED_HERE = 'You have changed the same places here.'
export const REPLACES_UPDATE =
  'They were made to another version, and conflict with this one. Allowing them takes their side.'

export function skillNameOf({ cache }: Opening, key: string, tree: Tree): string {
  const main = cache.content(fileIn(tree, SKILL_FILE)?.hash ?? '')
  return main ? listingOf(main, nameOf(key)).name : nameOf(key)
}

/** The skill that a folder would lie in, or hold. `planned` are the folders that the plan fills. */
export function overlapOf(
  { home, skills }: Opening,
  key: string,
  planned: readonly string[],
): string | undefined {
  const isSkill = (folder: string): boolean =>
    folder !== '' && existsSync(nativePath(directoryOf(home, folder), SKILL_FILE))
  return (
    ancestorsOf(key).find(isSkill) ??
    [...planned, ...skills.keys()].find((other) => isWithin(key, other) || isWithin(other, key))
  )
}

export function openOwnSkills(opening: Opening, planned: readonly string[]): void {
  const { home, backup, cache } = opening
  const { namespace } = new HermesView(home)
  for (const { key, files: tree } of backup.skills) {
    const skill = { kind: 'skill', name: skillNameOf(opening, key, tree), key, tree } as const
    guarded(opening, skill, () => {
      const live = cache.readLive(key, null)
      const namesake = namespace.skillNamed(skill.name)
      const rival = isAbsent(live) ? namesake && readTree(namesake, null, cache.keep) : live
      const overlap = overlapOf(opening, key, planned)
      if (rival && cache.edits(rival, tree).length === 0) opening.report(skill, 'same')
      else if (rival) {
        const place = isAbsent(live) ? namesake : directoryOf(home, key)
        opening.report(skill, 'keep', `The backup has other content than ${place}.`)
      } else if (overlap) opening.report(skill, 'skip', `Its folder ${key} overlaps ${overlap}.`)
      else {
        opening.arriving.add(skill.name)
        if (!opening.admit({ ...skill, notes: [] })) return
        opening.write({
          before: { key, tree: live, record: null },
          after: { key, tree, record: null },
        })
        opening.settle(key)
        opening.report(skill, 'add')
      }
    })
  }
}

/** `decisions` are the plan's, and `shared` the backup's name for each entry that was here already. */
export function openEdits(
  opening: Opening,
  decisions: readonly Decision[],
  shared: ReadonlyMap<string, string>,
): void {
  const { state, cache } = opening
  const idOf = ({ entry, kind, path }: Pick<Edit, 'entry' | 'kind' | 'path'>): string =>
    JSON.stringify([entry, kind, path])
  const idOfItem = (item: ItemRecord): string =>
    idOf({ ...item, entry: shared.get(item.entry) ?? item.entry, path: item.upstream.path })
  const planned = new Map(
    decisions.flatMap((one) => {
      const item = one.held?.offer ?? one.change?.after.record
      return item && one.plan.action !== 'replace' ? [[idOfItem(item), one]] : []
    }),
  )
  const installed = new Map(
    state.items
      .values()
      .filter(({ entry }) => shared.has(entry))
      .map((record) => [idOfItem(record), record]),
  )
  const waiting = new Map(heldItems(state).map((held) => [idOfItem(held.offer), held]))
  for (const edit of opening.backup.edits) {
    const subject = { kind: 'edit', name: edit.name } as const
    guarded(opening, subject, () => {
      const id = idOf(edit)
      const [{ change, held = waiting.get(id) } = {}, record] = [planned.get(id), installed.get(id)]
      const here = record && { key: record.key, tree: cache.readLive(record.key, record), record }
      const current = change ?? (here && { before: here, after: here })
      if (current && !isAbsent(current.after.tree)) editImport(opening, edit, current)
      else if (held?.state === 'waiting') {
        const { key, base: over } = held.offer
        const merged = withEdits(cache, edit.base, edit.files, over)
        const notes = [
          `Allow ${held.offer.name} itself first.`,
          ...(merged ? [] : [REPLACES_UPDATE]),
        ]
        const brought = { over, isOfImport: true } as const
        opening.admit(
          { ...subject, key, tree: merged ?? edit.files, notes, brought },
          { mustWait: true },
        )
      } else opening.report(subject, 'skip', `That skill of ${edit.entry} is not installed here.`)
    })
  }
}

function editImport(opening: Opening, edit: Edit, { before, after }: SkillChange): void {
  const { cache } = opening
  const [{ key, record }, live] = [after, after.tree ?? []]
  const subject = { kind: 'edit', name: record?.name ?? edit.name } as const
  const merged = withEdits(cache, edit.base, edit.files, live)
  const tree = merged ?? edit.files
  if (cache.edits(live, tree).length === 0) return opening.report(subject, 'same')
  const upstream =
    record?.base && !record.pending && cache.edits(record.base, live).length === 0 && record.base
  if (!record || (!merged && !upstream)) return opening.report(subject, 'keep', EDITED_HERE)

  const brought = { over: live, isOfImport: true } as const
  const notes = merged ? [] : [REPLACES_UPDATE]
  if (!opening.admit({ ...subject, key, tree, notes, brought })) return
  opening.settle(key)
  if (merged || !upstream) {
    opening.write({ before, after: { ...after, tree } })
    return opening.report(subject, 'merge')
  }
  // The conflict is open here as it was there. A revert would install its base.
  const base = edit.base && opening.admits(key, edit.base) ? edit.base : null
  const { findings: _, ...item } = record
  const pending = { ...record, base: upstream }
  opening.write({
    before,
    after: { key, tree, record: { ...item, base, commit: edit.commit, pending } },
  })
  opening.report(subject, 'conflict', 'The update waits in Changes, until you resolve it.')
}

/** One skill that cannot be read or placed costs no other. */
export function guarded(
  opening: Opening,
  subject: Parameters<Opening['report']>[0],
  open: () => void,
): void {
  try {
    open()
  } catch (error) {
    const { code, message } = toProblem(error)
    if (code === 'unexpected') throw error
    opening.report(subject, 'skip', message)
  }
}
