import { CircleCheck, GitMerge } from 'lucide-react'
import { useEffect, useRef, useState, type ReactElement, type RefObject } from 'react'
import { TextArea, TextField, ToggleButton } from 'react-aria-components'
import { resolvedLines, type Conflict, type Resolution } from '../../shared/changes.ts'
import { DiffLabels, DiffText } from '../diff/DiffView.tsx'
import { useDiffLayout } from '../diff/store.ts'
import { keepTyped, typedAt, useTypedTexts } from './typed-texts.ts'

type Side = 'mine' | 'theirs' | 'both' | 'edit'

const SIDE_LABELS: Record<Side, string> = {
  mine: 'Keep mine',
  theirs: 'Take theirs',
  both: 'Keep both',
  edit: 'Edit',
}

interface SideButtonsProps {
  readonly sides: readonly Side[]
  readonly value?: Resolution
  /** What an edit by hand starts from. */
  readonly draft?: string
  readonly onChange: (resolution?: Resolution) => void
}

/** Pressing the chosen one again takes the decision back. */
export function SideButtons({
  sides,
  value,
  draft = '',
  onChange,
}: SideButtonsProps): ReactElement {
  const chosen = typeof value === 'object' ? 'edit' : value
  return (
    <div className="cluster side-buttons">
      {sides.map((side) => (
        <ToggleButton
          key={side}
          className={`button ${side === chosen ? 'primary' : 'plain'}`}
          isSelected={side === chosen}
          onChange={(isOn) =>
            onChange(isOn ? (side === 'edit' ? { text: draft } : side) : undefined)
          }
        >
          {SIDE_LABELS[side]}
        </ToggleButton>
      ))}
    </div>
  )
}

interface ConflictCardProps {
  readonly skillKey: string
  readonly path: string
  readonly conflict: Conflict
  readonly line: number
  readonly above: readonly string[]
  readonly below: readonly string[]
  readonly resolution?: Resolution
  readonly onDecide: (resolution?: Resolution) => void
}

export function ConflictCard({
  skillKey,
  path,
  conflict,
  line,
  above,
  below,
  resolution,
  onDecide,
}: ConflictCardProps): ReactElement {
  const layout = useDiffLayout()
  const card = useRef<HTMLElement>(null)
  const isNear = useIsNear(card)
  const place = { skillKey, path, conflict, above }
  const typed = useTypedTexts(({ texts }) => typedAt(texts, place)?.text)
  const [isTyping, setTyping] = useState(false)
  const inField = typeof resolution === 'object' ? resolution.text : isTyping ? typed : undefined
  const excerpt = (lines: readonly string[]): string => [...above, ...lines, ...below].join('\n')
  const start = resolvedLines(conflict, resolution ?? (conflict.canKeepBoth ? 'both' : 'mine'))

  return (
    <section
      className={resolution ? 'conflict decided' : 'conflict'}
      aria-label={`Conflict at line ${line}`}
      ref={card}
    >
      <header>
        {resolution ? <CircleCheck /> : <GitMerge />}
        <strong className="truncate spacer">Line {line}</strong>
        <SideButtons
          sides={
            conflict.canKeepBoth ? ['mine', 'theirs', 'both', 'edit'] : ['mine', 'theirs', 'edit']
          }
          value={resolution}
          draft={typed ?? start.join('\n')}
          onChange={(chosen) => {
            // Text from an earlier form of this conflict now belongs to this one.
            if (typeof chosen === 'object' && typed !== undefined) keepTyped(place, typed)
            onDecide(chosen)
          }}
        />
      </header>
      <DiffLabels labels={['Mine', 'Theirs']} isSplit={layout === 'split'} />
      {isNear ? (
        <DiffText
          path={path}
          before={excerpt(conflict.mine)}
          after={excerpt(conflict.theirs)}
          layout={layout}
          firstLine={line - above.length}
        />
      ) : (
        <div className="conflict-placeholder" />
      )}
      {inField !== undefined && (
        <TextField
          aria-label="Your text for these lines"
          value={inField}
          onFocusChange={setTyping}
          onChange={(text) => {
            keepTyped(place, text)
            onDecide({ text })
          }}
          autoFocus={typed === undefined}
        >
          <TextArea />
        </TextField>
      )}
      {typed !== undefined && inField === undefined && (
        <p className="muted kept-text-hint">Your text is under Edit.</p>
      )}
    </section>
  )
}

/** A rewritten file can have hundreds of cards, and each editor takes a moment to draw. */
function useIsNear(element: RefObject<HTMLElement | null>): boolean {
  const [isNear, setNear] = useState(false)
  useEffect(() => {
    const observer = new IntersectionObserver(
      (entries) => setNear((was) => was || entries.some(({ isIntersecting }) => isIntersecting)),
      {
        root: element.current?.parentElement,
        rootMargin: '600px',
      },
    )
    if (element.current) observer.observe(element.current)
    return () => observer.disconnect()
  }, [element])
  return isNear
}
