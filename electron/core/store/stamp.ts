import { hash } from 'node:crypto'
import { lstatSync, readdirSync, statSync } from 'node:fs'
import path from 'node:path'

/** What a folder looks like without reading its files. */
export interface Glance {
  /** Changes with every write. Null if a write could still come within the same tick of the clock. */
  readonly stamp: string | null
  readonly bytes: number
  readonly files: number
}

const CLOCK_TICK_MS = 20
/** For file systems that count whole seconds, or pairs of them. */
const COARSE_TICK_MS = 2000

/** For one file: it changes with every write, and is empty if there is none. */
export function stampOf(file: string): string {
  try {
    const { ino, size, ctimeMs } = statSync(file)
    return `${ino} ${size} ${ctimeMs}`
  } catch {
    return ''
  }
}

export function glanceAt(folder: string): Glance {
  const now = Date.now()
  let [text, bytes, files, isSettled] = ['', 0, 0, true]

  function visit(parent: string): void {
    for (const name of readdirSync(parent)) {
      const location = parent + path.sep + name
      const stats = lstatSync(location)
      text += `${name}\0`
      if (stats.isDirectory()) {
        visit(location)
        text += '\0'
        continue
      }
      const { size, mtimeMs, ctimeMs, ino } = stats
      text += `${size} ${mtimeMs} ${ctimeMs} ${ino}\0`
      bytes += size
      files += 1
      isSettled &&= ctimeMs + (ctimeMs % 1000 === 0 ? COARSE_TICK_MS : CLOCK_TICK_MS) < now
    }
  }

  visit(folder)
  return { stamp: isSettled ? hash('sha1', text, 'base64') : null, bytes, files }
}
