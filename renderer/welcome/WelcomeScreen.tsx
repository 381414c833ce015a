import { FlaskConical, FolderOpen } from 'lucide-react'
import type { ReactElement } from 'react'
import icon from '../../resources/icon.svg'
import type { Session } from '../../shared/ipc.ts'
import { openDemo, pickHome } from '../app/store.ts'
import { AddHomeButton, RemoteHomeList } from '../remote/RemoteHomeList.tsx'
import { HomeList } from '../settings/HomeList.tsx'
import { Button } from '../ui/controls.tsx'
import './welcome.css'

export function WelcomeScreen({ session }: { session: Session }): ReactElement {
  const { homes } = session
  const hasHermes = homes.length > 0
  return (
    <main className="welcome">
      <div className="stack">
        <img src={icon} alt="" />
        <h1>Welcome to Satchel</h1>
        <p className="muted">
          {hasHermes
            ? 'Choose the Hermes home whose skills you want to manage. You can switch later in Settings.'
            : 'No Hermes home was found on this computer. Look around in a demo that works offline, choose the folder where Hermes keeps its files, or connect to the server where it runs.'}
        </p>
        {hasHermes && <HomeList homes={homes} />}
        <RemoteHomeList session={session} />
        <div className="cluster">
          <Button
            variant={hasHermes ? 'plain' : 'primary'}
            icon={FlaskConical}
            onPress={() => void openDemo()}
          >
            Try the demo
          </Button>
          <Button icon={FolderOpen} onPress={() => void pickHome()}>
            Choose a folder…
          </Button>
          <AddHomeButton />
        </div>
      </div>
    </main>
  )
}
