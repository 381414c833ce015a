import { Plus } from 'lucide-react'
import { useEffect, type ReactElement } from 'react'
import { Button as RowButton } from 'react-aria-components'
import { Button } from '../ui/controls.tsx'
import { ProblemNotice, ProgressView } from '../ui/feedback.tsx'
import { addTap, cancelFetching, useDiscover } from './store.ts'
import './discover.css'

/** One press adds a tap. Until then nothing is fetched. */
export function SuggestedTaps({
  suggested,
}: {
  suggested: readonly { readonly repo: string; readonly about?: string }[]
}): ReactElement {
  const isBusy = useDiscover(({ progress }) => progress !== undefined)
  return (
    <div className="card-list suggested-taps">
      {suggested.map(({ repo, about = 'Skills' }) => (
        <RowButton
          key={repo}
          className="card-row"
          aria-label={`Add ${repo}`}
          isDisabled={isBusy}
          onPress={() => void addTap(repo)}
        >
          <span className="spacer">
            <span className="truncate">{repo}</span>
            <span className="truncate muted">{about}</span>
          </span>
          <Plus className="muted" />
        </RowButton>
      ))}
    </div>
  )
}

/** For a tap that is added outside the dialog, which has its own way to cancel. */
export function Fetching(): ReactElement | null {
  const { progress, problem, isManagingTaps } = useDiscover()
  // A problem belongs to the place that asked, and does not follow the user to another screen.
  useEffect(() => () => useDiscover.setState({ problem: undefined }), [])
  if (isManagingTaps) return null
  if (!progress) return problem ? <ProblemNotice problem={problem} /> : null
  return (
    <div className="cluster tap-progress">
      <ProgressView progress={progress} />
      <Button onPress={cancelFetching}>Cancel</Button>
    </div>
  )
}
