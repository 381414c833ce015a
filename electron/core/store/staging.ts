import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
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
import { isSameTree, readTree, type Tree } from './tree.ts'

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
    const device = (folder: string): number | undefined => ifExists(() => statSync(folder).dev)
    const isMounted = (device(home.skills) ?? device(home.satchel)) !== device(home.satchel)
    this.#root = isMounted
      ? path.join(home.skills, '.hub', 'satchel-staging')
      : path.join(home.satchel, 'staging')
  }

  stage(position: number, tree: Tree, contentOf: (hash: string) => Buffer): void {
    const staged = this.#slot('new', position)
    const made = new Set<string>()
    if (tree.length === 0) mkdirSync(staged, { recursive: true })
    for (const file of tree) {
      if (file.path !== '' && !isConfined(file.path)) throw new Error(`Unsafe path: ${file.path}`)
      const target = path.join(staged, file.path)
      if (!made.has(parentOf(file.path))) mkdirSync(path.dirname(target), { recursive: true })
      made.add(parentOf(file.path))
      if (file.mode === 'link') symlinkSync(contentOf(file.hash), target)
      else writeFileSync(target, contentOf(file.hash), { mode: file.mode, flag: 'wx' })
    }
  }

  /** Completes the change, or puts the old folder back and throws. */
  swap(position: number, { before, after }: Change<SkillState>): void {
    const [staged, old] = [this.#slot('new', position), this.#slot('old', position)]
    const [from, to] = [skillFolder(this.#home, before.key), skillFolder(this.#home, after.key)]
    if (after.tree && !isPresent(staged) && isPresent(to)) return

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
  }

  /** An editor that had a file open can still write to it after its folder was swapped out. */
  rescueLateWrites(changes: readonly Change<SkillState>[]): void {
    for (const [position, { before }] of changes.entries()) {
      const old = this.#slot('old', position)
      if (isPresent(old) && !isSameTree(readTree(old), before.tree)) this.#rescue(old, before.key)
    }
  }

  /** Keeps swapped-out folders that no operation accounts for, as when the journal was lost. */
  rescueStrays(): void {
    const folder = path.join(this.#root, 'old')
    for (const name of ifExists(() => readdirSync(folder)) ?? [])
      this.#rescue(path.join(folder, name), name)
  }

  get isEmpty(): boolean {
    return !existsSync(this.#root)
  }

  clear(): void {
    // Renamed first, so that a folder half deleted by a crash is not taken for one to rescue.
    const spent = path.join(this.#root, 'spent')
    rmSync(spent, { recursive: true, force: true })
    ifExists(() => renameSync(path.join(this.#root, 'old'), spent))
    rmSync(this.#root, { recursive: true, force: true, maxRetries: 3 })
  }

  #slot(side: 'new' | 'old', position: number): string {
    return path.join(this.#root, side, String(position))
  }

  #putBack(old: string, live: string): void {
    if (isPresent(live)) this.#rescue(old, live)
    else move(old, live)
  }

  #rescue(folder: string, name: string): void {
    const stamp = new Date().toISOString().replaceAll(':', '-')
    const target = path.join(this.#home.satchel, 'rescued', `${stamp}-${path.basename(name)}`)
    cpSync(folder, target, { recursive: true, verbatimSymlinks: true })
    rmSync(folder, { recursive: true })
  }

  #removeEmptyParents(key: string): void {
    try {
      for (const folder of ancestorsOf(key).filter(Boolean))
        rmdirSync(path.join(this.#home.skills, folder))
    } catch {
      // It still holds something.
    }
  }
}

function isPresent(location: string): boolean {
  return entryAt(location) !== undefined
}

function move(from: string, to: string): void {
  mkdirSync(path.dirname(to), { recursive: true })
  renameSync(from, to)
}
