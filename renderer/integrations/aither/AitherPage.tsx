import { ExternalLink, Square } from 'lucide-react'
import { useState, type ReactElement } from 'react'
import { deviceCodeIn, HOSTED_COMMANDS, HOSTED_IDS, type HostedId } from '../../../shared/agents.ts'
import { call } from '../../api.ts'
import { useDraft } from '../../app/use-draft.ts'
import { useQuery } from '../../app/use-query.ts'
import { Badge, Button } from '../../ui/controls.tsx'
import { CopyButton } from '../../ui/CopyButton.tsx'
import { Notice, ProblemNotice } from '../../ui/feedback.tsx'
import { TextInput } from '../../ui/fields.tsx'
import { FormDialog } from '../../ui/FormDialog.tsx'
import { SourceView } from '../../ui/MarkdownView.tsx'
import { DetailBody, DetailHeader } from '../../ui/panes.tsx'
import { runHosted, useHosted } from './store.ts'

const INSTALL = 'pipx install awdk'
const STATES = {
  running: ['Running', 'accent'],
  done: ['Done', 'good'],
  stopped: ['Stopped', 'neutral'],
  failed: ['Failed', 'danger'],
} as const

export function AitherPage(): ReactElement {
  const adk = useQuery('adk.find', undefined)
  const isMissing = adk?.ok === true && adk.value === null
  return (
    <>
      <DetailHeader title="Aither account" />
      <DetailBody>
        <p>
          These three need Aitherium's hosted service, so Satchel runs your own adk for them. All
          else works without an account.
        </p>
        {isMissing && (
          <Notice tone="caution" title="adk was not found." action={<CopyButton text={INSTALL} />}>
            Install it with <code>{INSTALL}</code>
          </Notice>
        )}
        {HOSTED_IDS.map((id) => (
          <HostedCommand key={id} id={id} isDisabled={isMissing} />
        ))}
      </DetailBody>
    </>
  )
}

function HostedCommand({ id, isDisabled }: { id: HostedId; isDisabled: boolean }): ReactElement {
  const { title, command, effects } = HOSTED_COMMANDS[id]
  const run = useHosted((runs) => runs[id])
  const [isAsking, setAsking] = useState(false)
  const draft = useDraft(`service for ${id}`, { url: '' }, { mayHoldSecrets: true })
  const { url } = draft.values
  const device = run?.state === 'running' ? deviceCodeIn(run.output) : undefined
  const page = device?.url
  return (
    <section className="stack ruled" aria-label={title}>
      <div className="cluster">
        <h2>{title}</h2>
        {run && <Badge tone={STATES[run.state][1]}>{STATES[run.state][0]}</Badge>}
        <span className="spacer" />
        {run?.state === 'running' ? (
          <Button icon={Square} onPress={run.stop}>
            Stop
          </Button>
        ) : (
          <Button isDisabled={isDisabled} onPress={() => setAsking(true)}>
            {title}…
          </Button>
        )}
      </div>
      <p className="muted">{effects[0]}</p>
      {device && (
        <Notice
          tone="accent"
          title={`Your code is ${device.code}`}
          action={
            page && (
              <Button icon={ExternalLink} onPress={() => void call('app.openLink', { url: page })}>
                Open the page
              </Button>
            )
          }
        >
          Approve it at {page ?? 'the address below'}
        </Notice>
      )}
      {run?.problem && <ProblemNotice problem={run.problem} />}
      {run?.output.trim() && <SourceView text={run.output.replace(/^\s*\n/, '').trimEnd()} />}
      {isAsking && (
        <FormDialog
          title={title}
          subtitle={`Runs ${command}`}
          verb="Run"
          canSubmit
          draft={draft}
          onSubmit={() => {
            void runHosted(id, url.trim())
            draft.discard()
            setAsking(false)
          }}
          onClose={() => setAsking(false)}
        >
          {effects.map((effect) => (
            <p key={effect}>{effect}</p>
          ))}
          <TextInput
            label="Service"
            placeholder="Aitherium's"
            about="A URL, only if you host it yourself."
            isCode
            value={url}
            onChange={(text) => draft.edit({ url: text })}
          />
        </FormDialog>
      )}
    </section>
  )
}
