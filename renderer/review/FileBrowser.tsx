import { useLayoutEffect, useRef, useState, type ReactElement, type ReactNode } from 'react'
import type { FileSide } from '../../shared/changes.ts'
import { revealHidden, verdictOf, type Finding } from '../../shared/scan.ts'
import { describeSide } from '../diff/DiffView.tsx'
import { createSourceEditor } from '../diff/editors.ts'
import { FileList } from '../diff/FileList.tsx'
import { Segments } from '../ui/controls.tsx'
import { Notice } from '../ui/feedback.tsx'
import { MarkdownView } from '../ui/MarkdownView.tsx'
import { DetailBody } from '../ui/panes.tsx'
import { VerdictBadge } from './ScanSummary.tsx'

export interface Place {
  readonly path: string
  readonly line?: number
}

interface FileBrowserProps<T> {
  readonly files: readonly T[]
  readonly findings: readonly Finding[]
  /** Where to start. */
  readonly place?: Place
  readonly children: (file: T, options: Place & { isRendered: boolean }) => ReactNode
}

const FORMS = [
  ['rendered', 'Rendered'],
  ['raw', 'Raw'],
] as const

/** Every file of a skill that is not installed. */
export function FileBrowser<T extends { path: string }>({
  files,
  findings,
  place,
  children,
}: FileBrowserProps<T>): ReactNode {
  const [selected, setSelected] = useState(place?.path)
  const [form, setForm] = useState<'rendered' | 'raw'>(place ? 'raw' : 'rendered')
  const rows = files.map((file) => {
    const own = findings.filter((finding) => finding.file === file.path)
    return {
      id: file.path,
      path: revealHidden(file.path),
      marks: own.length > 0 && <VerdictBadge verdict={verdictOf(own)} />,
      file,
    }
  })
  const current = rows.find(({ id }) => id === selected) ?? rows[0]
  if (!current) return null
  const isMarkdown = current.id.endsWith('.md')
  const isRendered = isMarkdown && form === 'rendered'
  const content = children(current.file, {
    path: current.id,
    line: current.id === place?.path ? place.line : undefined,
    isRendered,
  })

  return (
    <>
      <FileList rows={rows} selected={current} onSelect={setSelected} />
      <div className="toolbar file-bar">
        <code className="truncate muted spacer">{current.path}</code>
        {isMarkdown && <Segments label="Form" options={FORMS} value={form} onChange={setForm} />}
      </div>
      {isRendered ? <DetailBody key={current.id}>{content}</DetailBody> : content}
    </>
  )
}

/** With hidden text spelled out, either way. */
export function FileReader({
  content,
  path,
  line,
  isRendered,
}: { content: FileSide; isRendered: boolean } & Place): ReactElement {
  if (content.type !== 'text')
    return <Notice title={`This is ${describeSide(content)}, and cannot be shown.`} />
  const text = revealHidden(content.text)
  return isRendered ? (
    <MarkdownView text={text} showsEverything />
  ) : (
    <Source path={path} text={text} line={line} />
  )
}

function Source({ path, text, line }: Place & { text: string }): ReactElement {
  const holder = useRef<HTMLDivElement>(null)
  useLayoutEffect(
    () => (holder.current ? createSourceEditor(holder.current, path, text, line) : undefined),
    [path, text, line],
  )
  return (
    <div className="diff-pane">
      <div className="diff selectable" ref={holder} />
    </div>
  )
}
