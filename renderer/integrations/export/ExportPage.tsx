import { FolderOutput } from 'lucide-react'
import { useState, type ReactElement } from 'react'
import { originLabel } from '../../../shared/library.ts'
import { count } from '../../../shared/words.ts'
import { showScreen } from '../../app/store.ts'
import { useDraft } from '../../app/use-draft.ts'
import { useQuery } from '../../app/use-query.ts'
import { startJob } from '../../plan/store.ts'
import { Button, Checkbox, Segments } from '../../ui/controls.tsx'
import { Select, TextInput } from '../../ui/fields.tsx'
import { FormDialog } from '../../ui/FormDialog.tsx'
import { DetailBody, DetailHeader } from '../../ui/panes.tsx'
import { startExport } from './store.ts'

export function ExportPage(): ReactElement {
  const list = useQuery('library.list', undefined)
  const skills = list?.ok ? list.value : []
  const bySource = Map.groupBy(skills, ({ origin }) => originLabel(origin))
  const [scope, setScope] = useState<'all' | 'source'>('all')
  const [source, setSource] = useState<string>()
  const [isPlugin, setPlugin] = useState(false)
  const [isPasting, setPasting] = useState(false)
  const chosen = scope === 'all' ? skills : (bySource.get(source ?? '') ?? [])

  return (
    <>
      <DetailHeader title="Export and import" />
      <DetailBody>
        <section className="stack">
          <h2>Export skills</h2>
          <p className="muted">
            As a folder that meets the Agent Skills standard, with support files and licences. Push
            it to GitHub, and it is a tap for any Hermes.
          </p>
          <div className="cluster">
            <Segments
              label="Which skills"
              options={[
                ['all', 'All skills'],
                ['source', 'From one source'],
              ]}
              value={scope}
              onChange={setScope}
            />
            <Button variant="quiet" onPress={() => showScreen('library')}>
              Choose in the Library
            </Button>
          </div>
          {scope === 'source' && (
            <Select
              label="Source"
              placeholder="Choose one"
              options={[...bySource.keys()].map((name) => [name, name])}
              value={source}
              onChange={setSource}
            />
          )}
          <Checkbox isSelected={isPlugin} onChange={setPlugin}>
            Make it a Claude Code plugin too
          </Checkbox>
          <div className="cluster">
            <Button
              variant="primary"
              icon={FolderOutput}
              isDisabled={chosen.length === 0}
              onPress={() =>
                void startExport(
                  scope === 'all' ? [] : chosen.map(({ directory }) => directory),
                  isPlugin ? '' : undefined,
                )
              }
            >
              Export {count(chosen.length, 'skill')}…
            </Button>
          </div>
        </section>
        <section className="stack ruled">
          <h2>Import what adk has learned</h2>
          <p className="muted">
            Each skill that <code>adk skills export</code> prints becomes a Hermes skill, and waits
            in Review.
          </p>
          <div className="cluster">
            <Button onPress={() => importLearned()}>Ask adk…</Button>
            <Button onPress={() => setPasting(true)}>Paste an export…</Button>
          </div>
        </section>
      </DetailBody>
      {isPasting && <PasteExport onClose={() => setPasting(false)} />}
    </>
  )
}

function PasteExport({ onClose }: { onClose: () => void }): ReactElement {
  const draft = useDraft('adk export', { text: '' })
  const { text } = draft.values
  return (
    <FormDialog
      size="medium"
      title="Import from adk"
      verb="Next…"
      canSubmit={text.trim() !== ''}
      draft={draft}
      onSubmit={() =>
        importLearned(text, () => {
          draft.discard()
          onClose()
        })
      }
      onClose={onClose}
    >
      <TextInput
        label="What adk skills export printed"
        isCode
        rows={12}
        autoFocus
        value={text}
        onChange={(typed) => draft.edit({ text: typed })}
      />
    </FormDialog>
  )
}

function importLearned(text?: string, onApplied?: () => void): void {
  void startJob({
    request: { type: 'learned', text },
    title: 'Import from adk',
    verb: 'Import',
    doneMessage: 'Imported from adk',
    idleMessage: 'adk has learned nothing new',
    onApplied,
  })
}
