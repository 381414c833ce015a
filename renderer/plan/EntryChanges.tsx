import { useState, type ReactElement } from 'react'
import { arrivalCost } from '../../shared/modes.ts'
import type { EntryPlan, ItemAction, ItemPlan, Plan, Question } from '../../shared/plan.ts'
import { count, shortCommit, someOf } from '../../shared/words.ts'
import { CompatibilityBadge, CompatibilityView } from '../compatibility/CompatibilityView.tsx'
import { VerdictBadge } from '../review/ScanSummary.tsx'
import { Badge, Button, Checkbox, type Tone } from '../ui/controls.tsx'
import { Notes, Notice, ProblemNotice } from '../ui/feedback.tsx'
import { KindIcon } from '../ui/KindIcon.tsx'
import { ExtensionRows } from './ExtensionRows.tsx'
import { TakenNameNotice } from './TakenNameNotice.tsx'
import './plan.css'

/** In the order of how much each needs the user's eye. */
const ACTIONS: readonly { action: ItemAction; label: string; tally: string; tone: Tone }[] = [
  { action: 'fail', label: 'Failed', tally: 'failed', tone: 'danger' },
  { action: 'replace', label: 'In the way', tally: 'in the way', tone: 'caution' },
  { action: 'hold', label: 'To review', tally: 'to review', tone: 'accent' },
  { action: 'refuse', label: 'Turned down', tally: 'turned down', tone: 'neutral' },
  { action: 'conflict', label: 'Conflict', tally: 'in conflict', tone: 'caution' },
  { action: 'merge', label: 'Merge', tally: 'to merge', tone: 'accent' },
  { action: 'skip', label: 'Keep yours', tally: 'kept as yours', tone: 'neutral' },
  { action: 'archived', label: 'Archived', tally: 'archived', tone: 'neutral' },
  { action: 'update', label: 'Update', tally: 'to update', tone: 'accent' },
  { action: 'add', label: 'Add', tally: 'to add', tone: 'good' },
  { action: 'remove', label: 'Remove', tally: 'to remove', tone: 'danger' },
  { action: 'adopt', label: 'Take over', tally: 'to take over', tone: 'neutral' },
]

const MORE_AT_ONCE = 250

export function tally({ entries, settings, backup }: Plan): string {
  const items = [
    ...entries.flatMap((entry) => [...entry.items, ...entry.extensions]),
    ...entries.flatMap(({ problems }) => problems.map(() => ({ action: 'fail' }))),
    ...(settings?.servers ?? []).map(() => ({ action: 'add' })),
    ...(backup?.brought ?? []).map(({ action }) => ({
      action: action === 'skip' ? 'fail' : action === 'keep' ? 'skip' : action,
    })),
  ]
  return ACTIONS.flatMap(({ action, tally: words }) => {
    const amount = items.filter((item) => item.action === action).length
    return amount > 0 ? [`${amount} ${words}`] : []
  }).join(', ')
}

interface EntryChangesProps {
  readonly entry: EntryPlan
  /** With few other entries around, there is room to list more items at once. */
  readonly isAlone: boolean
  readonly accepted: readonly string[]
  readonly onAnswer: (accepted: readonly string[]) => void
  readonly onKeepName: (key: string, isKept: boolean) => void
}

export function EntryChanges({
  entry,
  isAlone,
  accepted,
  onAnswer,
  onKeepName,
}: EntryChangesProps): ReactElement {
  const [limit, setLimit] = useState(isAlone ? 25 : 5)
  const { commit, previousCommit } = entry
  const commits = [...new Set([previousCommit, commit])].flatMap((id) =>
    id ? [shortCommit(id)] : [],
  )
  const rows = ACTIONS.flatMap((style) =>
    entry.items
      .filter(({ action }) => action === style.action)
      .toSorted((a, b) => Number(b.notes.length > 0) - Number(a.notes.length > 0))
      .map((item) => ({ item, ...style })),
  )

  return (
    <section className="stack" aria-label={entry.name}>
      <div className="row-line">
        <h3 className="truncate">{entry.name}</h3>
        <span className="spacer" />
        <code className="muted">{commits.join(' → ')}</code>
      </div>
      {entry.problems.map((problem) => (
        <ProblemNotice key={problem.message} problem={problem} />
      ))}
      {entry.questions.map((question) => (
        <QuestionNotice
          key={question.id}
          question={question}
          accepted={accepted}
          onAnswer={onAnswer}
        />
      ))}
      {entry.takenNames?.map((taken) => (
        <TakenNameNotice
          key={taken.key}
          taken={taken}
          onKeep={(isKept) => onKeepName(taken.key, isKept)}
        />
      ))}
      <CompatibilityView compatibility={entry.compatibility} />
      <Notes
        notes={[
          ...(entry.addedTokens ? [arrivalCost(entry.addedTokens, entry.mode)] : []),
          ...entry.notes,
          ...entry.leftOut
            .filter(({ isOffered }) => !isOffered)
            .map(({ what, why }) => `Not imported: ${what}. ${why}`),
        ]}
      />
      {rows.length + entry.extensions.length > 0 && (
        <ul className="card-list">
          <ExtensionRows extensions={entry.extensions} />
          {rows.slice(0, limit).map(({ item, label, tone }) => (
            <li key={`${item.action} ${item.key}`} className="plan-item">
              <div className="row-line">
                <KindIcon kind={item.kind} />
                <span className="truncate spacer">{item.name}</span>
                <CompatibilityBadge compatibility={item.compatibility} isQuiet />
                {item.verdict && item.verdict !== 'clear' && (
                  <VerdictBadge verdict={item.verdict} />
                )}
                <Badge tone={tone}>{label}</Badge>
              </div>
              <Notes notes={detailsOf(item)} />
            </li>
          ))}
          {rows.length > limit && (
            <li>
              <Button variant="quiet" onPress={() => setLimit(limit + MORE_AT_ONCE)}>
                Show {count(Math.min(rows.length - limit, MORE_AT_ONCE), 'more item')}
              </Button>
            </li>
          )}
        </ul>
      )}
    </section>
  )
}

function QuestionNotice({
  question: { id, message, alternative },
  accepted,
  onAnswer,
}: { question: Question } & Pick<EntryChangesProps, 'accepted' | 'onAnswer'>): ReactElement {
  const answers = alternative
    ? [
        { answer: alternative, label: 'Keep it as my edited copy' },
        { answer: id, label: 'Replace it' },
      ]
    : [{ answer: id, label: 'Go ahead' }]
  const others = accepted.filter((answer) => answer !== id && answer !== alternative)
  return (
    <Notice tone="caution" title={message}>
      <div className="cluster">
        {answers.map(({ answer, label }) => (
          <Checkbox
            key={answer}
            isSelected={accepted.includes(answer)}
            onChange={(isYes) => onAnswer(isYes ? [...others, answer] : others)}
          >
            {label}
          </Checkbox>
        ))}
      </div>
    </Notice>
  )
}

function detailsOf({ action, notes, files, problem }: ItemPlan): string[] {
  if (problem) return [problem.message, problem.hint]
  const listsFiles =
    action !== 'remove' && files.some(({ change }) => change !== 'added' || action === 'update')
  return [
    ...(listsFiles
      ? [
          `Files: ${someOf(
            files.map(({ path, change }) => `${path} (${change})`),
            4,
          )}`,
        ]
      : []),
    ...notes,
  ]
}
