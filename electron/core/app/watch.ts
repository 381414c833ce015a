import { statSync } from 'node:fs'
import path from 'node:path'
import { attempt } from '../base/errors.ts'
import { FolderWatcher, touchedBy } from '../base/folder-watcher.ts'
import { LIMITS } from '../base/limits.ts'
import { contains, isFolder, realLocation, statsAt } from '../base/paths.ts'
import { composerFiles } from '../compose/log.ts'
import { checksPathOf } from '../config/checks-file.ts'
import { configPathOf } from '../config/file.ts'
import { runsFile } from '../extensions/runs.ts'
import { bundlesFolder } from '../hermes/bundles.ts'
import { envFile, hermesConfigFile } from '../hermes/config.ts'
import { lessonFile } from '../hermes/facts.ts'
import type { Home } from '../hermes/home.ts'
import { choiceFile } from '../hermes/installation.ts'
import { pendingFolder } from '../hermes/pending-writes.ts'
import { readSkillSettings } from '../hermes/settings.ts'
import { listFolder } from '../hermes/skill-folders.ts'
import { savingsFile } from '../hooks/rtk/settings.ts'
import { lockPathOf } from '../lock/file.ts'
import { journalFile } from '../store/journal.ts'
import { modesFile } from '../store/modes.ts'
import { setsFile } from '../store/sets.ts'

const SETTLE_MS = 150
/** A log that is written all the time must not keep every other change from being reported. */
const LONGEST_WAIT_MS = 2000
const NOISE =
  /[/\\](?:\.git|node_modules|__pycache__|\.?venv|index-cache|satchel-staging)(?:[/\\]|$)/

export interface HomeWatcher extends Disposable {
  /** False once the system has refused a watch, and so leaves changes unreported. */
  readonly isComplete: () => boolean
  /** For a listener that is about to read everything again, and needs no word of what came before. */
  readonly catchUp: () => void
  /** Looks for folders that have appeared without a word, such as the target of a link. */
  readonly lookAfresh: () => void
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
  let firstChangeAt = 0

  function notice(file: string): void {
    if (changed.push(file) === 1) firstChangeAt = performance.now()
    if (performance.now() - firstChangeAt > LONGEST_WAIT_MS) return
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
  // The folders above are watched, so that a file or a root is noticed when it appears or is replaced.
  const holders = new FolderWatcher(
    (file) => {
      const replaced = roots.filter((root) => contains(file, root))
      for (const root of replaced) trees.forget(root)
      if (replaced.length > 0) onTouched(file)
      if (replaced.length > 0 || files.some((target) => contains(file, target))) notice(file)
    },
    { isFlat: true },
  )

  /** Gives the folders that were not watched before. */
  function rewatch(mayDiffer: (folder: string) => boolean): string[] {
    // A config that cannot be read is for the lists to report, and is watched until it is mended.
    const folders = attempt(() => readSkillSettings(home).namedFolders) ?? [home.skills]
    roots = [...folders, pendingFolder(home), bundlesFolder(home)]
    files = [
      hermesConfigFile(home),
      envFile(home),
      choiceFile(home),
      lessonFile(home),
      configPathOf(home),
      lockPathOf(configPathOf(home)),
      checksPathOf(home),
      journalFile(home),
      modesFile(home),
      setsFile(home),
      savingsFile(home),
      runsFile(home),
      ...composerFiles(home),
    ].flatMap((file) =>
      statsAt(file)?.isSymbolicLink() ? [file, attempt(() => realLocation(file)) ?? file] : file,
    )
    const above = [...new Set([...roots, ...files].map(nearestFolderAbove))]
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
    lookAfresh: () => void rewatch(() => true),
    [Symbol.dispose]() {
      clearTimeout(timer)
      for (const watcher of [trees, holders]) watcher[Symbol.dispose]()
    },
  }
}

function nearestFolderAbove(file: string): string {
  const parent = path.dirname(file)
  return parent === file || attempt(() => isFolder(parent)) ? parent : nearestFolderAbove(parent)
}

function foldersIn(folder: string): string[] {
  return listFolder(folder).flatMap((entry) => {
    const child = folder + path.sep + entry.name
    const leadsDown = entry.isDirectory() || (entry.isSymbolicLink() && leadsOnward(child))
    return leadsDown && !NOISE.test(path.sep + entry.name) ? [child] : []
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
