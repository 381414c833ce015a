import { ChevronsUpDown, House } from 'lucide-react'
import type { ReactElement } from 'react'
import { Button, MenuTrigger, Popover } from 'react-aria-components'
import type { Session } from '../../shared/ipc.ts'
import { Menu } from '../ui/menus.tsx'
import { otherHomes } from './home-names.ts'
import { loadSession, openHome, pickHome, shortPath } from './store.ts'

export function HomeSwitcher({ session }: { session: Session }): ReactElement {
  const { home, homes, sampleSource } = session
  const profile = homes.find(({ path }) => path === home)?.profile ?? 'default'
  const others = otherHomes(session)
  return (
    <MenuTrigger onOpenChange={(isOpen) => isOpen && void loadSession()}>
      <Button className="current-home" aria-description="Switch the profile">
        <House />
        <span className="spacer" title={home ?? undefined}>
          <strong className="truncate">
            {sampleSource
              ? 'Demo home'
              : profile === 'default'
                ? 'Hermes home'
                : `Profile ${profile}`}
          </strong>
          <bdi>{shortPath(home ?? '')}</bdi>
        </span>
        <ChevronsUpDown />
      </Button>
      <Popover placement="top start" offset={4}>
        <Menu
          items={[
            ...others.map(
              ({ path, name }) =>
                [
                  `Switch to ${name === 'default' ? shortPath(path) : name}`,
                  () => void openHome(path),
                ] as const,
            ),
            ...(others.length > 0 ? [null] : []),
            ['Choose a folder…', () => void pickHome()],
          ]}
        />
      </Popover>
    </MenuTrigger>
  )
}
