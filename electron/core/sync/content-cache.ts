import type { ArchivedSkill } from '../../../shared/manage.ts'
import type { FileDifference } from '../../../shared/plan.ts'
import { ignoresCase } from '../base/disks.ts'
import { compareTrees, isSameTree, type Tree } from '../base/tree.ts'
import { archivedCopyOf, readArchive } from '../hermes/archive.ts'
import type { Home } from '../hermes/home.ts'
import type { LiveSkill } from '../store/live-skills.ts'
import { Objects } from '../store/objects.ts'
import { isOutsideHome } from '../store/place.ts'
import type { ItemRecord } from '../store/records.ts'
import { readTree, type Installed } from '../store/skill-folder.ts'
import { skillFolder } from '../store/staging.ts'
import type { Decision } from './decide.ts'
import { KnownTranslations } from './known-translations.ts'

/** The file contents that one plan works with: upstream's, the live ones and the stored ones. */
export class ContentCache {
  readonly home: Home
  /** What the plan will hand to the store. */
  readonly needed = new Map<string, Buffer>()
  /** Contents of bases that the store has lost, and that were found again. */
  readonly repairs = new Map<string, Buffer>()
  readonly translations: KnownTranslations
  readonly #objects: Objects
  readonly #scratch = new Map<string, Buffer>()
  readonly #seen: ReadonlyMap<string, LiveSkill>
  #ignoresCase?: boolean
  #archive?: readonly ArchivedSkill[]

  /** `seen` is a look at the home that was taken for this plan. */
  constructor(home: Home, seen: readonly LiveSkill[] = []) {
    this.#seen = new Map(seen.map((skill) => [skill.key, skill]))
    this.home = home
    this.translations = new KnownTranslations(home)
    this.#objects = new Objects(home)
  }

  readonly keep = (hash: string, data: Buffer): void => {
    this.#scratch.set(hash, data)
  }

  /** For a content that the store has to have, whether or not a record changes. */
  readonly supply = (hash: string, data: Buffer): void => {
    this.needed.set(hash, data)
    if (!this.#objects.has(hash)) this.repairs.set(hash, data)
  }

  readonly content = (hash: string): Buffer | undefined =>
    this.#scratch.get(hash) ?? this.needed.get(hash) ?? this.#objects.get(hash)

  /** Whether two names that differ only in case are one file in this home. */
  get ignoresCase(): boolean {
    return (this.#ignoresCase ??= ignoresCase(this.home.skills))
  }

  /** A skill that was just seen to be as installed is not read again; the store looks before it writes. */
  readLive(key: string, record: Installed): Tree | null {
    const { tree, busy = [] } = this.#seen.get(key) ?? {}
    if (tree && busy.length === 0 && isSameTree(tree, record?.base)) return tree
    return readTree(skillFolder(this.home, key), record, this.keep)
  }

  /** For an item whose folder is gone: whether Hermes' curator has put it away. */
  isArchived(record: ItemRecord): boolean {
    if (isOutsideHome(record.key)) return false
    return archivedCopyOf((this.#archive ??= readArchive(this.home)), record) !== undefined
  }

  /** Differences that a person made, so not those of line ends. */
  edits(base: Tree, live: Tree): FileDifference[] {
    return compareTrees(base, live, this.content)
  }

  /** Notes what the store lacks of a record and is at hand. False if something is still missing. */
  repair({ base, pending }: ItemRecord): boolean {
    const lost = [...(base ?? []), ...(pending?.base ?? [])].filter(
      ({ hash }) => hash && !this.#objects.has(hash),
    )
    for (const { hash } of lost) {
      const data = this.#scratch.get(hash)
      if (data) this.repairs.set(hash, data)
    }
    return lost.every(({ hash }) => this.repairs.has(hash))
  }

  /** Keeps a content that was read for the rest of the plan. */
  hold(hash: string): void {
    const data = this.#scratch.get(hash)
    if (data) this.needed.set(hash, data)
  }

  /** Holds on to the contents that a decision needs, and lets go of all else that was read. */
  retain(decision?: Partial<Decision>): void {
    const trees = [decision, decision?.asEditedCopy].flatMap((one) => {
      const { tree, record } = one?.change?.after ?? {}
      return [tree, record?.base, record?.pending?.base, one?.held?.offer.base]
    })
    for (const { hash } of trees.flatMap((tree) => tree ?? [])) this.hold(hash)
    this.#scratch.clear()
  }
}
