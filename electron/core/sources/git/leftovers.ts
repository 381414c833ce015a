import { readdirSync, rmSync } from 'node:fs'
import path from 'node:path'
import { ifExists } from '../../base/errors.ts'

/** Locks, and downloads that were still arriving. A `.keep` is fetch's lock on a new pack. */
const LEFTOVER = /\.lock$|^shallow_|^tmp_\w+$|^objects[/\\].*(?:\btmp_\w+|\.keep|\.temp)$/

/** Deletes what a stopped git leaves in a repository. The caller holds the cache's lock. */
export function removeLeftovers(repository: string): void {
  const files = ifExists(() => readdirSync(repository, { recursive: true, encoding: 'utf8' })) ?? []
  for (const file of files) if (LEFTOVER.test(file)) removeAll(path.join(repository, file))
}

/** Windows may not yet have closed the files of a process that has ended. */
export function removeAll(location: string): void {
  rmSync(location, { recursive: true, force: true, maxRetries: 5 })
}
