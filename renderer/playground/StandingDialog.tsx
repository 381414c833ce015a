import { useMemo, useState, type ReactElement } from 'react'
import { Button as RowButton } from 'react-aria-components'
import { CANDIDATES, type Standing } from '../../shared/compose.ts'
import { searchSkills } from '../../shared/search.ts'
import { runChange } from '../app/run-change.ts'
import { useDraft } from '../app/use-draft.ts'
import { useQuery } from '../app/use-query.ts'
import { announcing, RELOAD_NOTE } from '../history/announce.ts'
import { editsSentence } from '../library/origin.ts'
import { useSkillAt } from '../library/store.ts'
import { Button, SearchBox } from '../ui/controls.tsx'
import { Dialog } from '../ui/Dialog.tsx'
import { Loaded, Notice } from '../ui/feedback.tsx'
import { TextInput } from '../ui/fields.tsx'
import { Facts } from '../ui/panes.tsx'
import { inspect, usePlayground } from './store.ts'

const close = (): void => inspect(undefined)

export function StandingDialog({ name }: { name: string }): ReactElement {
  const request = usePlayground((state) => state.request)
  return (
    <Dialog
      title={name || 'Why not this skill?'}
      subtitle={request}
      onClose={close}
      cancel={<Button onPress={close}>Done</Button>}
    >
      {name ? <Inspected name={name} /> : <SkillChooser />}
    </Dialog>
  )
}

function SkillChooser(): ReactElement {
  const list = useQuery('library.list', undefined)
  const [query, setQuery] = useState('')
  const found = useMemo(
    () => searchSkills(list?.ok ? list.value : [], query, () => '').slice(0, 8),
    [list, query],
  )
  return (
    <div className="stack">
      <SearchBox label="Find a skill" autoFocus value={query} onChange={setQuery} />
      {found.length === 0 ? (
        <p className="muted">
          Hermes has no such skill. One that waits in Review is never offered.
        </p>
      ) : (
        <div className="card-list">
          {found.map(({ name, directory }) => (
            <RowButton key={directory} className="card-row" onPress={() => inspect(name)}>
              <span className="truncate">{name}</span>
            </RowButton>
          ))}
        </div>
      )}
    </div>
  )
}

function Inspected({ name }: { name: string }): ReactElement {
  const { request, mode } = usePlayground()
  const standing = useQuery('playground.standing', { request, mode, name })
  return <Loaded result={standing}>{(value) => <StandingView standing={value} />}</Loaded>
}

function StandingView({ standing }: { standing: Standing }): ReactElement {
  const { name, directory, description, rank, score, matched, missing, leftOut } = standing
  const skill = useSkillAt(directory)
  const draft = useDraft(`description of ${directory}`, { description })
  async function save(): Promise<void> {
    const onDone = announcing(`Saved the description of ${name}`, RELOAD_NOTE)
    if (await runChange('playground.describe', { directory, ...draft.values }, { onDone }))
      draft.discard()
  }
  return (
    <div className="stack">
      {leftOut ? (
        <Notice tone="caution" title="It is never offered here.">
          {leftOut}
        </Notice>
      ) : (
        <Facts
          facts={[
            [
              'Rank',
              rank
                ? `${rank}, with a score of ${score.toFixed(1)}${rank > CANDIDATES ? `. The model sees only the first ${CANDIDATES}.` : ''}`
                : 'None: it shares no word with the request.',
            ],
            ['Has', matched.join(', ')],
            ['Lacks', missing.join(', ')],
          ]}
        />
      )}
      <TextInput
        label="Description"
        autoFocus
        rows={6}
        about={`Words here count the most. ${editsSentence(skill?.origin)}`}
        value={draft.values.description}
        onChange={(text) => draft.edit({ description: text })}
      />
      <div className="cluster">
        <Button variant="primary" isDisabled={!draft.isEdited} onPress={() => void save()}>
          Save and rank again
        </Button>
        {draft.isEdited && <Button onPress={draft.discard}>Discard</Button>}
      </div>
    </div>
  )
}
