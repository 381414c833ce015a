import { SquarePen, Undo2 } from 'lucide-react'
import { useState, type ReactElement } from 'react'
import {
  linesOf,
  type ChangedFile,
  type FileComparison,
  type FileSide,
  type SkillChanges,
} from '../../shared/changes.ts'
import { remoteHome } from '../app/store.ts'
import { useQuery } from '../app/use-query.ts'
import { DiffControls } from '../diff/DiffControls.tsx'
import { DiffView } from '../diff/DiffView.tsx'
import { Button, Segments } from '../ui/controls.tsx'
import { Loaded } from '../ui/feedback.tsx'
import { Conflicts } from './Conflicts.tsx'
import { openInEditor, revert, type Resolutions } from './store.ts'

type View = 'conflicts' | 'mine' | 'theirs' | 'result'

interface FileChangesProps {
  readonly skill: SkillChanges
  readonly file: ChangedFile
  readonly resolutions: Resolutions
}

export function FileChangesView({ skill, file, resolutions }: FileChangesProps): ReactElement {
  const { key, path: folder, hasBase } = skill.status
  const { path } = file
  const comparison = useQuery('changes.file', { key, path })
  const [chosen, setChosen] = useState<View>()
  const offered: [View, string, unknown][] = [
    ['conflicts', hasBase ? 'Conflicts' : 'Differences', file.conflicts.length],
    ['mine', 'My edits', hasBase && file.mine],
    ['theirs', 'Upstream', file.theirs],
    ['result', 'Result', skill.update],
  ]
  const views = offered
    .filter(([, , isOffered]) => isOffered)
    .map(([view, label]) => [view, label] as const)
  const [view] = views.find(([candidate]) => candidate === chosen) ?? views[0] ?? ['mine']

  function show({ base, mine, theirs, result }: FileComparison): ReactElement {
    const diff = (
      before: FileSide,
      after: FileSide,
      labels: [string, string],
      sameMessage: string,
    ): ReactElement => (
      <DiffView
        key={view}
        path={path}
        before={before}
        after={after}
        labels={labels}
        sameMessage={sameMessage}
      />
    )
    const whySame = (change: ChangedFile['mine']): string =>
      change === 'mode' ? 'Only its executable bit changed' : 'The file is empty'
    switch (view) {
      case 'conflicts':
        return (
          <Conflicts
            skillKey={key}
            path={path}
            comparison={{ base, mine, theirs, result }}
            resolutions={resolutions}
          />
        )
      case 'mine':
        return diff(base, mine, ['As installed', 'Mine'], whySame(file.mine))
      case 'theirs':
        return diff(base, theirs, ['As installed', 'Upstream now'], whySame(file.theirs))
      case 'result':
        return diff(
          mine,
          resultOf({ base, mine, theirs, result }, resolutions),
          ['Mine', 'After the update'],
          'The update leaves this text as you have it',
        )
    }
  }

  return (
    <>
      <div className="toolbar file-bar">
        {views.length > 1 ? (
          <Segments label="View" options={views} value={view} onChange={setChosen} />
        ) : (
          <code className="truncate muted">{path}</code>
        )}
        <span className="spacer" />
        <DiffControls />
        {!remoteHome() && (
          <Button
            variant="quiet"
            icon={SquarePen}
            aria-label="Open in editor"
            isDisabled={file.mine === 'deleted' || (!file.mine && file.theirs === 'added')}
            onPress={() => void openInEditor(`${folder}/${path}`)}
          />
        )}
        <Button
          variant="quiet"
          icon={Undo2}
          aria-label="Revert this file"
          isDisabled={!file.mine}
          onPress={() => void revert(skill, path)}
        />
      </div>
      <Loaded result={comparison}>{show}</Loaded>
    </>
  )
}

function resultOf(comparison: FileComparison, resolutions: Resolutions): FileSide {
  const { result, mine } = comparison
  if (result.type === 'taken') return comparison[result.side]
  if (result.type === 'either')
    return comparison[resolutions[result.id] === 'theirs' ? 'theirs' : 'mine']
  const ending = mine.type === 'text' && mine.text.endsWith('\n') ? '\n' : ''
  return {
    type: 'text',
    text: linesOf(result.segments, (id) => resolutions[id]).join('\n') + ending,
  }
}
