import { statSync } from 'node:fs'
import path from 'node:path'
import { FolderWatcher, touchedBy } from '../base/folder-watcher.ts'
import { LIMITS } from '../base/limits.ts'
import { contains, realLocation } from '../base/paths.ts'
import { composerFiles } from '../compose/log.ts'
import { configPathOf } from '../config/file.ts'
import { envFile, hermesConfigFile } from '../hermes/config.ts'
import type { Home } from '../hermes/home.ts'
import { readSkillSettings } from '../hermes/settings.ts'
import { listFolder } from '../hermes/skill-folders.ts'
import { savingsFile } from '../hooks/rtk/settings.ts'
import { journalFile } from '../store/journal.ts'

const SETTLE_MS = 150
const NOISE =
  /[/\\](?:\.git|node_modules|__pycache__|\.?venv|index-cache|satchel-staging)(?:[/\\]|$)/

export interface HomeWatcher extends Disposable {
  /** False once the system has refused a watch, and so leaves changes unreported. */
  readonly isComplete: () => boolean
  /** For a listener that is about to read everything again, and needs no word of what came before. */
  readonly catchUp: () => void
}

export interface HomeListener {
  /** Soon after anyone has changed a skill or a config. */
  readonly onChange: () => void
  /** At once, for each path among the skills. Without a path, anything may have changed. */
  readonly onTouched: (file?: string) => void
}

/** It costs nothing between changes. */
export function watchHome(home: Home, { onChange, onTouched }: HomeListener): HomeWatcher {
  let [roots, files]: [string[], string[]] = [[], []]
  let subfolders = new Map<string, string[]>()
  let changed: string[] = []
  let timer: NodeJS.Timeout | undefined

  function notice(file: string): void {
    changed.push(file)
    clearTimeout(timer)
    timer = setTimeout(() => {
      catchUp()
      onChange()
    }, SETTLE_MS)
  }
  const trees = new FolderWatcher((file) => {
    onTouched(file)
    if (!NOISE.test(file.slice(roots.find((root) => file.startsWith(root))?.length))) notice(file)
  })
  // The folders above are watched, so that a file or `skills/` is noticed when it first appears.
  const holders = new FolderWatcher(
    (file) => {
      if (contains(file, home.skills)) onTouched(file)
      if ([...files, home.skills].some((target) => contains(file, target))) notice(file)
    },
    { isFlat: true },
  )

  /** Gives the folders that were not watched before. */
  function rewatch(mayDiffer: (folder: string) => boolean): string[] {
    roots = [home.skills, ...readSkillSettings(home).externalFolders]
    files = [
      hermesConfigFile(home),
      envFile(home),
      configPathOf(home),
      journalFile(home),
      savingsFile(home),
      ...composerFiles(home),
    ]
    const above = [...new Set([home.root, ...files.map((file) => path.dirname(file))])]
    const known = subfolders
    subfolders = new Map()
    const visit = (folder: string, depth: number): void => {
      const inside = (mayDiffer(folder) ? undefined : known.get(folder)) ?? foldersIn(folder)
      subfolders.set(folder, inside)
      if (depth < LIMITS.depth) for (const child of inside) visit(child, depth + 1)
    }
    return [
      ...holders.watch(above, () => above),
      ...trees.watch(roots, () => {
        for (const root of roots) visit(root, 0)
        return [...subfolders.keys()]
      }),
    ]
  }

  function catchUp(): void {
    if (changed.length === 0) return
    clearTimeout(timer)
    const added = rewatch(touchedBy(changed))
    changed = []
    // A new folder may have been filled between the look at it and its watch.
    const late = added.length > 0 ? rewatch(touchedBy(added)) : []
    for (const folder of [...added, ...late]) onTouched(folder)
  }

  rewatch(() => true)
  onTouched()
  return {
    isComplete: () => trees.isComplete,
    catchUp,
    [Symbol.dispose]() {
      clearTimeout(timer)
      for (const watcher of [trees, holders]) watcher[Symbol.dispose]()
    },
  }
}

function foldersIn(folder: string): string[] {
  return listFolder(folder).flatMap((entry) => {
    const child = folder + path.sep + entry.name
    const isFolder = entry.isDirectory() || (entry.isSymbolicLink() && leadsOnward(child))
    return isFolder && !NOISE.test(path.sep + entry.name) ? [child] : []
  })
}

/** A link to a folder, unless that is one above it. */
function leadsOnward(link: string): boolean {
  try {
    return (
      statSync(link).isDirectory() &&
      !contains(realLocation(link), realLocation(path.dirname(link)))
    )
  } catch {
    return false
  }
}
