import type { ReactElement } from 'react'
import type { EngineCopy, RemoteLook } from '../../shared/remote.ts'
import { byteSize, count } from '../../shared/words.ts'
import { useDraft } from '../app/use-draft.ts'
import { ActionResult, reveal } from '../ui/ActionResult.tsx'
import { Button, Segments } from '../ui/controls.tsx'
import { Dialog } from '../ui/Dialog.tsx'
import { Notice } from '../ui/feedback.tsx'
import { TextInput } from '../ui/fields.tsx'
import { FormDialog } from '../ui/FormDialog.tsx'
import { Facts } from '../ui/panes.tsx'
import { addressOf, type Whereabouts } from './address.ts'
import { Remedy } from './Remedy.tsx'
import { closeAdding, connectTo, lookAt, useAdding } from './store.ts'

const KINDS = [
  ['ssh', 'SSH'],
  ['docker', 'Container'],
  ['wsl', 'WSL'],
] as const

const FIELDS = {
  ssh: {
    label: 'Host',
    placeholder: 'user@example.com',
    about: 'As you would give it to ssh, whose config, keys and known hosts are used.',
  },
  docker: {
    label: 'Container',
    placeholder: 'hermes',
    about: 'The name of a running container, as docker ps shows it.',
  },
  wsl: {
    label: 'Distribution',
    placeholder: 'Ubuntu',
    about: 'Its name, as wsl --list shows it.',
  },
}

const BLANK: Whereabouts = { kind: 'ssh', host: '', folder: '' }

export function AddHomeDialog(): ReactElement | null {
  const { isOpen, look } = useAdding()
  if (!isOpen) return null
  return look?.copy ? <Consent look={look} copy={look.copy} /> : <Where />
}

function Where(): ReactElement {
  const progress = useAdding((state) => state.progress)
  const { values, edit } = useDraft('remote home', BLANK, { mayHoldSecrets: true })
  return (
    <FormDialog
      title="Add a home on a server"
      isForApp
      verb="Connect"
      canSubmit={values.host.trim() !== ''}
      action={{ progress }}
      onSubmit={() => void lookAt(addressOf(values))}
      onClose={closeAdding}
    >
      <div className="cluster">
        <Segments
          label="Reached by"
          options={KINDS}
          value={values.kind}
          onChange={(kind) => edit({ kind })}
        />
      </div>
      <TextInput
        {...FIELDS[values.kind]}
        autoFocus
        value={values.host}
        onChange={(host) => edit({ host })}
      />
      <TextInput
        label="Folder"
        placeholder="~/.hermes"
        about="Leave it empty for the home that Hermes uses there."
        value={values.folder}
        onChange={(folder) => edit({ folder })}
      />
      <Failure />
    </FormDialog>
  )
}

function Consent({ look, copy }: { look: RemoteLook; copy: EngineCopy }): ReactElement {
  const progress = useAdding((state) => state.progress)
  const { home, root, node } = look
  return (
    <Dialog
      title={`Copy Satchel's engine to ${home.machine}?`}
      isForApp
      onClose={closeAdding}
      cancel={<Button onPress={closeAdding}>Cancel</Button>}
      confirm={
        <Button
          variant="primary"
          isPending={progress !== undefined}
          onPress={() => void connectTo(look)}
        >
          Copy and connect
        </Button>
      }
    >
      <div className="stack">
        <p>
          It runs there only while this window or one of Satchel's hooks needs it, and opens no
          port. Satchel keeps it at the app's version.
        </p>
        <Facts
          facts={[
            ['Home', root],
            ['Copies', `${count(copy.files, 'file')}, ${byteSize(copy.bytes)}`],
            ['To', copy.folder],
            ['Runs on', `Node ${node.version}, at ${node.path}`],
          ]}
        />
        <ul className="card-list" aria-label="What is copied">
          {copy.parts.map(({ name, bytes }) => (
            <li key={name} className="card-row">
              <span className="truncate spacer">{name}</span>
              <span className="muted">{byteSize(bytes)}</span>
            </li>
          ))}
        </ul>
        <Failure />
        <ActionResult action={{ progress }} />
      </div>
    </Dialog>
  )
}

function Failure(): ReactElement | null {
  const problem = useAdding((state) => state.problem)
  if (!problem) return null
  return (
    <div ref={reveal}>
      <Notice tone="danger" title={problem.message}>
        <Remedy hint={problem.hint} />
      </Notice>
    </div>
  )
}
