import { Download, ScanSearch } from 'lucide-react'
import { useEffect, useState, type ReactElement } from 'react'
import { costSentence } from '../../shared/budget.ts'
import type { Problem } from '../../shared/problem.ts'
import type { Progress } from '../../shared/progress.ts'
import { revealHidden } from '../../shared/scan.ts'
import { describeContents, type PluginPart, type TapPlugin } from '../../shared/taps.ts'
import { call, Latest } from '../api.ts'
import { reloadQueries, untilLoaded } from '../app/queries.ts'
import { CompatibilityView } from '../compatibility/CompatibilityView.tsx'
import { startImport } from '../import/store.ts'
import { showPlugin } from '../plugins/store.ts'
import { Badge, Button } from '../ui/controls.tsx'
import { ProblemNotice, ProgressView } from '../ui/feedback.tsx'
import { KindIcon } from '../ui/KindIcon.tsx'
import { Banner, DetailBody, DetailHeader, Facts } from '../ui/panes.tsx'

const MOST_PARTS = 200

export function TapPluginDetail({ plugin }: { plugin: TapPlugin }): ReactElement {
  const { name, description, reference, source, trust, license, contents, tokens, entry } = plugin
  return (
    <>
      <DetailHeader title={revealHidden(name)} badges={<Badge>plugin</Badge>} />
      <Banner
        title={`From ${source}`}
        detail={trust === 'trusted' ? 'Trusted' : 'Community: you review it first'}
      >
        {entry ? (
          <Button onPress={() => showPlugin(entry)}>Show in Plugins</Button>
        ) : (
          <Button variant="primary" icon={Download} onPress={() => startImport(reference)}>
            Import…
          </Button>
        )}
      </Banner>
      <DetailBody>
        {description && <p className="selectable">{revealHidden(description)}</p>}
        <Facts
          facts={[
            ['Holds', contents && describeContents(plugin)],
            ['Cost', tokens && costSentence(tokens)],
            ['Licence', license ?? (contents ? 'None' : 'Not known until it is fetched')],
            ['Lives at', plugin.remote],
            ['Keywords', plugin.keywords.join(', ')],
          ]}
        />
        {!entry && <CompatibilityView compatibility={plugin.compatibility ?? undefined} />}
        {!entry && plugin.compatibility && plugin.compatibility.state !== 'works' && (
          <p className="muted">
            That is how it stood when it was fetched. The import judges it anew.
          </p>
        )}
        {contents ? <Parts parts={contents} /> : <LookInside plugin={plugin} />}
      </DetailBody>
    </>
  )
}

function Parts({ parts }: { parts: readonly PluginPart[] }): ReactElement | null {
  if (parts.length === 0) return null
  return (
    <>
      <h2>Contents</h2>
      <ul className="card-list" aria-label="Contents">
        {parts.slice(0, MOST_PARTS).map(({ kind, name, description }) => (
          <li key={`${kind} ${name} ${description}`} className="card-row plugin-part">
            <KindIcon kind={kind} />
            <div className="spacer selectable">
              <span className="truncate">{revealHidden(name)}</span>
              <span className="muted truncate" title={description}>
                {kind === 'hooks' || kind === 'server'
                  ? 'Runs only once you allow it in Review.'
                  : revealHidden(description)}
              </span>
            </div>
          </li>
        ))}
      </ul>
      {parts.length > MOST_PARTS && (
        <p className="muted">And {parts.length - MOST_PARTS} more, which the import lists.</p>
      )}
    </>
  )
}

function LookInside({ plugin: { source, name } }: { plugin: TapPlugin }): ReactElement {
  const [looking] = useState(() => new Latest())
  const [{ progress, problem }, setState] = useState<{ progress?: Progress; problem?: Problem }>({})
  useEffect(() => () => looking.cancel(), [looking])

  async function look(): Promise<void> {
    const signal = looking.start()
    const onProgress = (now: Progress): void => setState({ progress: now })
    onProgress({ message: `Fetching ${name}` })
    const result = await call('taps.lookInside', { source, name }, { signal, onProgress })
    if (signal.aborted) return
    if (!result.ok) return setState({ problem: result.problem })
    reloadQueries()
    await untilLoaded()
    setState({})
  }

  if (progress) return <ProgressView progress={progress} />
  return (
    <>
      <h2>Contents</h2>
      <p className="muted">
        It lives outside its marketplace, and Satchel fetches it only when you ask. You then see its
        contents, cost and compatibility.
      </p>
      {problem && <ProblemNotice problem={problem} />}
      <div className="cluster">
        <Button icon={ScanSearch} onPress={() => void look()}>
          Look inside
        </Button>
      </div>
    </>
  )
}
