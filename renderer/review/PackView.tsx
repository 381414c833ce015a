import { useState, type ReactElement, type ReactNode } from 'react'
import { Button as Link } from 'react-aria-components'
import {
  describeItems,
  describeNews,
  describeRemoved,
  describeVersions,
  GAP_WORDS,
  type ItemNews,
  type Pack,
  type PackHistory,
} from '../../shared/pack.ts'
import type { Problem } from '../../shared/problem.ts'
import { revealHidden } from '../../shared/scan.ts'
import { shortCommit } from '../../shared/words.ts'
import { call } from '../api.ts'
import { reloadQueries } from '../app/queries.ts'
import { shortPath } from '../app/store.ts'
import { useQuery } from '../app/use-query.ts'
import { Badge, Button } from '../ui/controls.tsx'
import { Loaded, ProblemNotice } from '../ui/feedback.tsx'
import { Banner, DetailBody, DetailHeader } from '../ui/panes.tsx'
import { FileDiffs, SharedChanges } from './PackDiff.tsx'
import { Capabilities, Findings, VerdictBadge } from './ScanSummary.tsx'
import { showInReview } from './store.ts'
import './pack.css'

const FIRST_COMMITS = 3

export function PackView({ pack: { entry, items, origin } }: { pack: Pack }): ReactElement {
  const review = useQuery('review.pack', { entry })
  const history = useQuery('review.packHistory', { entry })
  const versions = history?.ok && describeVersions(history.value)
  const source = shortPath(origin.address.replace(/^https:\/\/|\.git$/g, ''))
  return (
    <>
      <DetailHeader title={`Update of ${entry}`} badges={versions && <Badge>{versions}</Badge>} />
      <Banner title={describeItems(items)} detail={`From ${source}`} />
      <DetailBody>
        {!history && <p className="muted">Reading its commits…</p>}
        <Loaded result={history}>{(value) => <Commits entry={entry} history={value} />}</Loaded>
        {!review && <p className="muted">Comparing the versions…</p>}
        <Loaded result={review}>
          {({ news, removed, shared, diffs }) => (
            <>
              <section className="stack" aria-label="What is new">
                <h2>What is new</h2>
                {news.length === 0 && (
                  <p className="muted">
                    No new finding, and no new capability of consequence. The scan knows only
                    patterns, so read the changes too.
                  </p>
                )}
                {news.map((one) => (
                  <News key={one.item.key} news={one} />
                ))}
              </section>
              {removed.length > 0 && (
                <section className="stack" aria-label="No longer in it">
                  <h2>No longer in it</h2>
                  {describeRemoved(removed).map((line) => (
                    <p key={line} className="selectable">
                      {line}
                    </p>
                  ))}
                </section>
              )}
              <SharedChanges changes={shared} />
              <FileDiffs diffs={diffs} />
            </>
          )}
        </Loaded>
      </DetailBody>
    </>
  )
}

function Commits({ entry, history }: { entry: string; history: PackHistory }): ReactNode {
  const { commits, gap } = history
  const [showsAll, setShowsAll] = useState(false)
  const [download, setDownload] = useState<AbortController>()
  const [problem, setProblem] = useState<Problem>()
  const shown = showsAll ? commits : commits.slice(0, FIRST_COMMITS)

  async function start(): Promise<void> {
    const controller = new AbortController()
    const { signal } = controller
    setDownload(controller)
    setProblem(undefined)
    const result = await call('review.packHistory', { entry, download: true }, { signal })
    setDownload(undefined)
    if (result.ok) reloadQueries()
    else if (!signal.aborted) setProblem(result.problem)
  }

  return (
    <section className="pack-commits" aria-label="Commits">
      {shown.map(({ id, subject }) => (
        <p key={id} className="selectable">
          <span className="muted">{shortCommit(id)}</span> {subject}
        </p>
      ))}
      <div className="cluster">
        {commits.length > shown.length && (
          <Link className="link" onPress={() => setShowsAll(true)}>
            {commits.length - shown.length} more
          </Link>
        )}
        {gap && (
          <span className="muted">{download ? 'Downloading its history…' : GAP_WORDS[gap]}</span>
        )}
        {gap === 'not-fetched' && (
          <Button onPress={() => (download ? download.abort() : void start())}>
            {download ? 'Cancel' : 'Download history'}
          </Button>
        )}
      </div>
      {problem && <ProblemNotice problem={problem} />}
    </section>
  )
}

function News({ news }: { news: ItemNews }): ReactElement {
  const { item, capabilities, findings, excerpts } = news
  const open = (): void => showInReview(item.key)
  const remark = describeNews(news)
  return (
    <div className="pack-card">
      <header>
        <Link className="link" onPress={open}>
          {revealHidden(item.name)}
        </Link>
        {!item.isUpdate && <Badge>New</Badge>}
        {item.verdict === 'dangerous' && <VerdictBadge verdict={item.verdict} />}
      </header>
      <div className="stack pack-news">
        <Findings findings={findings} onOpen={open} />
        <Capabilities capabilities={capabilities} onOpen={open} />
        {excerpts.length > 0 && <pre className="selectable">{excerpts.join('\n')}</pre>}
        {remark && <p className="muted">{remark}</p>}
      </div>
    </div>
  )
}
