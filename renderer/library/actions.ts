// What can be done to one skill or to many, from a button or a menu.
import type { LibrarySkill } from '../../shared/library.ts'
import { LOAD_MODES, MODE_LABELS, sharedModeOf, type LoadMode } from '../../shared/modes.ts'
import { count } from '../../shared/words.ts'
import { otherHomes } from '../app/home-names.ts'
import { answerTo } from '../app/queries.ts'
import { runChange } from '../app/run-change.ts'
import { remoteHome, useApp } from '../app/store.ts'
import { openInEditor } from '../changes/store.ts'
import { editSkill } from '../editor/store.ts'
import { showHistoryOf } from '../history/store.ts'
import { startExport, startSending } from '../integrations/export/store.ts'
import { setModes } from '../modes/set-modes.ts'
import { revealing } from '../remote/files.ts'
import type { MenuItems } from '../ui/menus.tsx'
import { showToast } from '../ui/toasts.ts'
import { deleteSkills, foldersOf, nameFor, openForm, type Named } from './manage.ts'

export function setModeOf(skills: readonly Named[], mode: LoadMode): Promise<boolean> {
  return setModes([{ mode, skills: foldersOf(skills) }])
}

/** Gives a skill that is off the mode that it had before. */
export function turnOn(directory: string): Promise<boolean> {
  const list = answerTo('library.list', undefined)
  const skill = list?.ok ? list.value.find((one) => one.directory === directory) : undefined
  return setModes([{ mode: skill?.isOnDemand ? 'on-demand' : 'always', skills: [directory] }])
}

export const EVERY_SKILL_MENU: MenuItems = LOAD_MODES.map((mode) => [
  `Set every skill to ${MODE_LABELS[mode]}`,
  () => void setModes([{ mode, all: true }]),
])

function copyToProfile(skills: readonly Named[], profile: string, name: string): Promise<boolean> {
  return runChange(
    'library.copy',
    { skills: foldersOf(skills), profile },
    {
      working: `Copying ${nameFor(skills)} to ${name}`,
      onDone: ({ copied, notes }) =>
        showToast({
          title: `Copied ${count(copied, 'skill')} to ${name}`,
          detail: [
            ...notes.slice(0, 3),
            copied > 0 ? "It can be undone in that profile's History." : '',
          ]
            .join(' ')
            .trim(),
        }),
    },
  )
}

/** Everything that takes the skills elsewhere. */
export function sharingMenu(skills: readonly Named[]): MenuItems {
  return [
    ...otherHomes(useApp.getState().session).map(
      ({ path, name }) =>
        [`Copy to the profile ${name}`, () => void copyToProfile(skills, path, name)] as const,
    ),
    ['Send to Claude Code…', () => void startSending(foldersOf(skills), 'claude')],
    ['Send to a project…', () => void startSending(foldersOf(skills), 'project')],
    ['Send to adk…', () => void startSending(foldersOf(skills), 'adk')],
    ['Send to ~/.agents/skills…', () => void startSending(foldersOf(skills), 'agents')],
    ['Export…', () => void startExport(foldersOf(skills))],
  ]
}

/** `file` is the one to open in the user's own editor. */
export function skillMenu(skills: readonly LibrarySkill[], file = 'SKILL.md'): MenuItems {
  const shared = sharedModeOf(skills)
  const modes = LOAD_MODES.filter((mode) => mode !== shared).map(
    (mode) => [`Set to ${MODE_LABELS[mode]}`, () => void setModeOf(skills, mode)] as const,
  )
  const [only, second] = skills
  const move = ['Move…', () => openForm({ type: 'move', skills })] as const
  const remove = ['Delete…', () => void deleteSkills(skills)] as const
  if (!only || second) return [...modes, null, move, null, ...sharingMenu(skills), null, remove]
  const { directory, key, name } = only
  const open = ['Open in editor', () => void openInEditor(`${directory}/${file}`)] as const
  return [
    ['Edit…', () => void editSkill(directory)],
    ['Rename…', () => openForm({ type: 'rename', skill: only })],
    move,
    null,
    ...modes,
    null,
    ...(remoteHome() ? [] : [open]),
    revealing(directory),
    ...(key ? [['Show its history', () => showHistoryOf({ key, name })] as const] : []),
    null,
    ...sharingMenu(skills),
    null,
    remove,
  ]
}
