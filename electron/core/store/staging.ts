import {
  cpSync,
  existsSync,
  mkdirSync,
  renameSync,
  rmdirSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs'
import path from 'node:path'
import { errorCode, ifExists, SatchelError } from '../errors.ts'
import type { Home } from '../hermes/home.ts'
import { ancestorsOf, entryAt, isConfined, parentOf } from '../paths.ts'
import type { Objects } from './objects.ts'
import type { Change, SkillState } from './records.ts'
import { glanceAt } from './stamp.ts'
import { isForeign } from './targets.ts'
import { isEmptyFolder, isSameTree, readTree, type Tree, type TreeFile } from './tree.ts'

/** Whether a change touches the disk, rather than only what Satchel knows. */
export function swapsFolder({ before, after }: Change<SkillState>): boolean {
  return !isSameTree(before.tree, after.tree) || (before.key !== after.key && before.tree !== null)
}

export function changedMeanwhile(what: string): SatchelError {
  return new SatchelError(
    'stale',
    `${what} changed after the plan was made.`,
    'It was left as it is. Make the plan again.',
  )
}

/** The folder of a skill. Refuses a key that would lead a write out of `skills/`. */
export function skillFolder(home: Home, key: string): string {
  if (isForeign(key)) return path.normalize(key)
  const linked = ancestorsOf(key).find(
    (folder) => folder && entryAt(path.join(home.skills, folder))?.isDirectory() === false,
  )
  if (isConfined(key) && !linked) return path.join(home.skills, key)
  throw new SatchelError(
    'in-the-way',
    `${path.join(home.skills, linked ?? key)} is not a plain folder inside ${home.skills}.`,
    'Satchel writes through no link. Move it away, or give the entry another name.',
  )
}

/**
 * Swaps skill folders by renaming, because Hermes takes no lock and may write at any moment.
 * What lies in `new/<n>` and `old/<n>` shows how far change n got, so a swap can be resumed.
 */
export class Staging {
  readonly #home: Home
  readonly #objects: Objects
  readonly #root: string

  constructor(home: Home, objects: Objects) {
    this.#home = home
    this.#objects = objects
    // A rename cannot cross file systems. Hermes lists nothing under `.hub`.
    const isMounted = deviceOf(home.skills) !== deviceOf(home.satchel)
    this.#root = isMounted
      ? path.join(home.skills, '.hub', 'satchel-staging')
      : path.join(home.satchel, 'staging')
  }

  stage(position: number, key: string, tree: Tree, contentOf: (hash: string) => Buffer): void {
    const staged = this.#slot('new', position, key)
    // Recovery does not know of what a crash left beside another harness.
    if (isForeign(key)) rmSync(staged, { recursive: true, force: true })
    const made = new Set<string>()
    if (tree.length === 0) mkdirSync(staged, { recursive: true })
    // Links come last, so that no file can be written through one.
    const isLink = ({ mode }: TreeFile): number => Number(mode === 'link')
    for (const file of tree.toSorted((a, b) => isLink(a) - isLink(b))) {
      if (file.path !== '' && !isConfined(file.path.replace(/\/$/, '')))
        throw new Error(`Unsafe path: ${file.path}`)
      const folder = parentOf(file.path)
      const target = path.join(staged, file.path)
      if (!made.has(folder))
        mkdirSync(file.path ? path.join(staged, folder) : path.dirname(staged), { recursive: true })
      made.add(folder)
      if (file.mode === 'link') symlinkSync(contentOf(file.hash), target)
      else if (!isEmptyFolder(file.path))
        writeFileSync(target, contentOf(file.hash), { mode: file.mode, flag: 'wx' })
    }
  }

  /** Staged files are not flushed, so a power cut may have damaged them. */
  repair(position: number, key: string, tree: Tree): void {
    const staged = this.#slot('new', position, key)
    if (!isPresent(staged) || isSameTree(readTree(staged), tree)) return
    rmSync(staged, { recursive: true })
    this.stage(position, key, tree, (hash) => this.#objects.require(hash))
  }

  /** Completes the change and gives the new folder's stamp, or puts the old one back and throws. */
  swap(position: number, { before, after }: Change<SkillState>): string | null {
    const [staged, old] = [
      this.#slot('new', position, after.key),
      this.#slot('old', position, before.key),
    ]
    const [from, to] = [skillFolder(this.#home, before.key), skillFolder(this.#home, after.key)]
    const isOldAway = !before.tree || isPresent(old)
    if (after.tree && !isPresent(staged) && isPresent(to) && isOldAway) return null
    const stamp = entryAt(staged)?.isDirectory() ? glanceAt(staged).stamp : null

    try {
      if (before.tree) {
        if (!isPresent(old)) move(from, old)
        const found = readTree(old, (hash, data) => this.#objects.preserve(hash, data))
        if (!isSameTree(found, before.tree)) throw changedMeanwhile(from)
      }
      if (after.tree) move(staged, to)
    } catch (error) {
      if (isPresent(old)) this.#putBack(old, from)
      const isRace = ['ENOENT', 'ENOTEMPTY', 'EEXIST'].includes(errorCode(error) ?? '')
      throw isRace ? changedMeanwhile(from) : error
    }
    if (before.key !== after.key || !after.tree) this.#removeEmptyParents(before.key)
    return stamp
  }

  /** An editor that had a file open can still write to it after its folder was swapped out. */
  findLateWrites(changes: readonly Change<SkillState>[]): Change<SkillState>[] {
    return changes.flatMap(({ before }, position) => {
      const old = this.#slot('old', position, before.key)
      if (!isPresent(old) || isSameTree(readTree(old), before.tree)) return []
      const tree = readTree(old, (hash, data) => this.#objects.preserve(hash, data))
      return [{ before: { ...before, record: null }, after: { ...before, tree, record: null } }]
    })
  }

  /** Keeps swapped-out folders that hold something which is stored nowhere else. */
  rescueStrays(): void {
    const folder = path.join(this.#root, 'old')
    const isStored = ({ hash }: TreeFile): boolean => hash === '' || this.#objects.has(hash)
    if ((readTree(folder) ?? []).every(isStored)) return
    const target = path.join(
      this.#home.satchel,
      'rescued',
      new Date().toISOString().replaceAll(':', '-'),
    )
    cpSync(folder, target, { recursive: true, verbatimSymlinks: true })
  }

  get isEmpty(): boolean {
    return !existsSync(this.#root)
  }

  clear(changes: readonly Change<SkillState>[] = []): void {
    const foreign = changes
      .flatMap(({ before, after }) => [before.key, after.key])
      .filter(isForeign)
    for (const root of new Set([this.#root, ...foreign.map((key) => this.#rootFor(key))])) {
      // Renamed first, so that a folder half deleted by a crash is not taken for one to rescue.
      const spent = path.join(root, 'spent')
      rmSync(spent, { recursive: true, force: true })
      ifExists(() => renameSync(path.join(root, 'old'), spent))
      rmSync(root, { recursive: true, force: true, maxRetries: 3 })
    }
  }

  #slot(side: 'new' | 'old', position: number, key: string): string {
    return path.join(this.#rootFor(key), side, String(position))
  }

  #rootFor(key: string): string {
    const isApart = isForeign(key) && deviceOf(path.dirname(key)) !== deviceOf(this.#root)
    return isApart ? path.join(key, '../../.satchel-staging') : this.#root
  }

  /** If someone has begun the folder anew meanwhile, the old files fill in around theirs. */
  #putBack(old: string, live: string): void {
    if (entryAt(live)?.isDirectory() && entryAt(old)?.isDirectory())
      cpSync(old, live, { recursive: true, force: false, verbatimSymlinks: true })
    else if (!isPresent(live)) move(old, live)
  }

  #removeEmptyParents(key: string): void {
    if (isForeign(key)) return
    try {
      for (const folder of ancestorsOf(key).filter(Boolean))
        rmdirSync(path.join(this.#home.skills, folder))
    } catch {
      // It still holds something.
    }
  }
}

/** That of the nearest folder that exists. */
function deviceOf(folder: string): number | undefined {
  const parent = path.dirname(folder)
  return ifExists(() => statSync(folder).dev) ?? (parent === folder ? undefined : deviceOf(parent))
}

function isPresent(location: string): boolean {
  return entryAt(location) !== undefined
}

function move(from: string, to: string): void {
  mkdirSync(path.dirname(to), { recursive: true })
  renameSync(from, to)
}
