import {
  Blocks,
  Compass,
  FileDiff,
  FlaskConical,
  History,
  House,
  LibraryBig,
  Plug,
  Settings,
  ShieldCheck,
  type LucideIcon,
} from 'lucide-react'
import type { ReactElement } from 'react'
import { Button } from 'react-aria-components'
import icon from '../../resources/icon.svg'
import type { Screen, Session } from '../../shared/ipc.ts'
import { useChanges } from '../changes/store.ts'
import { useLibrary } from '../library/store.ts'
import { usePlugins } from '../plugins/store.ts'
import { useReview } from '../review/store.ts'
import { shortPath, showScreen, useApp } from './store.ts'

export function Sidebar({ session }: { session: Session }): ReactElement {
  const skills = useLibrary(({ list }) => (list?.ok ? list.value.length : undefined))
  const plugins = usePlugins(({ list }) => (list?.ok ? list.value.plugins.length : undefined))
  const updates = usePlugins((state) => state.updates.size)
  const changes = useChanges(({ list }) => (list?.ok ? list.value : undefined))
  const conflicts = changes?.filter(({ state }) => state === 'conflict').length
  const toReview = useReview(({ list }) =>
    list?.ok ? list.value.filter(({ state }) => state === 'waiting').length : 0,
  )
  const profile = session.homes.find(({ path }) => path === session.home)?.profile

  return (
    <nav className="sidebar" aria-label="Screens">
      <div className="brand">
        <img src={icon} alt="" />
        Satchel
      </div>
      <NavItem screen="library" label="Library" icon={LibraryBig} total={skills} />
      <NavItem screen="plugins" label="Plugins" icon={Blocks} total={plugins} waiting={updates} />
      <NavItem screen="discover" label="Discover" icon={Compass} />
      <NavItem screen="review" label="Review" icon={ShieldCheck} waiting={toReview} />
      <NavItem
        screen="changes"
        label="Changes"
        icon={FileDiff}
        total={changes?.length}
        waiting={conflicts}
      />
      <NavItem screen="playground" label="Playground" icon={FlaskConical} />
      <NavItem screen="integrations" label="Integrations" icon={Plug} />
      <NavItem screen="history" label="History" icon={History} />
      <div className="spacer" />
      <NavItem screen="settings" label="Settings" icon={Settings} />
      <Button className="current-home" onPress={() => showScreen('settings')}>
        <House />
        <span title={session.home ?? undefined}>
          <strong>
            {session.sampleSource
              ? 'Demo home'
              : profile && profile !== 'default'
                ? `Profile ${profile}`
                : 'Hermes home'}
          </strong>
          <bdi>{shortPath(session.home ?? '')}</bdi>
        </span>
      </Button>
    </nav>
  )
}

interface NavItemProps {
  readonly screen: Screen
  readonly label: string
  readonly icon: LucideIcon
  readonly total?: number
  /** How many things need the user. It takes the place of the total. */
  readonly waiting?: number
}

function NavItem({ screen, label, icon: Icon, total, waiting }: NavItemProps): ReactElement {
  const isCurrent = useApp((state) => state.screen === screen)
  return (
    <Button
      className="nav-item"
      aria-current={isCurrent ? 'page' : undefined}
      onPress={() => showScreen(screen)}
    >
      <Icon />
      {label}
      {waiting ? (
        <span className="nav-waiting">{waiting}</span>
      ) : (
        <span className="nav-total">{total || ''}</span>
      )}
    </Button>
  )
}
