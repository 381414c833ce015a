import type { LibrarySkill, SkillOrigin } from '../../../shared/library.ts'
import { SatchelError } from '../base/errors.ts'
import { nativePath } from '../base/paths.ts'
import { stampOf } from '../base/stamp.ts'
import type { Home } from '../hermes/home.ts'
import { hubInstalls } from '../hermes/hub.ts'
import { Namespace } from '../hermes/namespace.ts'
import { recordedBundledSkills } from '../hermes/reserved.ts'
import { SKILL_FILE } from '../hermes/rules.ts'
import { DISABLED, isDisabledBy, readSkillSettings } from '../hermes/settings.ts'
import { findSkillFolders } from '../hermes/skill-folders.ts'
import { readListing, type Listing } from '../hermes/skill-listing.ts'
import { readUsage, type Usage } from '../hermes/usage.ts'
import type { Outline } from '../store/records.ts'
import { readOutline } from '../store/state.ts'

/** Every skill that Hermes sees. Keep one around: it reads again only the files that changed. */
export class Library {
  readonly #home: Home
  #listings = new Map<string, { stamp: string; listing: Listing }>()

  #ahead?: LibrarySkill[]
  /** What `list` gave last. */
  last: readonly LibrarySkill[] = []
  /** What answered to each name then. */
  namespace = new Namespace()

  constructor(home: Home) {
    this.#home = home
  }

  /** Lists now, for the next `list` to return. A failure is left for that to report. */
  readAhead(): void {
    try {
      this.#ahead = this.list()
    } catch {
      this.#ahead = undefined
    }
  }

  list(): LibrarySkill[] {
    const ahead = this.#ahead
    this.#ahead = undefined
    return ahead ?? this.#read()
  }

  #read(): LibrarySkill[] {
    const home = this.#home
    const { externalFolders, disabled } = readSkillSettings(home)
    const state = readOutline(home)
    const usage = readUsage(home)
    const originOf = originsIn(home, state, usage)
    const cached = this.#listings
    this.#listings = new Map()

    const matches = new Namespace()
    const skills = [home.skills, ...externalFolders].flatMap((root) => {
      const found = findSkillFolders(root)
      matches.addStems(root, found)
      return found.skills.map(({ key, owner }): LibrarySkill => {
        const directory = nativePath(root, key)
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
          isDisabled: isDisabledBy(disabled, name, directory) || undefined,
          uses: usage.get(name)?.uses ?? 0,
          unavailable: fault ?? (disabled.has(name) ? DISABLED : undefined),
        }
      })
    })

    const listed = skills.map((skill) => {
      const clash = skill.unavailable ? undefined : matches.clash(skill.name, skill.directory)
      return clash ? { ...skill, unavailable: clash } : skill
    })
    this.last = listed
    this.namespace = matches
    return [...listed]
  }

  readNamespace(): Namespace {
    this.list()
    return this.namespace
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
    const stamp = stampOf(nativePath(directory, SKILL_FILE))
    const known = cached.get(directory)
    const listing = known?.stamp === stamp ? known.listing : readListing(directory)
    this.#listings.set(directory, { stamp, listing })
    return listing
  }
}

function originsIn(
  home: Home,
  state: Outline,
  usage: ReadonlyMap<string, Usage>,
): (key: string, name: string) => SkillOrigin {
  const bundled = new Set(recordedBundledSkills(home))
  const fromHub = new Map(hubInstalls(home).map(({ key, identifier }) => [key, identifier]))
  return (key, name) => {
    const record = state.items.get(key)
    if (record) return { type: 'plugin', name: record.entry }
    if (fromHub.has(key)) return { type: 'hub', name: fromHub.get(key) ?? name }
    if (bundled.has(name)) return { type: 'bundled' }
    return { type: usage.get(name)?.isByAgent ? 'agent' : 'local' }
  }
}
