// Deleting, renaming, moving and restoring. Each ends in the proposal dialog.
import type { LibrarySkill } from '../../shared/library.ts'
import type { ManageRequest } from '../../shared/manage.ts'
import type { Shift } from '../../shared/names.ts'
import { count } from '../../shared/words.ts'
import { call } from '../api.ts'
import { pathSeparator } from '../app/store.ts'
import { RELOAD_NOTE } from '../history/announce.ts'
import { propose, type ProposalJob } from '../proposal/store.ts'
import { useLibrary, type LibraryForm } from './store.ts'

export type Named = Pick<LibrarySkill, 'name' | 'directory'>

export const foldersOf = (skills: readonly Named[]): string[] =>
  skills.map(({ directory }) => directory)
export const nameFor = (skills: readonly Named[]): string =>
  (skills.length === 1 && skills[0]?.name) || count(skills.length, 'skill')

export function openForm(form: LibraryForm): void {
  useLibrary.setState({ form })
}

export function closeForm(): void {
  useLibrary.setState({ form: undefined })
}

export function deleteSkills(skills: readonly Named[]): Promise<void> {
  const what = nameFor(skills)
  return proposeManaging(
    { type: 'delete', skills: foldersOf(skills) },
    { title: `Delete ${what}`, verb: 'Delete', doneMessage: `Deleted ${what}` },
  )
}

export function renameSkill({ name: old, directory }: Named, name: string): Promise<void> {
  return proposeManaging(
    { type: 'rename', skill: directory, name },
    { title: `Rename ${old} to ${name}`, verb: 'Rename', doneMessage: `Renamed ${old} to ${name}` },
  )
}

export function moveSkills(skills: readonly Named[], category: string): Promise<void> {
  const what = `${nameFor(skills)} to ${category || 'the top level'}`
  return proposeManaging(
    { type: 'move', skills: foldersOf(skills), category },
    { title: `Move ${what}`, verb: 'Move', doneMessage: `Moved ${what}` },
  )
}

/** `skills` have their folders in the archive. */
export function restoreSkills(skills: readonly Named[]): Promise<void> {
  const what = nameFor(skills)
  return proposeManaging(
    { type: 'restore', skills: foldersOf(skills) },
    { title: `Restore ${what} from the archive`, verb: 'Restore', doneMessage: `Restored ${what}` },
  )
}

function proposeManaging(
  request: ManageRequest,
  words: Pick<ProposalJob, 'title' | 'verb' | 'doneMessage'>,
): Promise<void> {
  closeForm()
  return propose({
    ...words,
    detail: RELOAD_NOTE,
    make: (options) => call('library.propose', { request }, options),
    onApplied({ shifts: [first] = [] }) {
      const folders = request.type === 'rename' ? [request.skill] : request.skills
      const selected = first && folderAfter(first, folders)
      useLibrary.setState({ several: new Set(), ...(selected && { selected }) })
    },
  })
}

/** So that the selection goes with the skill. */
function folderAfter({ from, to }: Shift, folders: readonly string[]): string | undefined {
  const native = (key: string): string => key.replaceAll('/', pathSeparator())
  const folder = folders.find((one) => one.endsWith(native(from.key)))
  return folder && to ? folder.slice(0, -from.key.length) + native(to.key) : undefined
}
