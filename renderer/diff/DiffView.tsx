import { FileQuestion } from 'lucide-react'
import { useLayoutEffect, useRef, type ReactElement } from 'react'
import type { FileSide } from '../../shared/changes.ts'
import { byteSize } from '../../shared/words.ts'
import { EmptyState } from '../ui/feedback.tsx'
import { createDiffEditor, type DiffContent, type DiffEditor } from './editors.ts'
import { useDiffLayout, useSteps } from './store.ts'
import './diff.css'

interface DiffViewProps {
  readonly path: string
  readonly before: FileSide
  readonly after: FileSide
  /** What each side is. */
  readonly labels: readonly [before: string, after: string]
  /** Shown when the two sides read the same. */
  readonly sameMessage?: string
  /** It is one of several on a page: unified, and not moved through by keys. */
  readonly isInline?: boolean
}

/** The diff of one file, filling its pane. */
export function DiffView({
  path,
  before,
  after,
  labels,
  sameMessage,
  isInline,
}: DiffViewProps): ReactElement {
  const layout = useDiffLayout()
  const [old, latest] = [textOf(before), textOf(after)]
  if (old === undefined || latest === undefined) {
    return (
      <EmptyState icon={FileQuestion} title="This cannot be shown line by line">
        {labels[0]}: {describeSide(before)}. {labels[1]}: {describeSide(after)}.
      </EmptyState>
    )
  }
  if (old === latest)
    return <EmptyState icon={FileQuestion} title={sameMessage ?? 'The text is the same'} />

  const shownLayout =
    isInline || before.type === 'absent' || after.type === 'absent' ? 'unified' : layout
  return (
    <div className="diff-pane">
      <DiffLabels labels={labels} isSplit={shownLayout === 'split'} />
      <DiffText path={path} before={old} after={latest} layout={shownLayout} isMain={!isInline} />
    </div>
  )
}

export function DiffLabels({
  labels,
  isSplit,
}: Pick<DiffViewProps, 'labels'> & { isSplit: boolean }): ReactElement {
  return (
    <div className={isSplit ? 'diff-labels split' : 'diff-labels'}>
      <span className="truncate">{labels[0]}</span>
      <span className="truncate">{labels[1]}</span>
    </div>
  )
}

/** `isMain` makes it the diff that the keys for next and previous change move through. */
export function DiffText({
  path,
  before,
  after,
  layout,
  firstLine,
  isMain,
}: DiffContent & { isMain?: boolean }): ReactElement {
  const holder = useRef<HTMLDivElement>(null)
  const editor = useRef<DiffEditor>(undefined)
  const scrolled = useRef(0)
  useSteps(isMain ? (direction) => editor.current?.step(direction) : undefined)

  useLayoutEffect(() => {
    if (!holder.current) return undefined
    const created = createDiffEditor(holder.current, { path, before, after, layout, firstLine })
    editor.current = created
    // An edit on disk redraws the diff, and should not lose the reader's place.
    if (scrolled.current > 0) created.scroller.scrollTop = scrolled.current
    return () => {
      scrolled.current = created.scroller.scrollTop
      created.destroy()
    }
  }, [path, before, after, layout, firstLine])

  return (
    <div className={before && after ? 'diff selectable' : 'diff whole selectable'} ref={holder} />
  )
}

function textOf(side: FileSide): string | undefined {
  if (side.type === 'text') return side.text
  return side.type === 'absent' ? '' : undefined
}

export function describeSide(side: FileSide): string {
  switch (side.type) {
    case 'absent':
      return 'no file'
    case 'expired':
      return 'no longer kept'
    case 'carried':
      return 'a file that is too large to keep, or no plain file'
    case 'text':
      return 'a text file'
    case 'binary':
    case 'too-large':
      return `a ${side.type === 'binary' ? 'binary' : 'large'} file of ${byteSize(side.size)}`
  }
}
