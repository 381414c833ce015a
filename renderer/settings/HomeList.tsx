import { Check, ChevronRight, House } from 'lucide-react'
import type { ReactElement } from 'react'
import { Button } from 'react-aria-components'
import type { HomeCandidate } from '../../shared/homes.ts'
import { openHome, shortPath, useRemote } from '../app/store.ts'
import { Badge } from '../ui/controls.tsx'

export function HomeList({
  homes,
  current,
}: {
  homes: readonly HomeCandidate[]
  current?: string | null
}): ReactElement {
  const isAway = useRemote() !== undefined
  return (
    <div className="card-list">
      {homes.map(({ path, profile, active }) => (
        <Button
          key={path}
          className="card-row"
          aria-current={path === current || undefined}
          onPress={() => void openHome(path)}
        >
          <House className="muted" />
          <span className="spacer truncate">
            <span className="row-line">
              <strong>{profile === 'default' ? 'Default profile' : profile}</strong>
              {active && <Badge tone="accent">Active in Hermes</Badge>}
            </span>
            <span className="muted">{isAway ? `${path}, on this computer` : shortPath(path)}</span>
          </span>
          {path === current ? <Check /> : <ChevronRight className="muted" />}
        </Button>
      ))}
    </div>
  )
}
