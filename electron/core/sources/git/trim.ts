// Cuts a cache down to what is in use. Whatever goes can be fetched again.
import { readdirSync, readFileSync } from 'node:fs'
import path from 'node:path'
import { bytesOnDisk, filesOnDisk, freeUp } from '../../base/disk-use.ts'
import { attempt } from '../../base/errors.ts'
import { replaceFile } from '../../base/files.ts'
import type { Task } from '../../base/task.ts'
import { lfsPointer } from '../lfs.ts'
import { MAX_STUB_BYTES } from '../link-stub.ts'
import { BlobReader } from './blob-reader.ts'
import { repositoryIn, withCacheLock } from './cache-folder.ts'
import { FOLDER, listCommit, SUBMODULE, type CommitEntry } from './commit-file-system.ts'
import { removeAll, removeLeftovers } from './leftovers.ts'
import {
  filesOfItems,
  filesOfPrograms,
  filesToPlanWith,
  isDocument,
  type Need,
} from './needed-files.ts'
import { hasNote, IS_SERVED_WHOLE, TRIMMED } from './notes.ts'
import { trimObjects } from './objects.ts'
import { unneededCopies } from './partial-copies.ts'
import { feedGit } from './transfer.ts'

export interface TrimOptions extends Task {
  readonly dryRun?: boolean
  /** Keeps the files that its server would hand out again only with all the others. */
  readonly isAutomatic?: boolean
}

const LEAST_TRIMMED_BYTES = 10 * 1024 ** 2
const LEAST_GROWTH_BYTES = 4 * 1024 ** 2
const MOST_PACK_FILES = 200

/** Whether it has grown enough to be worth a trim that nobody asked for. */
export function hasGrown(folder: string): boolean {
  const repository = repositoryIn(folder)
  const last = Number(attempt(() => readFileSync(path.join(repository, TRIMMED), 'utf8'))) || 0
  const packs = attempt(() => readdirSync(path.join(repository, 'objects', 'pack'))) ?? []
  // One download that had to be whole has nothing to spare.
  const isOneDownload = packs.filter((name) => name.endsWith('.pack')).length === 1
  if (isOneDownload && hasNote(repository, IS_SERVED_WHOLE)) return false
  const allowed = Math.max(LEAST_TRIMMED_BYTES, last + Math.max(LEAST_GROWTH_BYTES, last / 2))
  return packs.length > MOST_PACK_FILES || storedBytes(folder) > allowed
}

/** Gives the bytes that were freed, or would be. */
export function trimCache(
  folder: string,
  needs: readonly Need[],
  options: TrimOptions = {},
): Promise<number> {
  const trim = async (): Promise<number> => {
    const repository = repositoryIn(folder)
    if (!options.dryRun) removeLeftovers(repository)
    await using reader = new BlobReader(repository)
    const commits = await neededCommits(repository, needs)
    const keepsAll = options.isAutomatic && hasNote(repository, IS_SERVED_WHOLE)
    const kept = new Map<string, CommitEntry>()
    const read = new Map<string, CommitEntry>()
    for (const [commit, own] of commits) {
      options.signal?.throwIfAborted()
      const entries = await listCommit(repository, commit)
      const scope = own.flatMap((need) => need.scope ?? [])
      const used = await filesInUse(entries, own, reader)
      const beside =
        keepsAll && scope.length > 0 ? entries.filter(isPresent) : filesToPlanWith(entries, scope)
      const documents = scope.length > 0 ? beside.filter(isDocument) : []
      for (const entry of [...entries.filter(({ mode }) => mode === FOLDER), ...used, ...beside])
        kept.set(entry.id, entry)
      for (const entry of [...used, ...documents]) read.set(entry.id, entry)
    }
    const unneeded = [
      ...(await unneededCopies(folder, needs, reader)),
      ...(await unneededLfsFiles(folder, read.values(), reader)),
    ]
    // Windows deletes no pack that is open.
    await reader[Symbol.asyncDispose]()
    const freed =
      (await trimObjects(repository, [...commits.keys()], [...kept.values()], options)) +
      freeUp(unneeded, options.dryRun)
    if (options.dryRun) return freed
    if (!options.isAutomatic) removeAll(path.join(repository, IS_SERVED_WHOLE))
    replaceFile(path.join(repository, TRIMMED), String(storedBytes(folder)))
    return freed
  }
  return withCacheLock(folder, trim, options)
}

/** The commits at which these commits hold their submodules. */
export async function submoduleCommits(folder: string, needs: readonly Need[]): Promise<string[]> {
  const repository = repositoryIn(folder)
  const found: string[] = []
  for (const commit of (await neededCommits(repository, needs)).keys())
    for (const { mode, id } of await listCommit(repository, commit))
      if (mode === SUBMODULE) found.push(id)
  return found
}

function isPresent({ size }: CommitEntry): boolean {
  return size !== undefined
}

async function filesInUse(
  entries: readonly CommitEntry[],
  needs: readonly Need[],
  reader: BlobReader,
): Promise<CommitEntry[]> {
  if (needs.some(({ isWhole }) => isWhole)) return entries.filter(isPresent)
  const items = needs.flatMap(({ item }) => item ?? [])
  const programs = needs.flatMap((need) => need.programs ?? [])
  return [
    ...(await filesOfItems(entries, items, reader)),
    ...(await filesOfPrograms(entries, programs, reader)),
  ]
}

function storedBytes(folder: string): number {
  return bytesOnDisk(repositoryIn(folder)) + bytesOnDisk(path.join(folder, 'lfs.git'))
}

/** By their full ids. One that the cache lacks needs nothing. */
async function neededCommits(
  repository: string,
  needs: readonly Need[],
): Promise<Map<string, Need[]>> {
  const names = [...new Set(needs.map(({ commit }) => commit))]
  const asked = names.map((name) => `${name}^{commit}`)
  const lines = (await feedGit(repository, ['cat-file', '--batch-check'], asked)).split('\n')
  const ids = new Map(names.map((name, at) => [name, /^(\w+) commit /.exec(lines[at] ?? '')?.[1]]))
  const commits = Map.groupBy(needs, ({ commit }) => ids.get(commit) ?? '')
  commits.delete('')
  return commits
}

/** Every pointer is small enough to stay, so only those that a plan reads count. */
async function unneededLfsFiles(
  folder: string,
  read: Iterable<CommitEntry>,
  reader: BlobReader,
): Promise<string[]> {
  const stored = [...filesOnDisk(path.join(folder, 'lfs.git', 'lfs', 'objects')).keys()]
  if (stored.length === 0) return []
  const small = [...read].filter(({ size = Infinity }) => size <= MAX_STUB_BYTES)
  const contents = await Promise.all(small.map(({ id }) => reader.read(id)))
  const named = new Set(contents.map((data) => lfsPointer(data)?.oid))
  return stored.filter((file) => !named.has(path.basename(file)))
}
