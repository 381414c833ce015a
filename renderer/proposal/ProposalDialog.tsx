import { useState, type ReactElement } from 'react'
import type { Proposal } from '../../shared/proposal.ts'
import { homeFolder } from '../app/home-names.ts'
import { shortPath, useApp } from '../app/store.ts'
import { DiffText } from '../diff/DiffView.tsx'
import { Badge, Button } from '../ui/controls.tsx'
import { Dialog } from '../ui/Dialog.tsx'
import { Notes, Notice, ProblemNotice, ProgressView } from '../ui/feedback.tsx'
import { TryAgain } from '../ui/TryAgain.tsx'
import { ShiftList, UserList } from './NameChanges.tsx'
import { applyProposal, closeProposal, propose, useProposal } from './store.ts'
import './proposal.css'

const MOST_OPEN = 4

export function ProposalDialog(): ReactElement | null {
  const { job, result, isApplying } = useProposal()
  const folder = useApp((state) => homeFolder(state.session))
  if (!job) return null
  return (
    <Dialog
      size="medium"
      title={job.title}
      subtitle={`In ${folder}`}
      onClose={isApplying ? undefined : closeProposal}
      cancel={
        <Button isDisabled={isApplying} onPress={closeProposal}>
          {result?.ok === false ? 'Close' : 'Cancel'}
        </Button>
      }
      confirm={
        result?.ok ? (
          <Button variant="primary" autoFocus onPress={() => void applyProposal(job, result.value)}>
            {job.verb}
          </Button>
        ) : (
          <TryAgain problem={result?.problem} onPress={() => void propose(job)} />
        )
      }
    >
      {!result ? (
        <ProgressView progress={{ message: 'Working' }} />
      ) : result.ok ? (
        <Changes about={job.about} proposal={result.value} />
      ) : (
        <ProblemNotice problem={result.problem} />
      )}
    </Dialog>
  )
}

/** What is already there comes first, and open: that is where a change can hurt. */
function Changes({
  about,
  proposal: { files, notes, shifts, users },
}: {
  about?: readonly string[]
  proposal: Proposal
}): ReactElement {
  const isKnown = ({ path, before, after }: Proposal['files'][number]): boolean =>
    !/[/\\]plugins[/\\]/.test(path) && (files.length < 4 || (before !== null && after !== null))
  return (
    <div className="stack">
      {about?.map((paragraph) => (
        <p key={paragraph}>{paragraph}</p>
      ))}
      <ShiftList shifts={shifts} />
      {notes.length > MOST_OPEN ? (
        <Notes notes={notes} />
      ) : (
        notes.map((note) => <Notice key={note} title={note} />)
      )}
      <UserList users={users} />
      {users?.length && files.length > 0 ? <h3>Files</h3> : null}
      {files.length === 0 ? (
        notes.length === 0 && !shifts && <p className="muted">No file changes.</p>
      ) : (
        <div className="card-list proposal-files">
          {[...files.filter(isKnown), ...files.filter((file) => !isKnown(file))].map(
            (file, index) => (
              <FileChange
                key={file.path}
                file={file}
                startsOpen={!shifts && index < MOST_OPEN && isKnown(file)}
              />
            ),
          )}
        </div>
      )}
    </div>
  )
}

function FileChange({
  file: { path, before, after },
  startsOpen,
}: {
  file: Proposal['files'][number]
  startsOpen: boolean
}): ReactElement {
  const [isOpen, setOpen] = useState(startsOpen)
  return (
    <details open={isOpen} onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary className="card-row">
        <code className="truncate spacer">{shortPath(path)}</code>
        <Badge tone={after === null ? 'danger' : before === null ? 'good' : 'accent'}>
          {after === null ? 'Delete' : before === null ? 'Add' : 'Change'}
        </Badge>
      </summary>
      {isOpen && (
        <DiffText path={path} before={before ?? ''} after={after ?? ''} layout="unified" />
      )}
    </details>
  )
}
