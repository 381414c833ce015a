import { Users } from 'lucide-react'
import type { ReactElement } from 'react'
import { revealHidden } from '../../shared/scan.ts'
import { byteSize } from '../../shared/words.ts'
import { homeFolder, otherHomes } from '../app/home-names.ts'
import { shortPath, useApp } from '../app/store.ts'
import { usePlan } from '../plan/store.ts'
import { Button, Checkbox } from '../ui/controls.tsx'
import { Dialog } from '../ui/Dialog.tsx'
import { EmptyState, Loaded, Notes, Notice, ProgressView } from '../ui/feedback.tsx'
import { Select } from '../ui/fields.tsx'
import { FormDialog } from '../ui/FormDialog.tsx'
import { Contents, LeftOutList } from './lists.tsx'
import {
  closeBackup,
  planBackup,
  saveBackup,
  showBackup,
  useBackup,
  type BackupFlow,
} from './store.ts'

type At<Step> = { flow: BackupFlow & { step: Step } }

export function BackupDialog(): ReactElement | null {
  const flow = useBackup((state) => state.flow)
  const isPlanning = usePlan((state) => state.flow !== undefined)
  if (!flow || isPlanning) return null
  if (flow.step === 'save') return <Save flow={flow} />
  return flow.step === 'open' ? <Open flow={flow} /> : <LikeProfile flow={flow} />
}

function Save({ flow: { preview, progress, isSaving } }: At<'save'>): ReactElement {
  return (
    <Dialog
      title="Back up"
      subtitle="One file with this home's set-up, to keep or to open elsewhere."
      size="medium"
      onClose={closeBackup}
      status={preview?.ok && byteSize(preview.value.bytes)}
      cancel={
        <Button autoFocus onPress={closeBackup}>
          Cancel
        </Button>
      }
      confirm={
        <Button
          variant="primary"
          isDisabled={!preview?.ok}
          isPending={isSaving}
          onPress={() => void saveBackup()}
        >
          Save…
        </Button>
      }
    >
      {!preview && <ProgressView progress={progress} />}
      <Loaded result={preview}>
        {(saved) => (
          <div className="stack backup">
            {saved.warnings.length > 0 && (
              <Notice tone="caution" title="Some of your texts hold a secret">
                <Notes notes={saved.warnings} />
              </Notice>
            )}
            <Contents summary={saved} />
            <LeftOutList {...saved} />
          </div>
        )}
      </Loaded>
    </Dialog>
  )
}

function Open({ flow }: At<'open'>): ReactElement {
  const { file, summary, isMine } = flow
  const title = 'Open a backup'
  const day = new Date(summary.createdAt).toLocaleDateString(undefined, { dateStyle: 'long' })
  return (
    <FormDialog
      title={title}
      subtitle={`It says that it was made of ${shortPath(revealHidden(summary.madeOf))} on ${day}.`}
      size="medium"
      verb="Next…"
      canSubmit
      onSubmit={() => void planBackup(title, file, isMine)}
      onClose={closeBackup}
    >
      <Contents summary={summary} />
      <Checkbox isSelected={isMine} onChange={(is) => showBackup({ ...flow, isMine: is })}>
        I made this backup myself
      </Checkbox>
      <p className="muted">
        {isMine
          ? "Its skills, edits and servers go straight to Hermes. Only plugins' hooks and servers, and what is dangerous, wait in Review."
          : "As someone else's, its skills, edits and servers wait in Review until you allow them."}
      </p>
    </FormDialog>
  )
}

function LikeProfile({ flow: { from } }: At<'profile'>): ReactElement {
  const session = useApp((state) => state.session)
  const title = 'Make like another profile'
  return (
    <FormDialog
      title={title}
      subtitle={`Adds its set-up to ${homeFolder(session)}. Nothing here is deleted.`}
      verb="Next…"
      canSubmit={from !== undefined}
      onSubmit={() => from && void planBackup(title, from, true)}
      onClose={closeBackup}
    >
      {from === undefined ? (
        <EmptyState icon={Users} title="There is no other profile">
          Make one with <code>hermes profile create</code>, or open a backup of another home.
        </EmptyState>
      ) : (
        <>
          <Select
            label="Profile"
            options={otherHomes(session).map(({ path, name }) => [path, name])}
            value={from}
            onChange={(path) => showBackup({ step: 'profile', from: path })}
          />
          <p className="muted">
            You get its plugins, edits, own skills, modes and MCP servers, but not its secrets. The
            plugins go on getting their updates.
          </p>
        </>
      )}
    </FormDialog>
  )
}
