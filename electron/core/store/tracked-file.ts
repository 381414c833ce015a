// Reads and writes a file outside `skills/`, as History sees it.
import { readdirSync, rmSync } from 'node:fs'
import path from 'node:path'
import type { Home } from '../hermes/home.ts'
import { contains } from '../paths.ts'
import { readIfExists, replaceFile } from './files.ts'
import { mask, unmask } from './masking.ts'
import type { FileChange } from './records.ts'
import { sha256 } from './tree.ts'

type Tracked = Pick<FileChange, 'path' | 'isMasked'>

export function readTracked({ path: file, isMasked }: Tracked): Buffer | undefined {
  const data = readIfExists(file)
  return data && isMasked ? mask(data) : data
}

export function trackedHash(file: Tracked): string | null {
  const data = readTracked(file)
  return data ? sha256(data) : null
}

/** Does nothing if the file is not as the change found it, so it is safe to run again. */
export function writeTracked(
  home: Home,
  change: FileChange,
  content: (hash: string) => Buffer,
): void {
  const { path: file, before, after, isMasked } = change
  if (trackedHash(change) !== before) return
  if (after)
    return replaceFile(file, isMasked ? unmask(home, file, content(after)) : content(after))
  rmSync(file)
  const folder = path.dirname(file)
  const isPlugin = contains(home.plugins, path.dirname(folder))
  if (isPlugin && readdirSync(folder).every((name) => name === '__pycache__'))
    rmSync(folder, { recursive: true })
}
