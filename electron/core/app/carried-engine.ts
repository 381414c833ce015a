// A container has none of this computer's programs, so a home that is mounted into one carries the
// composer's engine along. The plugin runs it with the container's own Node.
import { existsSync, mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import manifest from '../../../package.json' with { type: 'json' }
import { toProblem } from '../base/errors.ts'
import { readIfExists } from '../base/files.ts'
import { giveToFolderOwner, makeFolder } from '../base/owner.ts'
import { contains } from '../base/paths.ts'
import type { Task } from '../base/task.ts'
import type { Home } from '../hermes/home.ts'
import { hasComposer } from '../hooks/launcher.ts'
import { carriedEngineFolder, readMount } from '../hooks/mount.ts'

declare const CORE_DIGEST: string

const STAMP = 'version'
/** Containers run Linux, whatever their host does. */
const PLATFORM = `linux-${process.arch}`

/** Makes the copy once Hermes is known to run elsewhere, and keeps it at this version. Never throws. */
export async function refreshCarriedEngine(home: Home, task: Task = {}): Promise<void> {
  const folder = carriedEngineFolder(home)
  const stamp = `${manifest.version} ${CORE_DIGEST}\n`
  try {
    if (!hasComposer(home) || !(existsSync(folder) || readMount(home))) return
    if (readIfExists(path.join(folder, STAMP))?.toString() === stamp) return
    const { readEngineFiles } = await import('../remote/engine-files.ts')
    const engine = await readEngineFiles(appRootAbove(import.meta.dirname), PLATFORM)
    if (!engine) return
    const files = [...engine.files].filter(([file]) => !contains('dist/node', file))
    replaceFolder(folder, [...files, [STAMP, stamp]])
  } catch (error) {
    task.onWarning?.(
      `The composer's engine was not copied to ${folder}. ${toProblem(error).message}`,
    )
  }
}

function appRootAbove(folder: string): string {
  const parent = path.dirname(folder)
  const isRoot = parent === folder || existsSync(path.join(folder, 'dist', 'cli'))
  return isRoot ? folder : appRootAbove(parent)
}

function replaceFolder(folder: string, files: readonly [string, Buffer | string][]): void {
  makeFolder(path.dirname(folder))
  const scratch = mkdtempSync(`${folder}-`)
  try {
    const fresh = path.join(scratch, 'fresh')
    for (const [file, data] of files) {
      makeFolder(path.dirname(path.join(fresh, file)))
      writeFileSync(path.join(fresh, file), data)
    }
    if (existsSync(folder)) renameSync(folder, path.join(scratch, 'old'))
    renameSync(fresh, folder)
    giveToFolderOwner(folder)
  } finally {
    rmSync(scratch, { recursive: true, force: true })
  }
}
