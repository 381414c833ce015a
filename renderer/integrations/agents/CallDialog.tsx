import { type ReactElement } from 'react'
import type { Peer } from '../../../shared/agents.ts'
import { useAction } from '../../app/use-action.ts'
import { useDraft } from '../../app/use-draft.ts'
import { FieldRow, Select, TextInput } from '../../ui/fields.tsx'
import { FormDialog } from '../../ui/FormDialog.tsx'
import { SourceView } from '../../ui/MarkdownView.tsx'

const SHOWN_LENGTH = 200_000

export function CallDialog({ peer, onClose }: { peer: Peer; onClose: () => void }): ReactElement {
  const { name, url, protocol, skills = [] } = peer
  const draft = useDraft(
    `call to ${name}`,
    { skill: skills[0]?.id ?? '', message: '', lines: '', asAgent: '' },
    { mayHoldSecrets: true },
  )
  const { values, edit } = draft
  const { skill, message, lines, asAgent } = values
  const invoke = useAction('agents.invoke', `Waiting for ${name}`)
  const args = lines.split('\n').filter((line) => line.trim())
  const description = skills.find(({ id }) => id === skill)?.description

  return (
    <FormDialog
      size="medium"
      title={`Call ${name}`}
      subtitle={url}
      verb="Call"
      closeLabel="Close"
      canSubmit={skill.trim() !== ''}
      action={invoke}
      draft={draft}
      renderAnswer={({ output }) => <Answer output={output} />}
      onSubmit={() =>
        void invoke.run({ peer: name, skill: skill.trim(), message, args, asAgent: asAgent.trim() })
      }
      onClose={onClose}
    >
      <FieldRow>
        {skills.length > 0 ? (
          <Select
            label="Skill"
            options={skills.map((one) => [one.id, one.name])}
            value={skill}
            onChange={(id) => edit({ skill: id })}
          />
        ) : (
          <TextInput label="Skill" value={skill} onChange={(id) => edit({ skill: id })} />
        )}
        {protocol !== 'a2a' && (
          <TextInput
            label="Sign as"
            placeholder="Your adk key"
            value={asAgent}
            onChange={(text) => edit({ asAgent: text })}
          />
        )}
      </FieldRow>
      {description && <p className="muted selectable">{description}</p>}
      <TextInput
        label="Message"
        rows={3}
        autoFocus
        value={message}
        onChange={(text) => edit({ message: text })}
      />
      <TextInput
        label="Arguments"
        about="One name=value on each line: JSON where it parses, else text."
        isCode
        rows={2}
        value={lines}
        onChange={(text) => edit({ lines: text })}
      />
    </FormDialog>
  )
}

function Answer({ output }: { output: unknown }): ReactElement {
  const text = typeof output === 'string' ? output : JSON.stringify(output ?? null, null, 2)
  return (
    <section className="labelled" aria-label="Answer">
      <span>Answer</span>
      <SourceView text={text.slice(0, SHOWN_LENGTH)} />
    </section>
  )
}
