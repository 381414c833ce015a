// Replaces one skill folder by renaming, because Hermes takes no lock and may write at any moment.
// Each method is safe to run again after a crash at any point.
import { readdirSync, rmdirSync } from 'node:fs'
import path from 'node:path'
import { attempt, changedMeanwhile, errorCode } from '../base/errors.ts'
import { flushFolder } from '../base/flush.ts'
import { copyMissing, isPresent, move, removeEmptyFolders, rename } from '../base/folders.ts'
import { statsAt, nativePath, parentOf } from '../base/paths.ts'
import type { Patience } from '../base/patience.ts'
import { compareTrees, fileIn, isSameTree, type KeepContent, type Tree } from '../base/tree.ts'
import type { Home } from '../hermes/home.ts'
import {
  extraAt,
  extrasIn,
  moveExtras,
  setAsideFolder,
  setAsideRoot,
  type Extra,
} from './carry-over.ts'
import type { Objects } from './objects.ts'
import { placeOfKey } from './place.ts'
import type { Operation, SkillChange } from './records.ts'
import { listSkillFolder, readTree, stampOfFolder } from './skill-folder.ts'
import { skillFolder, type Staging } from './staging.ts'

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
  /** Why the new folder is not fit to go in, after a crash. */
  obstacle?: unknown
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
    if (this.obstacle) throw this.obstacle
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
      if (statsAt(to)?.isDirectory()) rmdirSync(to)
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
    // When this is tried again later, the skill may have been removed.
    const live = after.tree && isPresent(this.to) ? this.to : undefined
    if (before.tree && isPresent(this.old)) this.#emptyOld(before.tree, live)
    if (after.tree && live && reclaims) this.#reclaim(reclaims, after.tree, live)
    if (before.key !== after.key || !after.tree) this.#removeEmptyParents(before.key)
  }

  /** The names at the top of what was set aside. */
  listSetAside(): string[] {
    const stats = statsAt(this.setAside)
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

  #emptyOld(tree: Tree, live: string | undefined): void {
    const { old, setAside } = this
    const { patience } = this.#context
    // A pipe or a huge file lay where the skill's folder belongs.
    if (tree.length === 0 && !statsAt(old)?.isDirectory())
      return move(old, setAside, path.dirname(setAside), patience)
    const extras = [...extrasIn(old, tree), ...(live ? this.#unmadeLinks(tree, live) : [])]
    const left = live ? moveExtras(extras, old, live, patience) : extras
    if (moveExtras(left, old, setAside, patience, { mayMerge: true }).length > 0)
      throw changedMeanwhile(setAside)
  }

  /** Those that the new folder should have too, and that Windows would not let it be built with. */
  #unmadeLinks(tree: Tree, live: string): Extra[] {
    return tree
      .filter(({ mode, path: link }) => mode === 'link' && !isPresent(nativePath(live, link)))
      .filter(({ path: link, hash }) => fileIn(this.change.after.tree, link)?.hash === hash)
      .filter(({ path: link }) => isPresent(nativePath(this.old, link)))
      .map((link) => extraAt(link.path))
  }

  #reclaim(folder: string, tree: Tree, live: string): void {
    const root = setAsideRoot(this.#context.home)
    const shelf = path.join(root, folder)
    const extras = extrasIn(shelf, tree)
    moveExtras(extras, shelf, live, this.#context.patience)
    for (const extra of extras) removeEmptyFolders(nativePath(shelf, extra.folder), root)
  }

  #isOldAsPlanned(): boolean {
    const { tree, record } = this.change.before
    // A removal that a crash interrupted may have set some files aside, and so changed what fits.
    if (!this.change.after.tree && isPresent(this.setAside)) return true
    return isSameTree(readTree(this.old, record), tree)
  }

  readonly #preserve: KeepContent = (hash, data) => this.#context.objects.preserve(hash, data)

  #removeEmptyParents(key: string): void {
    const place = placeOfKey(this.#context.home, key)
    removeEmptyFolders(nativePath(place.root, parentOf(place.path)), place.root)
  }
}
