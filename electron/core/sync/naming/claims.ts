import path from 'node:path'
import { nameOf, stemOf } from '../../base/paths.ts'
import type { Home } from '../../hermes/home.ts'
import { BUNDLED_SKILLS, recordedBundledSkills } from '../../hermes/reserved.ts'
import { SKILL_FILE, slashCommand, SUPPORT_FOLDERS } from '../../hermes/rules.ts'
import { readSkillSettings } from '../../hermes/settings.ts'
import { findSkillFolders } from '../../hermes/skill-folders.ts'
import { readListing } from '../../hermes/skill-listing.ts'
import { heldItems } from '../../store/marks.ts'
import type { Offer, State } from '../../store/records.ts'
import { isForeign } from '../../store/targets.ts'

/** Tells the owners whose claims do not count: the asker itself, and skills about to go. */
export type Exempt = (owner: string) => boolean

const HERMES = '(Hermes)'

/** The owner of the names that an entry's items will have once they are allowed. */
export function waitingIn(entry: string): string {
  return `(waiting: ${entry})`
}

/**
 * Who answers to which name in a home. Hermes refuses to load a name that matches two things,
 * and matches names, folders and loose Markdown files alike. Case is ignored, as Windows does.
 */
export class Claims {
  readonly #lookups = new Owners()
  readonly #commands = new Owners()
  readonly #stems = new Owners()

  /** An owner is a skill's key, or for an external skill its whole path. */
  static of(home: Home, state: State): Claims {
    const claims = new Claims()
    for (const name of [...BUNDLED_SKILLS, ...recordedBundledSkills(home)])
      claims.addName(name, HERMES)
    for (const record of state.items.values().filter(({ key }) => !isForeign(key))) {
      for (const { key, name } of record.pending ? [record, record.pending] : [record]) {
        claims.addName(name, record.key)
        claims.addFolder(key, record.key)
      }
    }
    for (const root of [home.skills, ...readSkillSettings(home).externalFolders]) {
      const ownerOf = (key: string): string => (root === home.skills ? key : path.join(root, key))
      const { skills, stems } = findSkillFolders(root)
      for (const { key, owner } of skills) {
        claims.addName(readListing(path.join(root, key)).name, ownerOf(owner))
        claims.addFolder(key, ownerOf(owner))
      }
      for (const { stem, owner } of stems) claims.addStem(stem, ownerOf(owner))
    }
    for (const { state: stage, offer } of heldItems(state))
      if (stage === 'waiting' && !isForeign(offer.key) && state.entries.has(offer.entry))
        claims.#addWaiting(offer)
    return claims
  }

  /** It claims only what is free, so that it takes nothing from a skill that is there. */
  #addWaiting({ entry, name, key, base }: Offer): void {
    const [owner, nobody] = [waitingIn(entry), (): boolean => false]
    const [isNameFree, isFolderFree] = [
      this.isNameFree(name, nobody),
      this.isFolderFree(key, nobody),
    ]
    if (isNameFree) this.addName(name, owner)
    if (isFolderFree) this.addFolder(key, owner)
    for (const { path: file } of base) {
      const isLoose = file.endsWith('.md') && !SUPPORT_FOLDERS.has(file.split('/')[0] ?? '')
      if (isLoose && nameOf(file) !== SKILL_FILE && this.isStemFree(stemOf(file), nobody))
        this.addStem(stemOf(file), owner)
    }
  }

  addName(name: string, owner: string): void {
    for (const lookup of lookupsOf(name)) this.#lookups.add(lookup, owner)
    if (slashCommand(name)) this.#commands.add(slashCommand(name), owner)
  }

  addFolder(key: string, owner: string): void {
    for (const lookup of [key, nameOf(key)]) this.#lookups.add(lookup, owner)
  }

  addStem(stem: string, owner: string): void {
    this.#stems.add(stem, owner)
  }

  isNameFree(name: string, exempt: Exempt): boolean {
    return (
      lookupsOf(name).every((lookup) => this.#isLookupFree(lookup, exempt)) &&
      this.#commands.isFree(slashCommand(name), exempt)
    )
  }

  /** No other skill has it. Weaker than being free, and enough to keep a name that was given. */
  isNameUnused(name: string, exempt: Exempt): boolean {
    return this.#commands.isFree(slashCommand(name), (owner) => owner === HERMES || exempt(owner))
  }

  isFolderFree(key: string, exempt: Exempt): boolean {
    return [key, nameOf(key)].every((lookup) => this.#isLookupFree(lookup, exempt))
  }

  /** Two loose files may share a stem, since nobody asks Hermes for either by it. */
  isStemFree(stem: string, exempt: Exempt): boolean {
    return this.#lookups.isFree(stem, exempt)
  }

  #isLookupFree(lookup: string, exempt: Exempt): boolean {
    return this.#lookups.isFree(lookup, exempt) && this.#stems.isFree(lookup, exempt)
  }
}

/** Hermes also tries `a:b` as the path `a/b`. */
function lookupsOf(name: string): string[] {
  return [name, name.replace(':', '/')]
}

class Owners {
  readonly #byText = new Map<string, string[]>()

  add(text: string, owner: string): void {
    const owners = this.#byText.get(fold(text))
    if (owners) owners.push(owner)
    else this.#byText.set(fold(text), [owner])
  }

  isFree(text: string, exempt: Exempt): boolean {
    return this.#byText.get(fold(text))?.every(exempt) ?? true
  }
}

function fold(text: string): string {
  return text.normalize().toLowerCase()
}
