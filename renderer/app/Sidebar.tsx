import {
  Blocks,
  Bot,
  Compass,
  FileDiff,
  FlaskConical,
  History,
  Gauge,
  HeartPulse,
  LibraryBig,
  Plug,
  Settings,
  ShieldCheck,
  type LucideIcon,
} from 'lucide-react'
import type { ReactElement } from 'react'
import { Button } from 'react-aria-components'
import icon from '../../resources/icon.svg'
import { SCREENS, type Screen } from '../../shared/commands.ts'
import type { Session } from '../../shared/ipc.ts'
import type { Result } from '../../shared/problem.ts'
import { hasUpdate, usePlugins } from '../plugins/store.ts'
import { SetSwitcher } from '../sets/SetSwitcher.tsx'
import { HomeSwitcher } from './HomeSwitcher.tsx'
import { showScreen, useApp } from './store.ts'
import { useQuery } from './use-query.ts'

function valueOf<T>(result: Result<T> | undefined): T | undefined {
  return result?.ok ? result.value : undefined
}

export function Sidebar({ session }: { session: Session }): ReactElement {
  const skills = valueOf(useQuery('library.list', undefined))?.length
  const plugins = valueOf(useQuery('plugins.list', undefined))?.plugins
  const found = usePlugins((state) => state.updates)
  const updates = plugins?.filter((plugin) => hasUpdate(plugin, found)).length
  const changes = valueOf(useQuery('changes.list', undefined))
  const toMerge = changes?.filter((one) => one.state === 'conflict' || one.hasUpdate).length
  const held = valueOf(useQuery('review.list', undefined))
  const toReview = held?.filter(({ state }) => state === 'waiting').length
  const activity = valueOf(useQuery('activity.count', undefined))

  return (
    <nav className="sidebar" aria-label="Screens">
      <div className="brand">
        <img src={icon} alt="" />
        Satchel
      </div>
      <NavItem screen="library" icon={LibraryBig} total={skills} />
      <NavItem screen="plugins" icon={Blocks} total={plugins?.length} waiting={updates} />
      <NavItem screen="discover" icon={Compass} />
      <div className="nav-gap" />
      <NavItem screen="review" icon={ShieldCheck} waiting={toReview} />
      <NavItem screen="changes" icon={FileDiff} total={changes?.length} waiting={toMerge} />
      <NavItem screen="activity" icon={Bot} total={activity?.changes} waiting={activity?.writes} />
      <div className="nav-gap" />
      <NavItem screen="playground" icon={FlaskConical} />
      <NavItem screen="integrations" icon={Plug} />
      <NavItem screen="history" icon={History} />
      <NavItem screen="doctor" icon={HeartPulse} />
      <NavItem screen="budget" icon={Gauge} />
      <div className="spacer" />
      <NavItem screen="settings" icon={Settings} />
      <SetSwitcher />
      <HomeSwitcher session={session} />
    </nav>
  )
}

interface NavItemProps {
  readonly screen: Screen
  readonly icon: LucideIcon
  readonly total?: number
  /** How many things need the user. It takes the place of the total. */
  readonly waiting?: number
}

function NavItem({ screen, icon: Icon, total, waiting }: NavItemProps): ReactElement {
  const isCurrent = useApp((state) => state.screen === screen)
  return (
    <Button
      className="nav-item"
      aria-current={isCurrent ? 'page' : undefined}
      onPress={() => showScreen(screen)}
    >
      <Icon />
      {SCREENS[screen].label}
      {waiting ? (
        <span className="nav-waiting">{waiting}</span>
      ) : (
        <span className="nav-total">{total ? total.toLocaleString('en') : ''}</span>
      )}
    </Button>
  )
}
