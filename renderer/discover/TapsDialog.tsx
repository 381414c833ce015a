import { RefreshCw, Trash2 } from 'lucide-react'
import type { ReactElement } from 'react'
import type { Output } from '../../shared/ipc.ts'
import {
  notAdded,
  SUGGESTED_MARKETPLACES,
  SUGGESTED_TAPS,
  type TapSummary,
} from '../../shared/taps.ts'
import { count } from '../../shared/words.ts'
import { AddField } from '../ui/AddField.tsx'
import { Badge, Button } from '../ui/controls.tsx'
import { Dialog } from '../ui/Dialog.tsx'
import { Notes, Notice, ProblemNotice, ProgressView } from '../ui/feedback.tsx'
import { timeAgo } from '../ui/text.ts'
import { SuggestedTaps } from './SuggestedTaps.tsx'
import { addTap, manageTaps, refreshTaps, removeTap, useDiscover } from './store.ts'

export function TapsDialog({ taps, problems }: Output<'taps.list'>): ReactElement {
  const { progress, problem } = useDiscover()
  const isBusy = progress !== undefined
  const suggested = notAdded([...SUGGESTED_MARKETPLACES, ...SUGGESTED_TAPS], taps)
  const close = (): void => manageTaps(false)

  return (
    <Dialog
      title="Taps"
      subtitle="What Discover searches. Hermes shares those with skills on GitHub."
      onClose={close}
      cancel={
        taps.length > 0 && (
          <Button icon={RefreshCw} isDisabled={isBusy} onPress={() => void refreshTaps()}>
            Fetch all again
          </Button>
        )
      }
      confirm={<Button onPress={close}>{isBusy ? 'Cancel' : 'Done'}</Button>}
    >
      <div className="stack">
        <AddField
          label="Repository"
          placeholder="owner/repo, a git URL, a site or a folder"
          verb="Add tap"
          isDisabled={isBusy}
          onAdd={addTap}
          autoFocus
        />
        {progress && <ProgressView progress={progress} />}
        {problem && <ProblemNotice problem={problem} />}
        {problems.map(({ repo, message }) => (
          <Notice key={repo} tone="caution" title={`${repo} could not be read in full.`}>
            {message}
          </Notice>
        ))}
        {taps.length > 0 && (
          <ul className="card-list">
            {taps.map((tap) => (
              <TapRow key={`${tap.repo} ${tap.path}`} tap={tap} />
            ))}
          </ul>
        )}
        {suggested.length > 0 && (
          <>
            <h3>Suggested</h3>
            <SuggestedTaps suggested={suggested} />
          </>
        )}
      </div>
    </Dialog>
  )
}

function TapRow({ tap }: { tap: TapSummary }): ReactElement {
  const { repo, origin, isTrusted, fetchedAt, skillCount, pluginCount, leftOut } = tap
  const amounts = [
    pluginCount > 0 && count(pluginCount, 'plugin'),
    skillCount > 0 && count(skillCount, 'skill'),
  ]
  return (
    <li>
      <div className="card-row">
        <span className="truncate" title={repo}>
          {repo}
        </span>
        {isTrusted && <Badge>Trusted</Badge>}
        <span className="spacer" />
        <span className="muted truncate">
          {fetchedAt
            ? [...amounts, timeAgo(fetchedAt)].filter(Boolean).join(', ')
            : 'Not fetched yet'}
        </span>
        {origin === 'imported' ? (
          <Badge>Imported from</Badge>
        ) : (
          <Button
            variant="quiet"
            icon={Trash2}
            aria-label={`Remove ${repo}`}
            onPress={() => void removeTap(repo)}
          />
        )}
      </div>
      {leftOut.length > 0 && (
        <details className="tap-left-out">
          <summary className="muted">{leftOut.length} not listed</summary>
          <Notes notes={leftOut.map(({ what, why }) => `${what}: ${why}`)} />
        </details>
      )}
    </li>
  )
}
