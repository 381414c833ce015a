import type { ReactElement } from 'react'
import { kindsIn, type BackupSummary } from '../../shared/backup.ts'
import { revealHidden } from '../../shared/scan.ts'
import { someOf } from '../../shared/words.ts'
import { Notes } from '../ui/feedback.tsx'
import './backup.css'

const MOST_SHOWN = 50

export function Contents({ summary }: { summary: BackupSummary }): ReactElement {
  const rows = kindsIn(summary)
  if (rows.length === 0) return <p className="muted">Nothing is set up in this home.</p>
  return (
    <ul className="card-list backup-contents" aria-label="Contents">
      {rows.map(({ tally, names }) => (
        <li key={tally} className="row-line">
          <strong>{tally}</strong>
          <span className="truncate muted spacer">{revealHidden(someOf(names))}</span>
        </li>
      ))}
    </ul>
  )
}

export function LeftOutList({
  secrets,
  leftOut,
}: Pick<BackupSummary, 'secrets' | 'leftOut'>): ReactElement {
  const lines = [
    ...secrets.map(({ variable, neededBy }) => `The value of ${variable}, for ${neededBy}.`),
    ...leftOut.map(({ what, why }) => `${what}: ${why}`),
  ]
  return (
    <section className="stack" aria-label="Left out">
      <h3>Left out</h3>
      <Notes
        notes={[
          ...abridged(lines),
          "Trusted sources, approvals, History, .env and the rest of Hermes' config.",
        ]}
      />
    </section>
  )
}

export function abridged(lines: readonly string[]): string[] {
  const shown = [...new Set(lines.slice(0, MOST_SHOWN))].map((line) => revealHidden(line))
  return lines.length > MOST_SHOWN ? [...shown, `And ${lines.length - MOST_SHOWN} more.`] : shown
}
