import { Check, ChevronRight } from 'lucide-react'
import type { ReactElement } from 'react'
import { Button as RowButton, Disclosure, DisclosurePanel, Heading } from 'react-aria-components'
import type { Belonging, Staying } from '../../shared/move-in.ts'
import { revealHidden } from '../../shared/scan.ts'
import { someOf } from '../../shared/words.ts'
import { Badge, Button, Checkbox } from '../ui/controls.tsx'
import { setTicked, useMoveIn } from './store.ts'

export function BelongingList({
  title,
  belongings,
}: {
  title: string
  belongings: readonly Belonging[]
}): ReactElement | null {
  const ticked = useMoveIn((state) => state.ticked)
  if (belongings.length === 0) return null
  const ids = belongings.filter(({ state }) => state !== 'here').map(({ id }) => id)
  const hasTicks = ids.some((id) => ticked.includes(id))
  return (
    <section className="stack" aria-label={title}>
      <div className="row-line">
        <h3 className="spacer">{title}</h3>
        {ids.length > 3 && (
          <Button variant="quiet" onPress={() => setTicked(ids, !hasTicks)}>
            {hasTicks ? 'Untick all' : 'Tick all'}
          </Button>
        )}
      </div>
      <ul className="card-list">
        {belongings.map((one) => (
          <li key={one.id} className="belonging">
            {one.state === 'here' ? (
              <div>
                <Check className="muted" />
                <Words belonging={{ ...one, note: undefined }} />
                <Badge tone="good">Already here</Badge>
              </div>
            ) : (
              <Checkbox
                isSelected={ticked.includes(one.id)}
                onChange={(isTicked) => setTicked([one.id], isTicked)}
              >
                <Words belonging={one} />
              </Checkbox>
            )}
          </li>
        ))}
      </ul>
    </section>
  )
}

/** A server's command is never cut short, since it is what would run. */
function Words({
  belonging: { kind, name, detail, note },
}: {
  belonging: Belonging
}): ReactElement {
  return (
    <span className="card-text spacer">
      <span className="row-line">
        <strong className="truncate spacer">{revealHidden(name)}</strong>
        {kind !== 'server' && <span className="truncate muted">{revealHidden(detail)}</span>}
      </span>
      {kind === 'server' && <code className="muted">{revealHidden(detail)}</code>}
      {note && <span className="muted">{revealHidden(note)}</span>}
    </span>
  )
}

export function StayingList({
  staying,
  isOpen,
}: {
  staying: readonly Staying[]
  isOpen: boolean
}): ReactElement | null {
  if (staying.length === 0) return null
  return (
    <Disclosure className="staying" defaultExpanded={isOpen}>
      <Heading>
        <RowButton slot="trigger" className="row-line">
          <ChevronRight className="muted" />
          Cannot come
          <span className="truncate muted spacer">
            {someOf(
              staying.map(({ what }) => what),
              2,
            )}
          </span>
        </RowButton>
      </Heading>
      <DisclosurePanel>
        <ul className="card-list selectable">
          {staying.map(({ what, why }) => (
            <li key={what + why} className="card-text">
              <strong>{what}</strong>
              <span className="muted">{why}</span>
            </li>
          ))}
        </ul>
      </DisclosurePanel>
    </Disclosure>
  )
}
