import { watch, type FSWatcher } from 'node:fs'
import path from 'node:path'
import { errorCode } from './errors.ts'

/** Linux watches one folder at a time. Node's own recursion there watches every file as well. */
const CAN_RECURSE = process.platform === 'darwin' || process.platform === 'win32'

type IsTouched = (folder: string) => boolean

/** Whether a folder, or a file directly in it, may differ after changes at these paths. */
export function touchedBy(changed: Iterable<string>): IsTouched {
  const paths = new Set(changed)
  const parents = new Set(paths.values().map((file) => path.dirname(file)))
  const isAtOrBelow = atOrBelow(paths)
  return (folder) => parents.has(folder) || isAtOrBelow(folder)
}

/** The same for anything at any depth in a folder. */
export function touchedWithin(changed: Iterable<string>): IsTouched {
  const paths = new Set(changed)
  const holders = new Set(paths.values().flatMap(withFoldersAbove))
  const isAtOrBelow = atOrBelow(paths)
  return (folder) => holders.has(folder) || isAtOrBelow(folder)
}

/** Thousands of folders share a parent, so the answer for each parent is kept. */
function atOrBelow(paths: ReadonlySet<string>): IsTouched {
  const byParent = new Map<string, boolean>()
  return (folder) => {
    if (paths.has(folder)) return true
    const parent = path.dirname(folder)
    const isBelow = byParent.get(parent) ?? withFoldersAbove(parent).some((one) => paths.has(one))
    byParent.set(parent, isBelow)
    return isBelow
  }
}

function withFoldersAbove(file: string): string[] {
  const found = [file]
  for (let end = file.lastIndexOf(path.sep); end > 0; end = file.lastIndexOf(path.sep, end - 1))
    found.push(file.slice(0, end))
  return found
}

/** Reports the path of whatever changes in a set of folders. */
export class FolderWatcher implements Disposable {
  /** False once the system has refused a watch. */
  isComplete = true
  readonly #onChange: (file: string) => void
  readonly #watchers = new Map<string, FSWatcher>()
  readonly #subfolders = new Map<string, Set<string>>()
  readonly #isRecursive: boolean

  /** With `isFlat`, nothing below the given folders is watched. */
  constructor(onChange: (file: string) => void, { isFlat = false } = {}) {
    this.#isRecursive = CAN_RECURSE && !isFlat
    this.#onChange = onChange
  }

  /** `folders` gives the roots with all below them. Call it again after folders came or went. Returns the new ones. */
  watch(roots: readonly string[], folders: () => readonly string[]): string[] {
    const wanted = new Set(this.#isRecursive ? roots : folders())
    for (const folder of this.#watchers.keys()) if (!wanted.has(folder)) this.#drop(folder)
    const added = [...wanted].filter((folder) => !this.#watchers.has(folder))
    for (const folder of added) this.#add(folder)
    return added.filter((folder) => this.#watchers.has(folder))
  }

  /** A watch follows its folder when that is moved, and would miss the one put in its place. */
  forget(top: string): void {
    for (const folder of this.#subfolders.get(top) ?? []) if (folder !== top) this.forget(folder)
    this.#drop(top)
  }

  [Symbol.dispose](): void {
    for (const folder of this.#watchers.keys()) this.#drop(folder)
  }

  #add(folder: string): void {
    try {
      const watcher = watch(
        folder,
        { recursive: this.#isRecursive, persistent: false },
        (event, name) => {
          const file = path.join(folder, name ?? '')
          // Linux reports the end of the folder itself like that of a child with its name.
          const mayBeItself = event === 'rename' && name === path.basename(folder)
          if (event === 'rename') this.forget(mayBeItself ? folder : file)
          if (mayBeItself) this.#onChange(folder)
          this.#onChange(file)
        },
      )
      this.#watchers.set(
        folder,
        watcher.on('error', () => (this.isComplete = false)),
      )
      const parent = path.dirname(folder)
      this.#subfolders.set(parent, (this.#subfolders.get(parent) ?? new Set<string>()).add(folder))
    } catch (error) {
      if (!['ENOENT', 'EACCES'].includes(errorCode(error) ?? '')) this.isComplete = false
    }
  }

  #drop(folder: string): void {
    this.#watchers.get(folder)?.close()
    this.#watchers.delete(folder)
    const siblings = this.#subfolders.get(path.dirname(folder))
    if (siblings?.delete(folder) && siblings.size === 0)
      this.#subfolders.delete(path.dirname(folder))
  }
}
