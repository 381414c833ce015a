import { useRef, type ReactElement } from 'react'
import type { FileComparison } from '../../shared/changes.ts'
import { DiffView } from '../diff/DiffView.tsx'
import { useSteps } from '../diff/store.ts'
import { ConflictCard, SideButtons } from './ConflictCard.tsx'
import { decide, type Resolutions } from './store.ts'

const CONTEXT_LINES = 2

interface ConflictsProps {
  readonly skillKey: string
  readonly path: string
  readonly comparison: FileComparison
  readonly resolutions: Resolutions
}

export function Conflicts({
  skillKey,
  path,
  comparison,
  resolutions,
}: ConflictsProps): ReactElement | null {
  const { result, mine, theirs } = comparison
  const list = useRef<HTMLDivElement>(null)
  useSteps(
    result.type === 'merged' ? (direction) => focusNeighbour(list.current, direction) : undefined,
  )

  if (result.type === 'taken') return null
  if (result.type === 'either') {
    return (
      <>
        <div className="banner">
          <span className="spacer">{result.reason}</span>
          <SideButtons
            sides={['mine', 'theirs']}
            value={resolutions[result.id]}
            onChange={(resolution) => decide(skillKey, [result.id], resolution)}
          />
        </div>
        <DiffView path={path} before={mine} after={theirs} labels={['Mine', 'Theirs']} />
      </>
    )
  }

  const { segments } = result
  const linesAt = (index: number): readonly string[] => {
    const segment = segments[index]
    return segment && 'lines' in segment ? segment.lines : []
  }
  const cards: ReactElement[] = []
  let line = 1
  for (const [index, segment] of segments.entries()) {
    if ('id' in segment) {
      cards.push(
        <ConflictCard
          // Not its id, or another update would take the field from under the user's fingers.
          key={cards.length}
          skillKey={skillKey}
          path={path}
          conflict={segment}
          line={line}
          above={linesAt(index - 1).slice(-CONTEXT_LINES)}
          below={linesAt(index + 1).slice(0, CONTEXT_LINES)}
          resolution={resolutions[segment.id]}
          onDecide={(resolution) => decide(skillKey, [segment.id], resolution)}
        />,
      )
    }
    line += ('id' in segment ? segment.mine : segment.lines).length
  }
  return (
    <div className="conflicts" ref={list}>
      {cards}
    </div>
  )
}

/** Moves to the first button of the next or previous card, so that it can be decided by keyboard. */
function focusNeighbour(list: HTMLElement | null, direction: 1 | -1): void {
  const cards = [...(list?.children ?? [])]
  const current = cards.findIndex((card) => card.contains(document.activeElement))
  const next = cards.at(current < 0 ? Math.min(0, direction) : (current + direction) % cards.length)
  next?.querySelector('button')?.focus({ preventScroll: true })
  next?.scrollIntoView({ block: 'start' })
}
