// Reads and writes a file outside `skills/`, as History sees it.
import { readdirSync, rmSync } from 'node:fs'
import path from 'node:path'
import { attempt, changedMeanwhile } from '../base/errors.ts'
import { readIfExists, replaceFile } from '../base/files.ts'
import { remove } from '../base/folders.ts'
import { sha256 } from '../base/hash.ts'
import { contains } from '../base/paths.ts'
import type { Patience } from '../base/patience.ts'
import type { Home } from '../hermes/home.ts'
import { mask, unmask } from './masking.ts'
import type { FileChange } from './records.ts'

type Tracked = Pick<FileChange, 'path' | 'isMasked'>

export function readTracked({ path: file, isMasked }: Tracked): Buffer | undefined {
  const data = readIfExists(file)
  return data && isMasked ? mask(data) : data
}

export function trackedHash(file: Tracked): string | null {
  const data = readTracked(file)
  return data ? sha256(data) : null
}

/** Safe to run again. Throws, and leaves the file as it is, if someone else has changed it. */
export function writeTracked(
  home: Home,
  change: FileChange,
  content: (hash: string) => Buffer,
  patience: Patience,
): void {
  const { path: file, before, after, isMasked } = change
  if (trackedHash(change) === after) return
  const check = (): void => {
    if (trackedHash(change) !== before) throw changedMeanwhile(file)
  }
  check()
  if (after) {
    const data = isMasked ? unmask(home, file, content(after)) : content(after)
    return replaceFile(file, data, { check, patience, isUnderLock: true })
  }
  patience.retry(() => rmSync(file))
  const folder = path.dirname(file)
  if (contains(home.plugins, path.dirname(folder))) attempt(() => removeIfSpent(folder))
}

/** Hermes would list what is left of a plugin. */
function removeIfSpent(folder: string): void {
  if (readdirSync(folder).every((name) => name === '__pycache__')) remove(folder)
}
