import { useState, type ReactElement } from 'react'
import { RETENTION_DAYS, type Storage } from '../../shared/history.ts'
import { byteSize, count } from '../../shared/words.ts'
import { runChange } from '../app/run-change.ts'
import { useQuery } from '../app/use-query.ts'
import { announce } from '../history/announce.ts'
import { Button, Segments } from '../ui/controls.tsx'
import { Dialog } from '../ui/Dialog.tsx'
import { Loaded, Notice } from '../ui/feedback.tsx'
import { showToast } from '../ui/toasts.ts'
import { Section } from './Section.tsx'

const PERIODS = RETENTION_DAYS.map(
  (days) => [String(days), days === null ? 'For ever' : count(days, 'day')] as const,
)

export function HistorySettings(): ReactElement {
  const storage = useQuery('history.storage', undefined)
  return (
    <Section
      title="History"
      about="How long old versions from upstream are kept. What is installed, and anything that you or Hermes wrote, stays until you say otherwise."
    >
      <Loaded result={storage}>
        {(value) => (
          <>
            <div className="cluster">
              <Segments
                label="Keep old versions for"
                options={PERIODS}
                value={String(value.keepDays)}
                onChange={(days) => void setKeepDays(Number(days) || null)}
              />
              <span className="muted">
                {byteSize(value.bytes)} for{' '}
                {value.entries === 1 ? '1 entry' : `${value.entries} entries`}
              </span>
            </div>
            {value.onlyCopies.files > 0 && <OldEdits {...value} />}
          </>
        )}
      </Loaded>
    </Section>
  )
}

function OldEdits({ onlyCopies, keepDays }: Storage): ReactElement {
  const [isAsking, setAsking] = useState(false)
  const close = (): void => setAsking(false)
  async function drop(): Promise<void> {
    close()
    await runChange('history.dropOldEdits', undefined, {
      onDone: ({ files }) => showToast({ title: `Deleted ${count(files, 'file')}` }),
    })
  }

  return (
    <>
      <Notice
        title={`Older edits take ${byteSize(onlyCopies.bytes)}.`}
        action={<Button onPress={() => setAsking(true)}>Delete…</Button>}
      >
        They are kept because no other copy exists.
      </Notice>
      {isAsking && (
        <Dialog
          title="Delete older edits for good?"
          onClose={close}
          cancel={
            <Button autoFocus onPress={close}>
              Cancel
            </Button>
          }
          confirm={
            <Button onPress={() => void drop()}>Delete {count(onlyCopies.files, 'file')}</Button>
          }
        >
          Versions that were replaced more than {count(keepDays ?? 0, 'day')} ago can then no longer
          be shown or restored. Your skills as they are now are not affected. This cannot be undone.
        </Dialog>
      )}
    </>
  )
}

function setKeepDays(days: number | null): Promise<boolean> {
  const title = `Old versions are kept for ${days === null ? 'ever' : count(days, 'day')}`
  return runChange(
    'history.setKeepDays',
    { days },
    {
      // No Undo: it would not bring back what has just been pruned.
      onDone: (outcome) => announce({ ...outcome, operation: null }, title),
    },
  )
}
