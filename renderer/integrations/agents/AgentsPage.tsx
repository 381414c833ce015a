import { Bot, Plus, RefreshCw } from 'lucide-react'
import { useState, type ReactElement } from 'react'
import type { Peer } from '../../../shared/agents.ts'
import { runChange } from '../../app/run-change.ts'
import { useAction } from '../../app/use-action.ts'
import { useChange } from '../../app/use-change.ts'
import { useDraft } from '../../app/use-draft.ts'
import { useQuery } from '../../app/use-query.ts'
import { announce, announcing } from '../../history/announce.ts'
import { ActionResult } from '../../ui/ActionResult.tsx'
import { Badge, Button } from '../../ui/controls.tsx'
import { MenuButton } from '../../ui/menus.tsx'
import { Loaded, Notice } from '../../ui/feedback.tsx'
import { TextInput } from '../../ui/fields.tsx'
import { FormDialog } from '../../ui/FormDialog.tsx'
import { DetailBody, DetailHeader } from '../../ui/panes.tsx'
import { CallDialog } from './CallDialog.tsx'
import { PublicKey } from './PublicKey.tsx'

const KINDS = { a2a: 'A2A', aither: 'Aither', adk: 'adk', mesh: 'Mesh', satchel: '' }

export function AgentsPage(): ReactElement {
  const peers = useQuery('agents.list', undefined)
  const directory = useAction('adk.directory', 'Asking adk')
  const [isAdding, setAdding] = useState(false)
  const [called, setCalled] = useState<Peer>()
  const rows = (all: readonly Peer[], label: string): ReactElement => (
    <ul className="card-list" aria-label={label}>
      {all.map((peer) => (
        <PeerRow key={`${peer.source} ${peer.name}`} peer={peer} onCall={() => setCalled(peer)} />
      ))}
    </ul>
  )

  return (
    <>
      <DetailHeader title="Other agents">
        <Button variant="primary" icon={Plus} onPress={() => setAdding(true)}>
          Add a peer…
        </Button>
      </DetailHeader>
      <DetailBody>
        <Loaded result={peers}>
          {(all) =>
            all.length > 0 ? (
              rows(all, 'Peers')
            ) : (
              <p>
                Add an agent by its URL to see its skills and call them, over A2A or Aither's signed
                calls.
              </p>
            )
          }
        </Loaded>
        <section className="stack ruled">
          <h2>Peers that adk knows</h2>
          <div className="cluster">
            <Button icon={RefreshCw} onPress={() => void directory.run(undefined)}>
              Ask adk
            </Button>
            <span className="muted">It contacts Aitherium, even without a sign-in.</span>
          </div>
          <ActionResult action={directory}>
            {({ peers: known, warnings }) => (
              <>
                {known.length > 0 ? (
                  rows(known, "adk's peers")
                ) : (
                  <p className="muted">It knows none.</p>
                )}
                {warnings.map((warning) => (
                  <Notice key={warning} tone="caution" title={warning} />
                ))}
              </>
            )}
          </ActionResult>
        </section>
        <section className="stack ruled">
          <h2>Your key</h2>
          <PublicKey />
        </section>
      </DetailBody>
      {isAdding && <AddPeerDialog onClose={() => setAdding(false)} />}
      {called && <CallDialog peer={called} onClose={() => setCalled(undefined)} />}
    </>
  )
}

function PeerRow({ peer, onCall }: { peer: Peer; onCall: () => void }): ReactElement {
  const { name, url, source, protocol, backend, status, skills } = peer
  const reread = (): Promise<boolean> =>
    runChange(
      'agents.add',
      { url, name },
      { working: 'Reading its card', onDone: announcing(`Read the card of ${name}`) },
    )
  const remove = (): Promise<boolean> =>
    runChange('agents.remove', { name }, { onDone: announcing(`Removed ${name}`) })
  return (
    <li className="card-row tall">
      <Bot className="muted" />
      <div className="spacer card-text">
        <span className="row-line">
          <strong className="truncate">{name}</strong>
          <Badge>{KINDS[protocol ?? source]}</Badge>
          <code className="muted truncate">{url}</code>
        </span>
        <small className="muted truncate">
          {skills
            ? `Skills: ${skills.map((skill) => skill.name).join(', ') || 'none listed'}`
            : [`Backend: ${backend ?? 'not known'}`, status].filter(Boolean).join(' · ')}
        </small>
      </div>
      {source !== 'mesh' && (
        <Button aria-label={`Call ${name}`} onPress={onCall}>
          Call…
        </Button>
      )}
      {source === 'satchel' && (
        <MenuButton
          label={`More for ${name}`}
          isCompact
          items={[
            ['Read its card again', () => void reread()],
            ['Remove', () => void remove()],
          ]}
        />
      )}
    </li>
  )
}

function AddPeerDialog({ onClose }: { onClose: () => void }): ReactElement {
  const draft = useDraft('peer', { url: '', name: '', token: '' }, { mayHoldSecrets: true })
  const { values: peer, edit } = draft
  const add = useChange('agents.add', 'Reading its card')
  function submit(): void {
    add.run(peer, (added) => {
      announce(added, `Added ${added.name}`)
      draft.discard()
      onClose()
    })
  }
  return (
    <FormDialog
      title="Add a peer"
      verb="Add"
      canSubmit={peer.url.trim() !== ''}
      action={add}
      draft={draft}
      onSubmit={submit}
      onClose={onClose}
    >
      <TextInput
        label="URL"
        isCode
        autoFocus
        placeholder="http://127.0.0.1:9900"
        value={peer.url}
        onChange={(url) => edit({ url })}
      />
      <TextInput
        label="Name"
        placeholder="As on its card"
        value={peer.name}
        onChange={(name) => edit({ name })}
      />
      <TextInput
        label="Bearer token"
        type="password"
        about="Only if it asks for one. It is kept in Hermes' .env."
        value={peer.token}
        onChange={(token) => edit({ token })}
      />
    </FormDialog>
  )
}
