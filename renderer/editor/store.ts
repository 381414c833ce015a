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

/** The editor is open while there is a draft. That outlasts a restart, and a crash. */
export const useEditor = create<{ readonly draft?: SkillDraft }>(() => ({}))

export function writeNewSkill(): void {
  useEditor.setState({ draft: { text: TEMPLATE, original: TEMPLATE } })
}

export async function editSkill(directory: string): Promise<void> {
  const result = await call('library.read', { directory, file: 'SKILL.md' })
  if (!result.ok) return showProblem(result.problem)
  if (result.value.type !== 'text')
    return showProblem({
      code: 'bad-item',
      message: 'Its SKILL.md is too large, or not text.',
      hint: 'Ask the Doctor, or open it in your own editor.',
    })
  const { text } = result.value
  useEditor.setState({ draft: { directory, text, original: text } })
}

export function discardDraft(): void {
  const { draft } = useEditor.getState()
  useEditor.setState({ draft: undefined })
  if (draft && draft.text !== draft.original)
    showToast({
      title: 'Your text was not saved',
      action: { label: 'Bring it back', run: () => useEditor.setState({ draft }) },
    })
}
