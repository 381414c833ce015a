import { type ReactElement } from 'react'
import { Form } from 'react-aria-components'
import type { ComposerSettings as Saved } from '../../shared/compose.ts'
import { runChange } from '../app/run-change.ts'
import { useAction } from '../app/use-action.ts'
import { useDraft } from '../app/use-draft.ts'
import { useQuery } from '../app/use-query.ts'
import { RESTART_NOTE } from '../proposal/store.ts'
import { ActionResult } from '../ui/ActionResult.tsx'
import { Button, Checkbox } from '../ui/controls.tsx'
import { Loaded, Notice } from '../ui/feedback.tsx'
import { FieldRow, NumberInput, TextInput } from '../ui/fields.tsx'
import { showToast } from '../ui/toasts.ts'
import { Section } from './Section.tsx'

export function ComposerSettings(): ReactElement {
  const saved = useQuery('composer.settings', undefined)
  return (
    <Section
      title="Skill bundles"
      about="Hermes' own model chooses the skills, unless you name another here. A small, quick one does well."
    >
      <Loaded result={saved}>{(value) => <ComposerForm saved={value} />}</Loaded>
    </Section>
  )
}

function ComposerForm({ saved }: { saved: Saved }): ReactElement {
  const draft = useDraft('composer settings', saved)
  const key = useDraft('composer key', { apiKey: '' }, { mayHoldSecrets: true })
  const { values: shown, edit } = draft
  const test = useAction('composer.test', 'Asking the model')
  const isEdited = draft.isEdited || key.isEdited

  function discard(): void {
    draft.discard()
    key.discard()
  }

  function save(): Promise<boolean> {
    return runChange(
      'composer.save',
      { ...shown, apiKey: key.values.apiKey || undefined },
      {
        onDone() {
          showToast({ title: 'Saved', detail: RESTART_NOTE })
          discard()
          test.cancel()
        },
      },
    )
  }

  /** What is being typed stays a draft. */
  function removeKey(): Promise<boolean> {
    return runChange(
      'composer.save',
      { ...saved, apiKey: '' },
      {
        onDone() {
          showToast({ title: 'Removed the key', detail: RESTART_NOTE })
          test.cancel()
        },
      },
    )
  }

  async function saveAndTest(): Promise<void> {
    if (!isEdited || (await save())) await test.run(undefined)
  }

  return (
    <Form
      className="stack"
      onSubmit={(event) => {
        event.preventDefault()
        void save()
      }}
    >
      <FieldRow>
        <TextInput
          label="Model"
          placeholder="Hermes' own"
          value={shown.model}
          onChange={(model) => edit({ model })}
        />
        <TextInput
          label="Endpoint"
          placeholder="Hermes' own"
          value={shown.baseUrl}
          onChange={(baseUrl) => edit({ baseUrl })}
        />
      </FieldRow>
      <TextInput
        label="API key"
        type="password"
        placeholder={saved.hasKey ? 'Stored. Type to replace it.' : 'None'}
        about="Kept in Hermes' .env. It is dropped when the endpoint changes."
        value={key.values.apiKey}
        onChange={(apiKey) => key.edit({ apiKey })}
      />
      <FieldRow>
        <NumberInput
          label="Temperature"
          minValue={0}
          maxValue={2}
          step={0.1}
          value={shown.temperature}
          onChange={(value) =>
            edit({ temperature: Number.isNaN(value) ? saved.temperature : value })
          }
        />
        <NumberInput
          label="Deadline in Hermes (seconds)"
          minValue={0.5}
          maxValue={25}
          step={0.5}
          value={shown.deadlineSeconds}
          onChange={(value) => edit({ deadlineSeconds: value || saved.deadlineSeconds })}
        />
      </FieldRow>
      <Checkbox isSelected={!shown.isDisabled} onChange={(isOn) => edit({ isDisabled: !isOn })}>
        Give Hermes hints
      </Checkbox>
      <Checkbox
        isSelected={shown.recordsQueries}
        onChange={(recordsQueries) => edit({ recordsQueries })}
      >
        Keep the text of requests in the log, so that they can be replayed
      </Checkbox>
      <div className="cluster">
        <Button type="submit" variant={isEdited ? 'primary' : 'plain'} isDisabled={!isEdited}>
          Save
        </Button>
        <Button onPress={() => void saveAndTest()}>
          {isEdited ? 'Save and test' : 'Test the connection'}
        </Button>
        {isEdited && <Button onPress={discard}>Discard</Button>}
        {saved.hasKey && <Button onPress={() => void removeKey()}>Remove the key</Button>}
        <span className="muted">{saved.effective}</span>
      </div>
      <ActionResult action={test}>
        {(message) => <Notice tone="good" title={message} />}
      </ActionResult>
    </Form>
  )
}
