// Where an operation builds the new folders and keeps the old ones until it is recorded.
import { randomUUID } from 'node:crypto'
import path from 'node:path'
import * as z from 'zod/mini'
import { isSameMount, requireNoMountIn } from '../base/disks.ts'
import { SatchelError } from '../base/errors.ts'
import { replaceFile } from '../base/files.ts'
import { remove, removeEmptyFolders } from '../base/folders.ts'
import { makeFolder } from '../base/owner.ts'
import { ancestorsOf, statsAt, isConfined } from '../base/paths.ts'
import { readOwnJson } from '../base/text/json.ts'
import { isSameTree } from '../base/tree.ts'
import type { Home } from '../hermes/home.ts'
import { directoryOf, isOutsideHome, placeOfKey } from './place.ts'
import type { Change, Operation, SkillState } from './records.ts'

const ELSEWHERE = 'elsewhere.json'
const FOLDERS_ELSEWHERE = z.object({ folders: z.array(z.string()) })

/** Whether a change touches the disk, rather than only what Satchel knows. */
export function swapsFolder({ before, after }: Change<SkillState>): boolean {
  return !isSameTree(before.tree, after.tree) || (before.key !== after.key && before.tree !== null)
}

/** The folder of a skill. Refuses a key that would lead a write out of `skills/`. */
export function skillFolder(home: Home, key: string): string {
  const { root, path: inside } = placeOfKey(home, key)
  const linked = ancestorsOf(inside).find(
    (folder) => folder && statsAt(path.join(root, folder))?.isDirectory() === false,
  )
  if (isConfined(inside) && !linked) return path.join(root, inside)
  throw new SatchelError(
    'in-the-way',
    `${path.join(root, linked ?? inside)} is not a plain folder inside ${root}.`,
    'Satchel writes through no link. Move it away, or give the entry another name.',
  )
}

export function stagingRoot(home: Home): string {
  return path.join(home.satchel, 'staging')
}

/** Never used twice, so that what one operation could not clear is in no other's way. */
export function newStagingName(id: number): string {
  return `${id}-${randomUUID().slice(0, 8)}`
}

/** What lies in `new/<n>` and `old/<n>` shows how far change n got, so a swap can be resumed. */
export class Staging {
  /** The one in `satchel/`. It is there for as long as anything of the operation is, anywhere. */
  readonly main: string
  readonly #home: Home
  readonly #name: string
  readonly #byParent = new Map<string, string>()

  /** An operation of journal format 1 has no name, and used the root itself. */
  constructor(home: Home, { staging = '' }: Pick<Operation, 'staging'>) {
    this.#home = home
    this.#name = staging
    this.main = path.join(stagingRoot(home), staging)
  }

  slot(side: 'new' | 'old', position: number, key: string): string {
    return path.join(this.#folderFor(key), side, String(position))
  }

  /** Notes the folders on other file systems, so that a later run finds them. */
  open(changes: readonly Change<SkillState>[]): void {
    const keys = changes.flatMap(({ before, after }) => [before.key, after.key])
    const others = new Set(keys.map((key) => this.#folderFor(key)))
    others.delete(this.main)
    // Users' files pass through, and may be private.
    if (keys.length > 0) makeFolder(this.main, 0o700)
    if (others.size === 0) return
    replaceFile(path.join(this.main, ELSEWHERE), JSON.stringify({ folders: [...others] }))
    for (const folder of others) makeFolder(folder, 0o700)
  }

  /** The main one last. */
  get folders(): string[] {
    const noted = readOwnJson(path.join(this.main, ELSEWHERE), FOLDERS_ELSEWHERE)?.folders ?? []
    const others = new Set([
      ...noted.filter((folder) => path.basename(folder) === this.#name),
      ...this.#byParent.values(),
    ])
    others.delete(this.main)
    return [...others, this.main]
  }

  /** For an operation that is recorded, or that never began. */
  clear(): void {
    for (const folder of this.folders) {
      requireNoMountIn(folder)
      remove(folder)
      if (this.#name) removeEmptyFolders(path.dirname(folder), path.resolve(folder, '../..'))
    }
  }

  /** A rename cannot cross file systems, so a skill on another one is staged there. */
  #folderFor(key: string): string {
    const parent = path.dirname(directoryOf(this.#home, key))
    const folder = this.#byParent.get(parent) ?? this.#choose(key, parent)
    this.#byParent.set(parent, folder)
    return folder
  }

  #choose(key: string, parent: string): string {
    const { satchel, skills } = this.#home
    if (isSameMount(satchel, parent)) return this.main
    if (isOutsideHome(key)) {
      const beside = isSameMount(path.dirname(parent), parent) ? path.dirname(parent) : parent
      return path.join(beside, '.satchel-staging', this.#name)
    }
    const top = ancestorsOf(key)
      .map((folder) => path.join(skills, folder))
      .findLast((folder) => isSameMount(folder, parent))
    // Hermes lists nothing under `.hub`, at any depth.
    return path.join(top ?? parent, '.hub', 'satchel-staging', this.#name)
  }
}
