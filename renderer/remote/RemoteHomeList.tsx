import { Check, ChevronRight, Server } from 'lucide-react'
import type { ReactElement } from 'react'
import { Button as RowButton } from 'react-aria-components'
import type { Session } from '../../shared/ipc.ts'
import { forgetRemote, openHome } from '../app/store.ts'
import { Button } from '../ui/controls.tsx'
import { startAdding } from './store.ts'
import './remote.css'

export function RemoteHomeList({ session }: { session: Session }): ReactElement | null {
  if (session.remoteHomes.length === 0) return null
  return (
    <ul className="card-list remote-homes" aria-label="Homes on servers">
      {session.remoteHomes.map((remote) => {
        const { address, machine, path = 'Hermes home' } = remote
        const isCurrent = address === session.home
        return (
          <li key={address}>
            <RowButton
              className="card-row"
              aria-current={isCurrent || undefined}
              onPress={() => void openHome(address)}
            >
              <Server className="muted" />
              <span className="spacer card-text">
                <strong className="truncate">{machine}</strong>
                <span className="muted truncate">{path}</span>
              </span>
              {isCurrent ? <Check /> : <ChevronRight className="muted" />}
            </RowButton>
            <Button
              variant="quiet"
              aria-label={`Forget ${path} on ${machine}`}
              onPress={() => void forgetRemote(remote)}
            >
              Forget
            </Button>
          </li>
        )
      })}
    </ul>
  )
}

export function AddHomeButton(): ReactElement {
  return (
    <Button icon={Server} onPress={startAdding}>
      On a server…
    </Button>
  )
}
