import type { ReactElement } from 'react'
import type { FileVersions } from '../../shared/history.ts'
import { useQuery } from '../app/use-query.ts'
import { Loaded } from '../ui/feedback.tsx'
import { DiffView } from './DiffView.tsx'

/** The diff between two contents that History holds. */
export function StoredDiff({
  file,
  labels,
}: {
  file: FileVersions
  labels: readonly [string, string]
}): ReactElement {
  const contents = useQuery('history.contents', { before: file.before, after: file.after })
  const sameMessage = file.change === 'mode' ? 'Only its executable bit changed' : undefined
  return (
    <Loaded result={contents}>
      {({ before, after }) => (
        <DiffView
          path={file.path}
          before={before}
          after={after}
          labels={labels}
          sameMessage={sameMessage}
        />
      )}
    </Loaded>
  )
}
