import { ChevronsUpDown, House, Server } from 'lucide-react'
import type { ReactElement } from 'react'
import { Button, MenuTrigger, Popover } from 'react-aria-components'
import type { Session } from '../../shared/ipc.ts'
import { connectionLabel } from '../remote/connection.ts'
import { startAdding } from '../remote/store.ts'
import { Menu } from '../ui/menus.tsx'
import { homeFolder, homeName, otherLocalHomes, otherRemotes } from './home-names.ts'
import { loadSession, openHome, pickHome, remoteHome, shortPath } from './store.ts'

export function HomeSwitcher({ session }: { session: Session }): ReactElement {
  const { home, remote } = session
  const others = [
    ...otherLocalHomes(session).map(({ path, name }) => ({ path, name: localName(path, name) })),
    ...otherRemotes(session),
  ]
  const connection = remote && connectionLabel(remote.connection)
  const isAway = remote && remote.connection.state !== 'connected'
  return (
    <MenuTrigger onOpenChange={(isOpen) => isOpen && void loadSession()}>
      <Button
        className="current-home"
        aria-description={connection ? `${connection}. Switch the home` : 'Switch the profile'}
      >
        {connection ? <Server className={isAway ? 'is-away' : 'is-connected'} /> : <House />}
        <span className="spacer" title={home ?? undefined}>
          <strong className="truncate">{homeName(session)}</strong>
          <bdi>{isAway ? connection : homeFolder(session)}</bdi>
        </span>
        <ChevronsUpDown />
      </Button>
      <Popover placement="top start" offset={4}>
        <Menu
          items={[
            ...others.map(
              ({ path, name }) => [`Switch to ${name}`, () => void openHome(path)] as const,
            ),
            ...(others.length > 0 ? [null] : []),
            [
              remote ? 'Choose a folder on this computer…' : 'Choose a folder…',
              () => void pickHome(),
            ],
            ['Add a home on a server…', startAdding],
          ]}
        />
      </Popover>
    </MenuTrigger>
  )
}

function localName(path: string, profile: string): string {
  if (remoteHome()) return profile === 'default' ? 'this computer' : `${profile} on this computer`
  return profile === 'default' ? shortPath(path) : profile
}
