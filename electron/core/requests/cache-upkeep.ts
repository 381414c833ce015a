// Keeps the caches to what is in use: all of them when asked, and otherwise those that have grown.
import { existsSync, readdirSync } from 'node:fs'
import path from 'node:path'
import { bytesOnDisk } from '../base/disk-use.ts'
import { errorCode, errorMessage, ifExists, SatchelError } from '../base/errors.ts'
import { LIMITS } from '../base/limits.ts'
import { statsAt } from '../base/paths.ts'
import type { Home } from '../hermes/home.ts'
import { DAY_MS } from '../history/retention.ts'
import { downloadsRoot } from '../sources/downloads/kept.ts'
import { cacheRoot } from '../sources/fetcher.ts'
import { deleteCache, repositoryIn, submoduleCaches } from '../sources/git/cache-folder.ts'
import { isSound } from '../sources/git/objects.ts'
import { completeCopies } from '../sources/git/partial-copies.ts'
import { hasGrown, submoduleCommits, trimCache, type TrimOptions } from '../sources/git/trim.ts'
import { readState } from '../store/state.ts'
import { cacheNeeds, type Needs } from './cache-needs.ts'
import { unusedAmong } from './unused-caches.ts'

export function cacheBytes(home: Home): number {
  return bytesOnDisk(cacheRoot(home)) + bytesOnDisk(downloadsRoot(home))
}

/** Frees what no entry, waiting update or tap needs. Gives the bytes that went, or would. */
export async function pruneCaches(home: Home, options: TrimOptions = {}): Promise<number> {
  const folders = gitCaches(home)
  if (folders.length === 0) return 0
  const unused = new Set(unusedAmong(home, folders))
  const needs = await withSubmodules(cacheNeeds(home, readState(home)))
  let freed = 0
  // Those that go whole come first: a trim takes a little room, and the disk may be full.
  for (const [done, folder] of [...new Set([...unused, ...folders])].entries()) {
    options.signal?.throwIfAborted()
    options.onProgress?.({ message: 'Freeing the cache', fraction: done / folders.length })
    const own = needs.get(folder)
    if (unused.has(folder)) freed += await drop(folder, options)
    else if (own)
      freed += await trimCache(folder, own, options).catch((error: unknown) =>
        discard(folder, error, options),
      )
  }
  return freed
}

/** Deletes the caches of sources that were only looked at, or that an entry has since left. */
export async function dropForgottenCaches(home: Home): Promise<void> {
  const isOld = (folder: string): boolean =>
    Date.now() - (statsAt(repositoryIn(folder))?.mtimeMs ?? 0) > DAY_MS
  for (const folder of unusedAmong(home, gitCaches(home).filter(isOld))) await deleteCache(folder)
}

/** After a sync, or a fetch of taps. It is housekeeping, so a failure is left for the next time. */
export async function tendCaches(home: Home, hasChanged: boolean): Promise<void> {
  const folders = gitCaches(home)
  const grown = folders.filter(hasGrown)
  if (folders.length === 0 || (!hasChanged && grown.length === 0)) return
  try {
    const direct = cacheNeeds(home, readState(home))
    const needs = grown.length > 0 ? await withSubmodules(direct) : direct
    for (const [folder, own] of needs) {
      if (!folders.includes(folder)) continue
      await completeCopies(folder, own).catch(() => undefined)
      if (grown.includes(folder)) await trimCache(folder, own, { isAutomatic: true }).catch(() => 0)
    }
  } catch {
    // Nothing depends on it.
  }
}

/** One that git cannot read is of no use, and is fetched anew. */
async function discard(folder: string, error: unknown, options: TrimOptions): Promise<number> {
  options.signal?.throwIfAborted()
  if (!(await isSound(repositoryIn(folder)))) return drop(folder, options)
  if (error instanceof SatchelError || errorCode(error)) throw error
  const cause = /^(?:fatal|error): (.*)/m.exec(errorMessage(error))?.[1] ?? errorMessage(error)
  throw new SatchelError(
    'git-failed',
    `The cache ${folder} could not be freed: ${cause}`,
    'Try again, or delete that folder: it is fetched anew.',
  )
}

async function drop(folder: string, options: TrimOptions): Promise<number> {
  const bytes = bytesOnDisk(folder)
  if (!options.dryRun) await deleteCache(folder, options)
  return bytes
}

function gitCaches(home: Home): string[] {
  const root = cacheRoot(home)
  return (ifExists(() => readdirSync(root)) ?? [])
    .map((name) => path.join(root, name))
    .filter((folder) => existsSync(repositoryIn(folder)))
}

/** The cache of a source names those of all its submodules, however deep. */
async function withSubmodules(direct: Needs): Promise<Needs> {
  const needs = new Map(direct)
  for (const [folder, own] of direct) {
    const caches = submoduleCaches(folder).filter((one) => existsSync(repositoryIn(one)))
    let commits = caches.length > 0 ? await submoduleCommits(folder, own).catch(() => []) : []
    for (let depth = 0; commits.length > 0 && depth < LIMITS.submoduleDepth; depth += 1) {
      const pinned = [...new Set(commits)].map((commit) => ({ commit, isWhole: true }))
      commits = []
      for (const cache of caches) {
        needs.set(cache, [...(needs.get(cache) ?? []), ...pinned])
        commits.push(...(await submoduleCommits(cache, pinned).catch(() => [])))
      }
    }
  }
  return needs
}
