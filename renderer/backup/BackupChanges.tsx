import {
  Layers,
  ListChecks,
  Lock,
  Pencil,
  Puzzle,
  ScrollText,
  Server,
  SquareSlash,
  ToggleLeft,
} from 'lucide-react'
import { useState, type ReactElement } from 'react'
import { BACKUP_KINDS, BROUGHT_WORDS, type BackupPlan, type Brought } from '../../shared/backup.ts'
import { revealHidden } from '../../shared/scan.ts'
import { someOf } from '../../shared/words.ts'
import { VerdictBadge } from '../review/ScanSummary.tsx'
import { Badge, Button, type Tone } from '../ui/controls.tsx'
import { Notes, Notice } from '../ui/feedback.tsx'
import { abridged } from './lists.tsx'

const ICONS = {
  plugin: Puzzle,
  skill: ScrollText,
  edit: Pencil,
  mode: ToggleLeft,
  set: Layers,
  check: ListChecks,
  bundle: SquareSlash,
  server: Server,
  lock: Lock,
}
/** In the order of how much each needs the user's eye. */
const TONES: readonly (readonly [Brought['action'], Tone])[] = [
  ['skip', 'danger'],
  ['keep', 'caution'],
  ['conflict', 'caution'],
  ['hold', 'accent'],
  ['refuse', 'neutral'],
  ['merge', 'accent'],
  ['add', 'good'],
]
const AT_ONCE = 100

export function SecretsToFillIn({ secrets }: Pick<BackupPlan, 'secrets'>): ReactElement | null {
  if (secrets.length === 0) return null
  return (
    <Notice tone="caution" title="To fill in afterwards, in Hermes' .env">
      <Notes
        notes={abridged(secrets.map(({ variable, neededBy }) => `${variable}, for ${neededBy}`))}
      />
    </Notice>
  )
}

/** The part of a plan that a backup brings beside its plugins. */
export function BackupChanges({
  backup: { brought, leftOut },
}: {
  backup: BackupPlan
}): ReactElement {
  const [limit, setLimit] = useState(AT_ONCE)
  const rows = TONES.flatMap(([action, tone]) =>
    brought.filter((one) => one.action === action).map((one) => ({ ...one, tone })),
  )
  const same = brought.filter(({ action }) => action === 'same').map(({ name }) => name)
  const notes = [
    ...(same.length > 0 ? [`Already here: ${someOf(same)}.`] : []),
    ...leftOut.map(({ what, why }) => `Not in the backup: ${what}. ${why}`),
  ]
  return (
    <section className="stack" aria-label="Skills, edits and settings">
      {rows.length > 0 && (
        <>
          <h3>Skills, edits and settings</h3>
          <ul className="card-list">
            {rows
              .slice(0, limit)
              .map(({ kind, name, action, tone, held, notes: own }, position) => {
                const Icon = ICONS[kind]
                return (
                  // oxlint-disable-next-line react/no-array-index-key -- two may have one name, and none moves
                  <li key={position} className="plan-item">
                    <div className="row-line">
                      <Icon className="muted" />
                      <span className="truncate">{revealHidden(name)}</span>
                      <span className="muted truncate spacer">{BACKUP_KINDS[kind]}</span>
                      {held && held.verdict !== 'clear' && <VerdictBadge verdict={held.verdict} />}
                      <Badge tone={tone}>{BROUGHT_WORDS[action]}</Badge>
                    </div>
                    <Notes notes={abridged(own)} />
                  </li>
                )
              })}
          </ul>
        </>
      )}
      {rows.length > limit && (
        <Button variant="quiet" onPress={() => setLimit(limit + AT_ONCE)}>
          Show more
        </Button>
      )}
      <Notes notes={abridged(notes)} />
    </section>
  )
}
