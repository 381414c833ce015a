import {
  useEffect,
  useEffectEvent,
  useLayoutEffect,
  useRef,
  useState,
  type ReactElement,
} from 'react'
import { estimateCost, shownDescription } from '../../shared/budget.ts'
import type { DraftCheck, LibrarySkill, SkillDraft } from '../../shared/library.ts'
import type { Result } from '../../shared/problem.ts'
import { call } from '../api.ts'
import { shortPath, useRemote, withShortPaths } from '../app/store.ts'
import { useChange } from '../app/use-change.ts'
import { useQuery } from '../app/use-query.ts'
import { CheckEffects } from '../checks/CheckEffects.tsx'
import { createTextEditor } from '../diff/editors.ts'
import { TONES } from '../doctor/tones.ts'
import { announce, RELOAD_NOTE } from '../history/announce.ts'
import { editsSentence } from '../library/origin.ts'
import { showSkill, useSkillAt } from '../library/store.ts'
import { Button } from '../ui/controls.tsx'
import { Dialog } from '../ui/Dialog.tsx'
import { Notice, ProblemNotice } from '../ui/feedback.tsx'
import { SourceView } from '../ui/MarkdownView.tsx'
import { shortcut } from '../ui/text.ts'
import { LineCost } from './LineCost.tsx'
import {
  closeEditor,
  discardDraft,
  isEdited,
  noteSaved,
  useEditor,
  type EditorDraft,
} from './store.ts'
import './editor.css'

const TYPING_PAUSE_MS = 150

export function SkillEditor(): ReactElement | null {
  const draft = useEditor((state) => state.draft)
  return draft ? <Editing key={draft.id} draft={draft} /> : null
}

function Editing({ draft }: { draft: EditorDraft }): ReactElement {
  const { directory, text } = draft
  const holder = useRef<HTMLDivElement>(null)
  const saving = useChange('library.save')
  const checked = useCheck(directory, text)
  const check = checked?.ok ? checked.value : undefined
  const isGone = checked?.ok === false && checked.problem.code === 'not-found'
  const skill = useSkillAt(directory)
  const problem = saving.result?.ok === false ? saving.result.problem : undefined

  function save(wanted: SkillDraft): void {
    saving.run(wanted, (saved) => {
      noteSaved(draft, saved.directory)
      showSkill(saved.directory)
      announce(saved, 'Saved', RELOAD_NOTE)
    })
  }

  const onSave = useEffectEvent(() => save(draft))
  const onChange = useEffectEvent((typed: string) =>
    useEditor.setState({ draft: { ...draft, text: typed } }),
  )
  useLayoutEffect(() => {
    const start = useEditor.getState().draft?.text ?? ''
    return holder.current
      ? createTextEditor(holder.current, 'SKILL.md', start, { onChange, onSave })
      : undefined
  }, [])

  return (
    <Dialog
      size="full"
      title={directory ? `Edit ${check?.name ?? 'a skill'}` : 'New skill'}
      subtitle={
        directory
          ? [shortPath(directory), editsSentence(skill?.origin)].filter(Boolean).join('. ')
          : 'Its name becomes its folder.'
      }
      status={`${shortcut('S')} saves. Escape keeps your text for later.`}
      onClose={closeEditor}
      cancel={
        isEdited(draft) ? (
          <>
            <Button onPress={() => discardDraft(draft)}>Discard</Button>
            <Button onPress={closeEditor}>Keep for later</Button>
          </>
        ) : (
          <Button onPress={closeEditor}>Cancel</Button>
        )
      }
      confirm={
        <Button
          variant="primary"
          isPending={saving.progress !== undefined}
          onPress={() => save(draft)}
        >
          Save
        </Button>
      }
    >
      <div className="skill-editor">
        <div className="diff selectable" ref={holder} />
        <section className="stack" aria-label="Checks" aria-live="polite" tabIndex={0}>
          {problem && !(isGone && problem.code === 'not-found') && (
            <ProblemNotice problem={problem} />
          )}
          {problem?.code === 'stale' && (
            <Button onPress={() => save({ directory, text })}>Save over it</Button>
          )}
          {isGone && <Homeless draft={draft} onSaveAsNew={() => save({ text })} />}
          {check && <Loading {...check} skill={skill} />}
          {check && isEdited(draft) && (
            <CheckEffects heading="Your checks" change={{ type: 'draft', directory, text }} />
          )}
        </section>
      </div>
    </Dialog>
  )
}

/** For a draft whose folder has gone, perhaps only to another place. */
function Homeless({
  draft,
  onSaveAsNew,
}: {
  draft: EditorDraft
  onSaveAsNew: () => void
}): ReactElement {
  const opened = useCheck(undefined, draft.original ?? draft.text)
  const library = useQuery('library.list', undefined)
  const moved =
    opened?.ok && library?.ok
      ? library.value.find(({ name }) => name === opened.value.name)
      : undefined
  return (
    <>
      <Notice tone="caution" title="This skill is no longer in its folder.">
        Your text is safe here.
        {moved && ` A skill of its name is now in ${shortPath(moved.directory)}.`}
      </Notice>
      {moved && (
        <Button
          onPress={() => useEditor.setState({ draft: { ...draft, directory: moved.directory } })}
        >
          Edit that one with this text
        </Button>
      )}
      <Button onPress={onSaveAsNew}>Save as a new skill</Button>
    </>
  )
}

function Loading({
  name,
  description,
  isDisabled,
  faults,
  skill,
}: DraftCheck & { skill?: LibrarySkill }): ReactElement {
  return (
    <>
      <h3>What the model sees</h3>
      <SourceView text={[name, shownDescription(description)].filter(Boolean).join(': ')} />
      <LineCost skill={skill} tokens={estimateCost([{ name, description }])} />
      <h3>In Hermes</h3>
      {faults.length === 0 && <NoFaults skill={skill} isDisabled={isDisabled} />}
      {faults.map(({ severity, message }) => (
        <Notice key={message} tone={TONES[severity]} title={message} />
      ))}
    </>
  )
}

/** The faults are those of the text alone, so what else keeps the skill from loading comes from the Library. */
function NoFaults({
  skill,
  isDisabled,
}: {
  skill?: LibrarySkill
  isDisabled: boolean
}): ReactElement {
  if (isDisabled) return <Notice tone="good" title="Hermes will load it once you enable it." />
  if (!skill?.unavailable) return <Notice tone="good" title="Hermes will load it." />
  return (
    <Notice
      tone="caution"
      title="This text has no fault, but Hermes does not load the skill as it is saved."
    >
      {withShortPaths(skill.unavailable)}
    </Notice>
  )
}

/** The last answer stays while the next is on its way, so that nothing flickers. */
function useCheck(directory: string | undefined, text: string): Result<DraftCheck> | undefined {
  const [check, setCheck] = useState<Result<DraftCheck>>()
  const library = useQuery('library.list', undefined)
  const isConnected = useRemote()?.connection.state === 'connected'
  useEffect(() => {
    let isCurrent = true
    const timer = setTimeout(
      () =>
        void call('library.check', { directory, text }).then(
          (result) => isCurrent && setCheck(result),
        ),
      TYPING_PAUSE_MS,
    )
    return () => {
      isCurrent = false
      clearTimeout(timer)
    }
  }, [directory, text, library, isConnected])
  return check
}
