import {
  Blocks,
  ChevronRight,
  FileArchive,
  FlaskConical,
  FolderOpen,
  Link,
  Search,
  Store,
  type LucideIcon,
} from 'lucide-react'
import type { ReactElement } from 'react'
import { Button as RowButton, Form, Input, TextField } from 'react-aria-components'
import type { Problem } from '../../shared/problem.ts'
import { namesSource, SUGGESTED_MARKETPLACES } from '../../shared/taps.ts'
import { useApp, useRemote } from '../app/store.ts'
import { useQuery } from '../app/use-query.ts'
import { searchFor } from '../discover/store.ts'
import { pickForHome } from '../remote/files.ts'
import { Button } from '../ui/controls.tsx'
import { ProblemNotice } from '../ui/feedback.tsx'
import { pasteAsOneLine } from './paste.ts'
import { closeImport, fetchSource, startImport, useImport } from './store.ts'

export function SourceForm({ problem }: { problem?: Problem }): ReactElement {
  const text = useImport((state) => state.text)
  const sample = useApp((state) => state.session?.sampleSource)
  const remote = useRemote()
  const installed = useQuery('source.claudeCode', undefined)

  return (
    <div className="stack">
      <Form
        className="cluster"
        onSubmit={(event) => {
          event.preventDefault()
          if (text.trim()) void fetchSource()
        }}
      >
        <TextField
          className="field"
          aria-label="Source"
          value={text}
          onChange={(value) => useImport.setState({ text: value })}
          autoFocus
        >
          <Link />
          <Input placeholder="owner/repo, a link, a path or a command" onPaste={pasteAsOneLine} />
        </TextField>
        <Button
          icon={FolderOpen}
          aria-label="Choose a folder…"
          onPress={() => void pickSource('source')}
        >
          Folder…
        </Button>
        <Button
          icon={FileArchive}
          aria-label="Choose an archive…"
          onPress={() => void pickSource('archive')}
        >
          Archive…
        </Button>
      </Form>
      {problem ? (
        <ProblemNotice
          problem={problem}
          action={
            text.trim() !== '' &&
            !namesSource(text) && (
              <Button icon={Search} onPress={() => searchInstead(text)}>
                Search for it
              </Button>
            )
          }
        />
      ) : (
        <p className="muted">
          Lines from a README work too, such as <code>npx skills add</code> or{' '}
          <code>/plugin install</code>. You see what is inside before anything is installed, and
          nothing runs.
          {remote &&
            ` A path that you type is one on ${remote.machine}. What you choose or drop is uploaded, and stays there as the source.`}
        </p>
      )}
      {sample && (
        <div className="card-list">
          <Suggestion
            icon={FlaskConical}
            name="Sample marketplace"
            detail="Works offline"
            source={sample}
          />
        </div>
      )}
      {installed?.ok && installed.value.length > 0 && (
        <>
          <h3>Installed in Claude Code{remote && ` on ${remote.machine}`}</h3>
          <div className="card-list">
            {installed.value.map(({ name, marketplace, reference }) => (
              <Suggestion
                key={reference}
                icon={Blocks}
                name={name}
                detail={marketplace}
                source={reference}
              />
            ))}
          </div>
        </>
      )}
      <h3>Well-known marketplaces</h3>
      <div className="card-list">
        {SUGGESTED_MARKETPLACES.map(({ repo, about }) => (
          <Suggestion key={repo} icon={Store} name={repo} detail={about} source={repo} />
        ))}
      </div>
    </div>
  )
}

function searchInstead(text: string): void {
  closeImport()
  searchFor(text)
}

interface SuggestionProps {
  readonly icon: LucideIcon
  readonly name: string
  readonly detail: string
  readonly source: string
}

function Suggestion({ icon: Icon, name, detail, source }: SuggestionProps): ReactElement {
  return (
    <RowButton className="card-row" onPress={() => startImport(source)}>
      <Icon className="muted" />
      <span className="truncate spacer">{name}</span>
      <span className="truncate muted">{detail}</span>
      <ChevronRight className="muted" />
    </RowButton>
  )
}

async function pickSource(what: 'source' | 'archive'): Promise<void> {
  const picked = await pickForHome(what)
  if (picked) startImport(picked)
}
