// Where each repository's cache lies, and who may change it.
import { mkdirSync, readdirSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { ifExists } from '../../base/errors.ts'
import { sha256 } from '../../base/hash.ts'
import { withTemporaryLock } from '../../base/lock.ts'
import { giveToFolderOwner } from '../../base/owner.ts'
import type { Task } from '../../base/task.ts'
import { repositoryName, sameRepositoryKey } from '../reference.ts'
import { removeAll } from './leftovers.ts'

/** Has an empty file for each submodule that was fetched, named like the folder of its cache. */
const SUBMODULES = 'submodules'

/** Has the cache of a submodule kept for as long as this one is. */
export function noteSubmodule(folder: string, url: string): void {
  const notes = path.join(folder, SUBMODULES)
  mkdirSync(notes, { recursive: true })
  writeFileSync(path.join(notes, path.basename(cacheFolder('', url))), '')
  giveToFolderOwner(notes)
}

/** The caches that were fetched for the submodules of this one. */
export function submoduleCaches(folder: string): string[] {
  const names = ifExists(() => readdirSync(path.join(folder, SUBMODULES))) ?? []
  return names.map((name) => path.join(path.dirname(folder), name))
}

export function deleteCache(folder: string, task: Task = {}): Promise<void> {
  return withCacheLock(folder, () => removeAll(folder), task)
}

export function withCacheLock<T>(
  folder: string,
  work: () => T | Promise<T>,
  task: Task,
): Promise<T> {
  const owned = async (): Promise<T> => {
    try {
      return await work()
    } finally {
      giveToFolderOwner(folder)
    }
  }
  return withTemporaryLock(`${folder}.lock`, owned, task)
}

export function repositoryIn(folder: string): string {
  return path.join(folder, 'repository.git')
}

export function cacheFolder(cacheRoot: string, url: string): string {
  const readable = repositoryName(url)
    .replace(/[^\w.-]/g, '')
    .slice(0, 32)
  return path.join(cacheRoot, `${readable}-${sha256(sameRepositoryKey(url)).slice(0, 12)}`)
}
