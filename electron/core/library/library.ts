import { statSync } from 'node:fs'
import path from 'node:path'
import type { LibrarySkill, SkillOrigin } from '../../../shared/library.ts'
import { searchSkills } from '../../../shared/search.ts'
import { someOf } from '../../../shared/words.ts'
import { ifExists, SatchelError } from '../errors.ts'
import { NameMatches } from '../hermes/ambiguity.ts'
import type { Home } from '../hermes/home.ts'
import { recordedBundledSkills } from '../hermes/reserved.ts'
import { SKILL_FILE } from '../hermes/rules.ts'
import { DISABLED, readSkillSettings } from '../hermes/settings.ts'
import { findSkillFolders } from '../hermes/skill-folders.ts'
import { readListing, type Listing } from '../hermes/skill-listing.ts'
import type { State } from '../store/records.ts'
import { readState } from '../store/state.ts'
import { asFields, readOptionalJson } from '../text/json.ts'
import { hubInstalls } from '../trust/install/hub.ts'

/** Every skill that Hermes sees. Keep one around: it reads again only the files that changed. */
export class Library {
  readonly #home: Home
  #listings = new Map<string, { stamp: string; listing: Listing }>()

  constructor(home: Home) {
    this.#home = home
  }

  list(): LibrarySkill[] {
    const home = this.#home
    const { externalFolders, disabled } = readSkillSettings(home)
    const state = readState(home)
    const originOf = originsIn(home, state)
    const cached = this.#listings
    this.#listings = new Map()

    const matches = new NameMatches()
    const skills = [home.skills, ...externalFolders].flatMap((root) => {
      const found = findSkillFolders(root)
      matches.addStems(root, found)
      return found.skills.map(({ key, owner }): LibrarySkill => {
        const directory = path.join(root, key)
        const { name, description, fault } = this.#listing(directory, cached)
        matches.addSkill(name, directory)
        const isOwn = root === home.skills
        return {
          directory,
          key: isOwn ? owner : undefined,
          name,
          description,
          kind: (isOwn && state.items.get(key)?.kind) || 'skill',
          origin: isOwn ? originOf(owner, name) : { type: 'external', name: root },
          unavailable: fault ?? (disabled.has(name) ? DISABLED : undefined),
        }
      })
    })

    return skills.map((skill) => {
      const clash = skill.unavailable ? undefined : matches.clash(skill.name, skill.directory)
      return clash ? { ...skill, unavailable: clash } : skill
    })
  }

  /** Lets through only the folder of a listed skill, so that no other folder can be read. */
  require(directory: string): string {
    if (!this.#listings.has(directory)) this.list()
    if (this.#listings.has(directory)) return directory
    throw new SatchelError(
      'not-found',
      `There is no skill at ${directory}.`,
      'It may have just been removed.',
    )
  }

  #listing(
    directory: string,
    cached: ReadonlyMap<string, { stamp: string; listing: Listing }>,
  ): Listing {
    const stats = ifExists(() => statSync(path.join(directory, SKILL_FILE)))
    const stamp = `${stats?.ino} ${stats?.size} ${stats?.ctimeMs}`
    const known = cached.get(directory)
    const listing = known?.stamp === stamp ? known.listing : readListing(directory)
    this.#listings.set(directory, { stamp, listing })
    return listing
  }
}

/** Each of `wanted` is a name, a folder under `skills/`, or a whole path. */
export function pickSkills(
  all: readonly LibrarySkill[],
  wanted: readonly string[],
): LibrarySkill[] {
  const byFolder = new Map(all.map((skill) => [skill.directory, skill]))
  const picked = wanted.map((text) => {
    const skill =
      byFolder.get(text) ??
      all.find(({ name }) => name === text) ??
      all.find(({ key }) => key === text)
    if (skill) return skill
    const near = searchSkills(all, text).map(({ name }) => name)
    throw new SatchelError(
      'not-found',
      `Hermes has no skill "${text}".`,
      near.length > 0
        ? `Did you mean ${someOf(near, 3)}?`
        : 'See them all with: satchel status --all',
    )
  })
  return [...new Set(picked)]
}

function originsIn(home: Home, state: State): (key: string, name: string) => SkillOrigin {
  const bundled = new Set(recordedBundledSkills(home))
  const usage = readOptionalJson(path.join(home.skills, '.usage.json'))
  const fromHub = new Map(hubInstalls(home).map(({ key, identifier }) => [key, identifier]))
  return (key, name) => {
    const record = state.items.get(key)
    if (record) return { type: 'plugin', name: record.entry }
    if (fromHub.has(key)) return { type: 'hub', name: fromHub.get(key) ?? name }
    if (bundled.has(name)) return { type: 'bundled' }
    return { type: asFields(usage[name]).created_by === 'agent' ? 'agent' : 'local' }
  }
}
