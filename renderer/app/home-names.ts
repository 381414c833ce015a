import type { HomeCandidate } from '../../shared/homes.ts'
import type { Session } from '../../shared/ipc.ts'
import { shortPath } from './store.ts'

/** The homes that are not open. Where two roots have a profile of one name, `name` has its folder. */
export function otherHomes(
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
