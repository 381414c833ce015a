import type { HomeCandidate } from '../../shared/homes.ts'
import type { Session } from '../../shared/ipc.ts'
import type { RemoteHome } from '../../shared/remote.ts'
import { shortPath } from './store.ts'

export function homeName({ home, homes, remote, sampleSource }: Session): string {
  if (remote) return remote.machine
  if (sampleSource) return 'Demo home'
  const profile = homes.find(({ path }) => path === home)?.profile ?? 'default'
  return profile === 'default' ? 'Hermes home' : `Profile ${profile}`
}

export function homeFolder(session: Session | undefined): string {
  return session?.remote ? remoteFolder(session.remote) : shortPath(session?.home ?? '')
}

function remoteFolder({ path }: RemoteHome): string {
  return path ? shortPath(path) : 'Hermes home'
}

export function windowTitle(session: Session | undefined): string {
  const remote = session?.remote
  return remote ? `${remoteFolder(remote)} on ${remote.machine} – Satchel` : 'Satchel'
}

/**
 * The homes on servers that are not open, the open one's profiles first. Where another server has
 * several, `name` has the folder.
 */
export function otherRemotes(session: Session | undefined): { path: string; name: string }[] {
  const remotes = session?.remoteHomes ?? []
  const profiles = (session?.remote?.profiles ?? []).map(({ address, profile }) => ({
    path: address,
    name: `${session?.remote?.machine} (${profile})`,
  }))
  const remembered = remotes
    .filter(({ address }) => address !== session?.home)
    .filter(({ address }) => !profiles.some(({ path }) => path === address))
    .map(({ address, machine, path }) => {
      const isShared = remotes.filter((other) => other.machine === machine).length > 1
      return { path: address, name: isShared && path ? `${machine} (${path})` : machine }
    })
  return [...profiles, ...remembered]
}

/** The other homes that the open one's engine can reach: those on its own machine. */
export function otherHomes(session: Session | undefined): { path: string; name: string }[] {
  return (
    session?.remote?.profiles.map(({ path, profile }) => ({ path, name: profile })) ??
    otherLocalHomes(session)
  )
}

/** The homes on this computer that are not open. Where two roots have a profile of one name, `name` has its folder. */
export function otherLocalHomes(
  session: Session | undefined,
): (HomeCandidate & { readonly name: string })[] {
  const homes = session?.homes ?? []
  return homes
    .filter(({ path }) => path !== session?.home)
    .map((home) => {
      const isShared = homes.some((other) => other !== home && other.profile === home.profile)
      return {
        ...home,
        name: isShared ? `${home.profile} (${shortPath(home.path)})` : home.profile,
      }
    })
}
