import type { ReactElement } from 'react'
import type { FileSide } from '../../shared/changes.ts'
import type { FileVersions } from '../../shared/history.ts'
import { revealHidden } from '../../shared/scan.ts'
import { useQuery } from '../app/use-query.ts'
import { Loaded } from '../ui/feedback.tsx'
import { DiffView } from './DiffView.tsx'

/** The diff between two contents that History holds. */
export function StoredDiff({
  file,
  labels,
  isInline,
}: {
  file: FileVersions
  labels: readonly [string, string]
  isInline?: boolean
}): ReactElement {
  const contents = useQuery('history.contents', { before: file.before, after: file.after })
  const sameMessage = file.change === 'mode' ? 'Only its executable bit changed' : undefined
  return (
    <Loaded result={contents}>
      {({ before, after }) => (
        <DiffView
          path={file.path}
          before={revealed(before)}
          after={revealed(after)}
          labels={labels}
          sameMessage={sameMessage}
          isInline={isInline}
        />
      )}
    </Loaded>
  )
}

function revealed(side: FileSide): FileSide {
  return side.type === 'text' ? { ...side, text: revealHidden(side.text) } : side
}
