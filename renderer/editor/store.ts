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

/** Both outlast a restart, and a crash. */
interface EditorState {
  /** The editor is open while there is one. */
  readonly draft?: SkillDraft
  /** Those that were closed unsaved. */
  readonly kept: readonly SkillDraft[]
}

export const useEditor = create<EditorState>(() => ({ kept: [] }))

export const isEdited = ({ text, original }: SkillDraft): boolean => text !== original

const keptFor = (directory?: string): SkillDraft | undefined =>
  useEditor.getState().kept.find((draft) => draft.directory === directory)

export function writeNewSkill(): void {
  resumeDraft(keptFor(undefined) ?? { text: TEMPLATE, original: TEMPLATE })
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
  resumeDraft({ directory, text, original: text })
}

export function resumeDraft(draft: SkillDraft): void {
  closeEditor()
  useEditor.setState(({ kept }) => ({ draft, kept: kept.filter((other) => other !== draft) }))
}

export function closeEditor(): void {
  useEditor.setState(({ draft, kept }) => ({
    draft: undefined,
    kept: draft && isEdited(draft) ? [...kept, draft] : kept,
  }))
}

export function discardDraft(unwanted: SkillDraft): void {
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
export function noteSaved({ directory: from, text }: SkillDraft, directory: string): void {
  const rest = (draft: SkillDraft): SkillDraft[] => {
    if (draft.directory !== from) return [draft]
    return draft.text === text ? [] : [{ directory, text: draft.text, original: text }]
  }
  useEditor.setState(({ draft, kept }) => ({
    draft: draft && rest(draft)[0],
    kept: kept.flatMap(rest),
  }))
}
