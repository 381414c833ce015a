// The sources that a backup has a copy of, since only its own computer had them.
import { existsSync } from 'node:fs'
import path from 'node:path'
import type { Entry } from '../../../shared/sources.ts'
import { hashOfFile, replaceFile } from '../base/files.ts'
import { sha256 } from '../base/hash.ts'
import { contains, nativePath } from '../base/paths.ts'
import { EXECUTABLE_MODE, FILE_MODE } from '../base/tree.ts'
import { digestOf } from '../store/marks.ts'
import type { PlanningContext } from '../sync/planner.ts'
import type { Backup, Manifest } from './format.ts'

type Copy = Manifest['copies'][number]

/** Where the copy lies in a home. Its name may be its plugin's, and the digest keeps versions apart. */
export function placeOfCopy(root: string, { name, files }: Copy): string {
  return path.join(root, 'backups', digestOf(files).slice(0, 12), name)
}

export function withCopy(entry: Entry, copy: Copy, root: string): Entry {
  const { git: _, branch: _b, commit: _c, only: _o, archive: _a, sha256: _s, ...rest } = entry
  return { ...rest, path: placeOfCopy(root, copy) }
}

/**
 * Whether this computer has the source too, so that its updates can go on flowing. Nobody else's
 * file gets to name a folder here, unless that holds the very files that it brings anyway.
 */
export async function isSourceHere(
  entry: Entry,
  copy: Copy,
  { home: madeOf }: Backup,
  isMine: boolean,
  { fetcher, task }: PlanningContext,
): Promise<boolean> {
  const place = entry.archive ?? entry.path
  if (place && (!existsSync(place) || contains(path.join(madeOf, 'satchel'), place))) return false
  try {
    if (entry.archive) return hashOfFile(entry.archive) === entry.sha256
    const { fileSystem, commit } = await fetcher.open(entry, task)
    if (commit !== null) return true
    const matches = await Promise.all(
      copy.files.map(async ({ path: file, hash }) => {
        const node = fileSystem.resolve(file)
        return node.type === 'file' && (isMine || sha256(await node.read()) === hash)
      }),
    )
    return matches.length > 0 && matches.every(Boolean)
  } catch {
    task.signal?.throwIfAborted()
    return false
  }
}

/** Like a fetch, this is no part of the operation. */
export function writeCopy({ contents }: Backup, copy: Copy, root: string): void {
  const place = placeOfCopy(root, copy)
  for (const { path: file, hash, mode } of copy.files) {
    const target = nativePath(place, file)
    // The user may have worked on it since an earlier opening.
    if (!existsSync(target))
      replaceFile(target, contents.get(hash) ?? '', {
        mode: mode === EXECUTABLE_MODE ? EXECUTABLE_MODE : FILE_MODE,
      })
  }
}
