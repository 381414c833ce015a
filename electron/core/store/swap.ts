// Replaces one skill folder by renaming, because Hermes takes no lock and may write at any moment.
// Each method is safe to run again after a crash at any point.
import { readdirSync, rmdirSync } from 'node:fs'
import path from 'node:path'
import { flushFolder } from '../base/flush.ts'
import { copyMissing, isPresent, move, removeEmptyFolders, rename } from '../base/folders.ts'
import type { Patience } from '../base/patience.ts'
import { attempt, changedMeanwhile, errorCode } from '../errors.ts'
import type { Home } from '../hermes/home.ts'
import { entryAt, nativePath } from '../paths.ts'
import { withoutCarried } from './carried.ts'
import { extraAt, extrasIn, moveExtras, setAsideFolder, setAsideRoot } from './carry-over.ts'
import type { Objects } from './objects.ts'
import type { Operation, SkillChange } from './records.ts'
import { listSkillFolder, readTree, stampOfFolder } from './skill-folder.ts'
import { skillFolder, type Staging } from './staging.ts'
import { isForeign } from './targets.ts'
import { compareTrees, fileIn, isSameTree, type KeepContent, type Tree } from './tree.ts'

export interface SwapContext {
  readonly home: Home
  readonly objects: Objects
  readonly operation: Pick<Operation, 'id' | 'at'>
  readonly staging: Staging
  readonly patience: Patience
}

export class Swap {
  readonly position: number
  readonly change: SkillChange
  readonly staged: string
  /** Where the old folder waits until the operation is recorded. */
  readonly old: string
  readonly setAside: string
  /** That of the new folder, which saves the next look from reading it. */
  stamp: string | null = null
  readonly #context: SwapContext

  constructor(context: SwapContext, position: number, change: SkillChange) {
    const { home, operation, staging } = context
    this.#context = context
    this.position = position
    this.change = change
    this.staged = staging.slot('new', position, change.after.key)
    this.old = staging.slot('old', position, change.before.key)
    this.setAside = setAsideFolder(home, operation, change.before.key)
  }

  get from(): string {
    return skillFolder(this.#context.home, this.change.before.key)
  }

  get to(): string {
    return skillFolder(this.#context.home, this.change.after.key)
  }

  get hasBegun(): boolean {
    return this.change.before.tree ? isPresent(this.old) : this.isNewInPlace
  }

  get isNewInPlace(): boolean {
    const { before, after } = this.change
    if (!after.tree || isPresent(this.staged)) return false
    return before.tree ? isPresent(this.old) && isPresent(this.to) : isPresent(this.to)
  }

  /** If this throws, the old folder may be away: call {@link putBack}. */
  run(): void {
    const { before, after } = this.change
    const { patience } = this.#context
    if (this.isNewInPlace) return
    const [from, to] = [this.from, this.to]
    try {
      if (before.tree) {
        if (!isPresent(this.old)) rename(from, this.old, patience)
        if (!this.#isOldAsPlanned()) throw changedMeanwhile(from)
      }
      if (!after.tree) return
      const folder = listSkillFolder(this.staged, after.record)
      // Windows renames onto no folder, not even an empty one.
      if (entryAt(to)?.isDirectory()) rmdirSync(to)
      this.stamp = folder && stampOfFolder(folder, Date.now())
      rename(this.staged, to, patience)
    } catch (error) {
      const isRace = ['ENOENT', 'ENOTEMPTY', 'EEXIST'].includes(errorCode(error) ?? '')
      throw isRace ? changedMeanwhile(from) : error
    }
  }

  /** Takes the new folder out again, unless someone has written to it. False if it stays. */
  takeOut(): boolean {
    const { after } = this.change
    const { patience } = this.#context
    if (!after.tree || !this.isNewInPlace) return true
    const { tree, record } = after
    const isUntouched = (folder: string): boolean =>
      isSameTree(readTree(folder, record), tree) && extrasIn(folder, tree).length === 0
    if (!isUntouched(this.to)) return false
    rename(this.to, this.staged, patience)
    this.#removeEmptyParents(after.key)
    return true
  }

  /** Where no rename works, or someone has begun the folder anew, the old files fill in. */
  putBack(): void {
    const { patience } = this.#context
    if (!isPresent(this.old)) return
    const live = this.from
    if (!isPresent(live)) attempt(() => rename(this.old, live, patience))
    if (!isPresent(this.old)) return
    if (copyMissing(this.old, live)) return flushFolder(path.dirname(live))
    move(this.old, this.setAside, path.dirname(this.setAside), patience)
  }

  /** Once the swap stands. Whatever the old folder has beyond its recorded content moves on. */
  carryOver(): void {
    const { before, after, reclaims } = this.change
    const { home, patience } = this.#context
    if (before.tree && isPresent(this.old)) {
      const links = before.tree.filter(
        ({ path: file, mode, hash }) =>
          mode === 'link' &&
          file !== '' &&
          fileIn(after.tree, file)?.hash === hash &&
          !isPresent(nativePath(this.to, file)),
      )
      const extras = [
        ...extrasIn(this.old, before.tree),
        ...links.map((link) => extraAt(link.path)),
      ]
      const left = after.tree ? moveExtras(extras, this.old, this.to, patience) : extras
      if (moveExtras(left, this.old, this.setAside, patience, { mayMerge: true }).length > 0)
        throw changedMeanwhile(this.setAside)
      const isOddFile = before.tree.length === 0 && !entryAt(this.old)?.isDirectory()
      if (isOddFile) move(this.old, this.setAside, path.dirname(this.setAside), patience)
    }
    if (after.tree && reclaims) {
      const shelf = path.join(setAsideRoot(home), reclaims)
      const extras = extrasIn(shelf, after.tree)
      moveExtras(extras, shelf, this.to, patience)
      for (const { folder } of extras)
        removeEmptyFolders(nativePath(shelf, folder), setAsideRoot(home))
    }
    if (before.key !== after.key || !after.tree) this.#removeEmptyParents(before.key)
  }

  /** The names at the top of what was set aside. */
  listSetAside(): string[] {
    const stats = entryAt(this.setAside)
    if (!stats?.isDirectory()) return stats ? [path.basename(this.setAside)] : []
    return readdirSync(this.setAside).toSorted()
  }

  /** An editor that had a file open can still write to it after its folder was swapped out. */
  findLateWrite(): Tree | undefined {
    const { before, after } = this.change
    const found = before.tree && readTree(this.old, before.record)
    if (!before.tree || !found) return undefined
    const written = compareTrees(before.tree, found).filter(({ change }) => change === 'changed')
    if (written.length === 0) return undefined
    // A file that the change left alone is the same file in both folders.
    const live = after.tree && readTree(this.to, after.record)
    if (written.every((file) => fileIn(live, file.path)?.hash === fileIn(found, file.path)?.hash))
      return undefined
    return readTree(this.old, before.record, this.#preserve) ?? undefined
  }

  #isOldAsPlanned(): boolean {
    const { tree, record } = this.change.before
    // A removal that a crash interrupted may have set some files aside, and so changed what fits.
    if (!this.change.after.tree && isPresent(this.setAside)) return true
    return isSameTree(readTree(this.old, record), tree && withoutCarried(tree))
  }

  readonly #preserve: KeepContent = (hash, data) => this.#context.objects.preserve(hash, data)

  #removeEmptyParents(key: string): void {
    const { skills } = this.#context.home
    if (!isForeign(key)) removeEmptyFolders(path.dirname(path.join(skills, key)), skills)
  }
}
