import type { ReactElement } from 'react'
import { shortPath } from '../app/store.ts'
import { Button } from '../ui/controls.tsx'
import { Notice } from '../ui/feedback.tsx'
import { discardDraft, resumeDraft, useEditor } from './store.ts'

/** The way back to each unsaved text, even if its skill has gone. */
export function KeptDrafts(): ReactElement[] {
  const kept = useEditor((state) => state.kept)
  return kept.map((draft, index) => (
    <Notice
      key={index}
      tone="accent"
      title={
        draft.directory
          ? `Your edit of ${draft.directory.split(/[/\\]/).at(-1)} is not saved yet.`
          : 'Your new skill is not saved yet.'
      }
      action={
        <div className="cluster">
          <Button onPress={() => discardDraft(draft)}>Discard</Button>
          <Button onPress={() => resumeDraft(draft)}>Continue editing</Button>
        </div>
      }
    >
      {draft.directory && shortPath(draft.directory)}
    </Notice>
  ))
}
