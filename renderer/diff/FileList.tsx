import type { ReactElement, ReactNode } from 'react'
import type { FileDifference } from '../../shared/plan.ts'
import { Badge, type Tone } from '../ui/controls.tsx'
import { RowList } from '../ui/RowList.tsx'

export interface FileRow {
  readonly id: string
  /** The skill that it belongs to, where the list spans several. */
  readonly owner?: string
  readonly path: string
  readonly marks: ReactNode
}

interface FileListProps<T> {
  readonly rows: readonly T[]
  readonly selected?: T
  readonly onSelect: (id: string) => void
}

const ROW_HEIGHT = 26
const MOST_VISIBLE = 5.5
const PADDING_AND_BORDER = 13

/** The files above a diff. It is as tall as its rows, up to a few. */
export function FileList<T extends FileRow>({
  rows,
  selected,
  onSelect,
}: FileListProps<T>): ReactElement {
  return (
    <div
      className="file-list"
      style={{
        height: Math.min(rows.length, MOST_VISIBLE) * (ROW_HEIGHT + 1) + PADDING_AND_BORDER,
      }}
    >
      <RowList
        label="Files"
        rows={rows}
        rowHeight={ROW_HEIGHT}
        selected={selected}
        idOf={({ id }) => id}
        textOf={({ owner, path }) => owner ?? path}
        onSelect={onSelect}
      >
        {({ owner, path, marks }) => (
          <span className="row-line">
            {owner && <strong className="truncate">{owner}</strong>}
            <code className="truncate spacer">{path}</code>
            {marks}
          </span>
        )}
      </RowList>
    </div>
  )
}

const CHANGES: Record<FileDifference['change'], readonly [word: string, tone: Tone]> = {
  added: ['added', 'good'],
  changed: ['changed', 'neutral'],
  deleted: ['deleted', 'danger'],
  mode: ['changed the mode', 'neutral'],
}

export function ChangeBadge({
  change,
  by,
}: {
  change?: FileDifference['change']
  by?: string
}): ReactNode {
  if (!change) return null
  const [word, tone] = CHANGES[change]
  return <Badge tone={tone}>{by ? `${by} ${word}` : word}</Badge>
}
