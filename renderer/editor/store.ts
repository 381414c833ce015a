import { create } from 'zustand'
import type { SkillDraft } from '../../shared/library.ts'
import { call } from '../api.ts'
import { showProblem, showToast } from '../ui/toasts.ts'

const TEMPLATE = `---
name: my-skill
description: Use when…
---

# My skill

## Steps

1. First, …
`

export interface EditorDraft extends SkillDraft {
  /** Two drafts can be of one skill, or both of a new one. */
  readonly id: string
}

/** Both outlast a restart, and a crash. */
interface EditorState {
  /** The editor is open while there is one. */
  readonly draft?: EditorDraft
  /** Those that were closed unsaved. */
  readonly kept: readonly EditorDraft[]
}

export const useEditor = create<EditorState>(() => ({ kept: [] }))

export const isEdited = ({ text, original }: EditorDraft): boolean => text !== original

const keptFor = (directory?: string): EditorDraft | undefined =>
  useEditor.getState().kept.find((draft) => draft.directory === directory)

export function writeNewSkill(): void {
  resumeDraft(keptFor(undefined) ?? { id: crypto.randomUUID(), text: TEMPLATE, original: TEMPLATE })
}

export async function editSkill(directory: string): Promise<void> {
  const kept = keptFor(directory)
  if (kept) return resumeDraft(kept)
  const result = await call('library.read', { directory, file: 'SKILL.md' })
  // An earlier press has opened the editor meanwhile, and the user may be typing there.
  if (useEditor.getState().draft) return
  if (!result.ok) return showProblem(result.problem)
  if (result.value.type !== 'text')
    return showProblem({
      code: 'bad-item',
      message: 'Its SKILL.md is too large, or not text.',
      hint: 'Ask the Doctor, or open it in your own editor.',
    })
  const { text } = result.value
  resumeDraft({ id: crypto.randomUUID(), directory, text, original: text })
}

export function resumeDraft(draft: EditorDraft): void {
  closeEditor()
  useEditor.setState(({ kept }) => ({ draft, kept: kept.filter((other) => other !== draft) }))
}

export function closeEditor(): void {
  useEditor.setState(({ draft, kept }) => ({
    draft: undefined,
    kept: draft && isEdited(draft) ? [...kept, draft] : kept,
  }))
}

export function discardDraft(unwanted: EditorDraft): void {
  useEditor.setState(({ draft, kept }) => ({
    draft: draft === unwanted ? undefined : draft,
    kept: kept.filter((other) => other !== unwanted),
  }))
  showToast({
    title: 'Discarded your text',
    action: { label: 'Bring it back', run: () => resumeDraft(unwanted) },
  })
}

/** Whatever was typed while the draft was being saved stays a draft, of the skill in `directory`. */
export function noteSaved({ id, text }: EditorDraft, directory: string): void {
  const rest = (draft: EditorDraft): EditorDraft[] => {
    if (draft.id !== id) return [draft]
    return draft.text === text ? [] : [{ id, directory, text: draft.text, original: text }]
  }
  useEditor.setState(({ draft, kept }) => ({
    draft: draft && rest(draft)[0],
    kept: kept.flatMap(rest),
  }))
}
