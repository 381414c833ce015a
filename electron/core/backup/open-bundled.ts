// A backup's edits to the skills that come with Hermes.
import { isAbsent } from '../base/tree.ts'
import { handsOff } from '../hermes/bundled-manifest.ts'
import { versionOf } from '../hermes/shipment.ts'
import { withEdits } from '../review/brought.ts'
import { filesIn } from '../store/bundled/bases.ts'
import { bundledId, bundledMark, shippedMark, shippedVersion } from '../store/bundled/marks.ts'
import { surveyHome, type Survey } from '../store/bundled/survey.ts'
import { timestamp } from '../store/records.ts'
import type { Manifest } from './format.ts'
import { EDITED_HERE, guarded, overlapOf, REPLACES_UPDATE, skillNameOf } from './open-skills.ts'
import type { Opening } from './opening.ts'

type Edit = Manifest['bundled'][number]

export function openBundled(opening: Opening, planned: readonly string[]): void {
  const { home, state, backup, cache } = opening
  if (backup.bundled.length + backup.deletedBundled.length === 0) return
  const survey = surveyHome(home, { state, alsoAt: backup.bundled.map(({ key }) => key) })
  for (const [hash, data] of survey.contents) cache.keep(hash, data)
  for (const edit of backup.bundled)
    guarded(opening, { kind: 'edit', name: edit.name }, () =>
      editBundled(opening, survey, edit, planned),
    )
  if (opening.isMine) for (const name of backup.deletedBundled) keepAway(opening, survey, name)
}

function editBundled(
  opening: Opening,
  survey: Survey,
  edit: Edit,
  planned: readonly string[],
): void {
  const { cache } = opening
  const subject = { kind: 'edit', name: edit.name } as const
  const copy = survey.copies.values().find(({ mark }) => mark.name === edit.name)
  const key = copy?.key ?? edit.key
  const before = { key, tree: cache.readLive(key, null), record: null }
  const live = copy && before.tree
  const merged = live ? withEdits(cache, edit.base?.files ?? null, edit.files, live) : undefined
  const tree = merged ?? edit.files
  if (live && cache.edits(live, tree).length === 0 && key === edit.key)
    return opening.report(subject, 'same')
  const isUnedited = live && copy.base && cache.edits(copy.base.tree, live).length === 0
  if (live && !merged && !isUnedited) return opening.report(subject, 'keep', EDITED_HERE)
  const isFree = (folder: string): boolean =>
    isAbsent(cache.readLive(folder, null)) && !overlapOf(opening, folder, planned)
  if (!live && !isFree(key))
    return opening.report(subject, 'keep', `Another skill is in its folder ${key}.`)

  // Hermes may copy its own in before the user gets to Review.
  const shipped = live ? undefined : survey.shipment?.skills.get(edit.name)?.version()
  for (const [hash, data] of shipped?.contents ?? []) cache.keep(hash, data)
  const over = live ?? (shipped?.key === key ? shipped.tree : undefined)
  const notes = live && !merged ? [REPLACES_UPDATE] : []
  const name = skillNameOf(opening, key, tree)
  const shown = over ? subject : ({ kind: 'skill', name } as const)
  if (!opening.admit({ ...shown, key, tree, notes, brought: over ? { over } : {} })) return
  opening.settle(key)

  const to = key !== edit.key && isFree(edit.key) ? edit.key : key
  if (live && to === key && cache.edits(live, tree).length === 0)
    return opening.report(subject, 'same')
  // Merged in place, it is measured from this home's version as before.
  if (merged && to === key && !edit.isHandsOff) {
    opening.write({ before, after: { ...before, tree } })
    return opening.report(subject, 'merge')
  }
  opening.write({ before, after: { key: to, tree, record: null } })
  opening.arriving.add(name)
  recordBase(opening, edit, to, merged && copy?.base?.hash)
  opening.report(subject, live && !merged ? 'conflict' : 'merge')
}

/** Hermes' manifest then names that version, so Hermes leaves the copy alone and Satchel can merge. */
function recordBase(opening: Opening, edit: Edit, key: string, known?: string): void {
  const { state, cache, marks } = opening
  const { name, base, isHandsOff } = edit
  const files =
    !known && base && opening.admits(key, base.files) && filesIn(base.files, cache.content)
  const version = files ? versionOf({ name, key: base.key }, files) : undefined
  if (version && !shippedVersion(state, name, version.hash)) {
    for (const [hash, data] of version.contents) cache.supply(hash, data)
    marks.push({ before: null, after: shippedMark(version, timestamp()) })
  }
  const hash = known ?? version?.hash
  if (!hash) return
  const listed = isHandsOff ? handsOff(hash) : hash
  marks.push({
    before: bundledMark(state, name) ?? null,
    after: {
      type: 'bundled',
      id: bundledId(name),
      name,
      key,
      since: state.revision,
      listed,
      base: hash,
    },
  })
}

/** Hermes takes a line in its manifest without a folder for the user's wish, and copies nothing in. */
function keepAway(opening: Opening, survey: Survey, name: string): void {
  const subject = { kind: 'edit', name } as const
  if (survey.copies.values().some(({ mark }) => mark.name === name))
    return opening.report(subject, 'keep', 'It was deleted there. A backup deletes nothing.')
  if (survey.manifest.has(name)) return
  const { key = name, hash = '' } = survey.shipment?.skills.get(name)?.version() ?? {}
  const { state, marks } = opening
  marks.push({
    before: bundledMark(state, name) ?? null,
    after: { type: 'bundled', id: bundledId(name), name, key, since: state.revision, listed: hash },
  })
  opening.report(subject, 'merge', 'It was deleted there, so Hermes will not copy it in here.')
}
