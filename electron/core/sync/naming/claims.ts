// Every name that a newcomer may not take: those on disk, and those that are spoken for.
import { nameOf, stemOf } from '../../base/paths.ts'
import { hermesFacts } from '../../hermes/facts.ts'
import type { Home } from '../../hermes/home.ts'
import type { Namespace } from '../../hermes/namespace.ts'
import { SKILL_FILE, SUPPORT_FOLDERS } from '../../hermes/rules.ts'
import { Seeding } from '../../hermes/seeding.ts'
import { HermesView } from '../../hermes/view.ts'
import { heldItems } from '../../store/marks.ts'
import { isOutsideHome } from '../../store/place.ts'
import type { Offer, State } from '../../store/records.ts'
import type { Destinations } from '../shifts/relocation.ts'

/** The owner of the bundled skills' names, which are taken even before Hermes has copied them in. */
export const HERMES = '(Hermes)'

/** The owner of the names that an entry's items will have once they are allowed. */
export function waitingIn(entry: string): string {
  return `(waiting: ${entry})`
}

/** They are added to the view's own namespace. */
export function readClaims(
  home: Home,
  state: State,
  destinations?: Destinations,
  { namespace } = new HermesView(home),
): Namespace {
  const seeding = new Seeding(home)
  for (const name of hermesFacts(home)
    .bundledSkills.union(seeding.recorded)
    .union(seeding.coming()))
    namespace.addName(name, HERMES)
  for (const record of state.items.values().filter(({ key }) => !isOutsideHome(key))) {
    const later = [record.pending, destinations?.get(record.key)].flatMap((one) => one ?? [])
    for (const { key, name } of [record, ...later]) {
      namespace.addName(name, record.key)
      namespace.addFolder(key, record.key)
    }
  }
  for (const { state: stage, offer } of heldItems(state))
    if (stage === 'waiting' && !isOutsideHome(offer.key) && state.entries.has(offer.entry))
      addWaiting(namespace, offer)
  return namespace
}

/** It claims only what is free, so that it takes nothing from a skill that is there. */
function addWaiting(namespace: Namespace, { entry, name, key, base }: Offer): void {
  const [owner, nobody] = [waitingIn(entry), (): boolean => false]
  const [isNameFree, isFolderFree] = [
    namespace.isNameFree(name, nobody),
    namespace.isFolderFree(key, nobody),
  ]
  if (isNameFree) namespace.addName(name, owner)
  if (isFolderFree) namespace.addFolder(key, owner)
  for (const { path: file } of base) {
    const isLoose = file.endsWith('.md') && !SUPPORT_FOLDERS.has(file.split('/')[0] ?? '')
    if (isLoose && nameOf(file) !== SKILL_FILE && namespace.isStemFree(stemOf(file), nobody))
      namespace.addStem(stemOf(file), owner)
  }
}
