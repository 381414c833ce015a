import { watch, type FSWatcher } from 'node:fs'
import path from 'node:path'
import { errorCode } from './errors.ts'

/** Linux watches one folder at a time. Node's own recursion there watches every file as well. */
const CAN_RECURSE = process.platform === 'darwin' || process.platform === 'win32'

const MANY_CHANGES = 100

/** Whether a folder, or a file directly in it, may differ after changes at these paths. */
export function touchedBy(changed: readonly string[]): (folder: string) => boolean {
  if (changed.length > MANY_CHANGES) return () => true
  const exact = new Set(changed.flatMap((file) => [file, path.dirname(file)]))
  const above = changed.map((file) => file + path.sep)
  return (folder) => exact.has(folder) || above.some((prefix) => folder.startsWith(prefix))
}

/** Reports the path of whatever changes in a set of folders. */
export class FolderWatcher implements Disposable {
  /** False once the system has refused a watch. */
  isComplete = true
  readonly #onChange: (file: string) => void
  readonly #watchers = new Map<string, FSWatcher>()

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
          // A watch follows its folder when that is moved, and would miss the one put in its place.
          if (event === 'rename') this.#dropTree(file)
          this.#onChange(file)
        },
      )
      this.#watchers.set(
        folder,
        watcher.on('error', () => (this.isComplete = false)),
      )
    } catch (error) {
      if (!['ENOENT', 'EACCES'].includes(errorCode(error) ?? '')) this.isComplete = false
    }
  }

  #dropTree(top: string): void {
    if (!this.#watchers.has(top)) return
    const inside = top + path.sep
    for (const folder of this.#watchers.keys())
      if (folder === top || folder.startsWith(inside)) this.#drop(folder)
  }

  #drop(folder: string): void {
    this.#watchers.get(folder)?.close()
    this.#watchers.delete(folder)
  }
}
