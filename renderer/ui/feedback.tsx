import {
  CircleAlert,
  CircleCheck,
  Info,
  SearchX,
  TriangleAlert,
  type LucideIcon,
} from 'lucide-react'
import type { ReactElement, ReactNode } from 'react'
import { ProgressBar } from 'react-aria-components'
import type { Problem, Result } from '../../shared/problem.ts'
import type { Progress } from '../../shared/progress.ts'
import { withShortPaths } from '../app/store.ts'
import { Button, type Tone } from './controls.tsx'
import './feedback.css'

interface NoticeProps {
  readonly tone?: Tone
  readonly title: ReactNode
  readonly children?: ReactNode
  readonly action?: ReactNode
}

const NOTICE_ICONS: Partial<Record<Tone, LucideIcon>> = {
  good: CircleCheck,
  caution: TriangleAlert,
  danger: CircleAlert,
}

export function Notice({ tone = 'neutral', title, children, action }: NoticeProps): ReactElement {
  const Icon = NOTICE_ICONS[tone] ?? Info
  return (
    <div className={`notice ${tone}`} role={tone === 'danger' ? 'alert' : undefined}>
      <Icon />
      <div className="selectable">
        <strong>{title}</strong>
        {children && <div>{children}</div>}
      </div>
      {action}
    </div>
  )
}

export function ProblemNotice({
  problem,
  action,
}: {
  problem: Problem
  action?: ReactNode
}): ReactElement {
  return (
    <Notice tone="danger" title={withShortPaths(problem.message)} action={action}>
      {problem.hint}
    </Notice>
  )
}

/** Shows nothing until a call answers, and its problem if it fails. */
export function Loaded<T>({
  result,
  children,
}: {
  result: Result<T> | undefined
  children: (value: T) => ReactNode
}): ReactNode {
  if (!result) return null
  if (result.ok) return children(result.value)
  const { code, message, hint } = result.problem
  // The bar at the foot of the window raises that alarm.
  if (code === 'disconnected') return <Notice title={message}>{hint}</Notice>
  return <ProblemNotice problem={result.problem} />
}

interface EmptyStateProps {
  readonly icon: LucideIcon
  readonly title: string
  readonly children?: ReactNode
  readonly action?: ReactNode
}

export function EmptyState({ icon: Icon, title, children, action }: EmptyStateProps): ReactElement {
  return (
    <div className="empty-state">
      <span className="empty-icon">
        <Icon />
      </span>
      <h2>{title}</h2>
      {children && <p className="muted">{children}</p>}
      {action && <div className="cluster">{action}</div>}
    </div>
  )
}

export function NoMatch({ what, onClear }: { what: string; onClear: () => void }): ReactElement {
  return (
    <EmptyState
      icon={SearchX}
      title={`No ${what} matches`}
      action={<Button onPress={onClear}>Show all</Button>}
    />
  )
}

export function ProgressView({
  progress: { message, fraction },
}: {
  progress: Progress
}): ReactElement {
  return (
    <ProgressBar
      className="progress"
      aria-label={message}
      value={fraction}
      maxValue={1}
      isIndeterminate={fraction === undefined}
    >
      <span className="truncate muted">{message}…</span>
      <span className="progress-track">
        <span style={fraction === undefined ? undefined : { width: `${fraction * 100}%` }} />
      </span>
    </ProgressBar>
  )
}

/** Short sentences, such as the adaptations made to an item. */
export function Notes({ notes }: { notes: readonly string[] }): ReactElement | null {
  if (notes.length === 0) return null
  return (
    <ul className="notes selectable">
      {notes.map((note) => (
        <li key={note}>{note}</li>
      ))}
    </ul>
  )
}
