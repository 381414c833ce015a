import path from 'node:path'
import { watch } from 'chokidar'
import { composerFiles } from '../compose/log.ts'
import { configPathOf } from '../config/file.ts'
import type { Home } from '../hermes/home.ts'
import { readSkillSettings } from '../hermes/settings.ts'
import { savingsFile } from '../hooks/rtk/settings.ts'
import { contains } from '../paths.ts'
import { journalFile } from '../store/journal.ts'

const SETTLE_MS = 150
const NOISE = /[/\\](\.git|node_modules|__pycache__|\.?venv|index-cache|satchel-staging)$/

/** Calls `onChange` soon after anyone changes a skill or a config. Returns a function that stops. */
export function watchHome(home: Home, onChange: () => void): () => Promise<void> {
  const files = [
    path.join(home.root, 'config.yaml'),
    configPathOf(home),
    journalFile(home),
    savingsFile(home),
    ...composerFiles(home),
  ]
  const outside = (): string[] => [...readSkillSettings(home).externalFolders, configPathOf(home)]
  let targets = [home.skills, ...files, ...outside()]
  let timer: NodeJS.Timeout | undefined

  // The home itself is watched, so that a target is noticed when it first appears.
  const watcher = watch(
    [home.root, ...outside().filter((target) => !contains(home.root, target))],
    {
      ignoreInitial: true,
      ignorePermissionErrors: true,
      ignored: (file) =>
        NOISE.test(file) ||
        !targets.some((target) => contains(target, file) || contains(file, target)),
    },
  )

  function settle(): void {
    const added = outside().filter((target) => !targets.includes(target))
    targets = [...targets, ...added]
    if (added.length > 0) watcher.add(added)
    onChange()
  }

  function schedule(): void {
    clearTimeout(timer)
    timer = setTimeout(settle, SETTLE_MS)
  }

  // `ready` counts too, for what changed while the first scan ran. So does running out of watches.
  watcher.on('all', schedule).on('ready', schedule).on('error', schedule)
  return () => {
    clearTimeout(timer)
    return watcher.close()
  }
}
