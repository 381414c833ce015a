import { ThumbsDown, ThumbsUp } from 'lucide-react'
import type { ReactElement } from 'react'
import { GridList, GridListItem } from 'react-aria-components'
import { GOOD_COVERAGE } from '../../shared/compose.ts'
import type { Output } from '../../shared/ipc.ts'
import { count } from '../../shared/words.ts'
import { Button } from '../ui/controls.tsx'
import { Loaded, ProgressView } from '../ui/feedback.tsx'
import { fetchForReview, inspect, usePlayground } from './store.ts'
import { TapMatches } from './TapMatches.tsx'

export function CandidateList(): ReactElement {
  const ranking = usePlayground((state) => state.ranking)
  if (!ranking)
    return (
      <div className="pane-note">
        <ProgressView progress={{ message: 'Indexing skills' }} />
      </div>
    )
  return <Loaded result={ranking}>{(value) => <Candidates {...value} />}</Loaded>
}

function Nudge({ share }: { share: number }): ReactElement {
  const Icon = share < 0 ? ThumbsDown : ThumbsUp
  const words = `Marks ${share < 0 ? 'lower' : 'raise'} its score by ${Math.abs(100 * share).toFixed(0)}%`
  return (
    <span className="nudge muted" title={words}>
      <Icon aria-label={words} />
    </span>
  )
}

function Candidates({
  candidates,
  corrections,
  suggestions,
  total,
  ms,
}: Output<'playground.rank'>): ReactElement {
  const isBlank = usePlayground(({ request }) => request.trim() === '')
  const best = candidates[0]?.score ?? 1
  if (isBlank)
    return (
      <p className="pane-note muted">
        {total > 0
          ? `As you type, the best of ${count(total, 'skill')} appear here.`
          : 'Hermes has no skills to choose from yet.'}
      </p>
    )
  return (
    <>
      <GridList
        className="candidates"
        aria-label="Candidates"
        onAction={(name) => inspect(String(name))}
        renderEmptyState={() => (
          <p className="pane-note muted">No skill shares a word with this.</p>
        )}
      >
        {candidates.map(({ name, score, matched, nudge }, place) => (
          <GridListItem key={name} id={name} textValue={name} className="row candidate">
            <span className="row-line">
              <span className="place muted">{place + 1}</span>
              <strong className="truncate spacer" title={name}>
                {name}
              </strong>
              {nudge ? <Nudge share={nudge} /> : null}
              <span className="score-bar">
                <span style={{ width: `${(100 * score) / best}%` }} />
              </span>
              <span className="score muted">{score.toFixed(1)}</span>
            </span>
            <span className="words muted truncate">
              {matched.join(' · ') || 'Named by a related skill'}
            </span>
          </GridListItem>
        ))}
      </GridList>
      {suggestions.length > 0 && (
        <section className="suggestions" aria-label="Not installed">
          <h3 className="row-heading">In the tree, not installed</h3>
          {suggestions.map(({ name, description, url }) => (
            <div key={name} className="card-row" title={description}>
              <span className="truncate spacer">{name}</span>
              {url && (
                <Button variant="quiet" onPress={() => void fetchForReview(name, url)}>
                  Review
                </Button>
              )}
            </div>
          ))}
        </section>
      )}
      {!candidates.some(({ coverage }) => coverage >= GOOD_COVERAGE) && <TapMatches />}
      <p className="pane-footer muted truncate">
        {corrections.map(({ typed, read }) => `Read "${typed}" as "${read}" · `)}
        {candidates.length} of {total} in {ms.toFixed(1)} ms
      </p>
    </>
  )
}
