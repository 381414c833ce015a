import { mkdirSync, renameSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { bytesOnDisk, filesOnDisk, freeUp } from '../../base/disk-use.ts'
import { errorMessage } from '../../base/errors.ts'
import { readIfExists, replaceFile } from '../../base/files.ts'
import { temporaryFolder } from '../../base/temporary-folder.ts'
import type { CommitEntry } from './commit-file-system.ts'
import { removeAll } from './leftovers.ts'
import { runGit } from './run.ts'
import { feedGit } from './transfer.ts'

/** Less is only the difference between two ways to pack the same. */
const LEAST_GAIN_BYTES = 1024

/** A file that is missing is no damage: it is fetched when it is needed. */
export function isSound(repository: string, signal?: AbortSignal): Promise<boolean> {
  const args = ['rev-list', '--all', '--objects', '--filter=blob:none', '--quiet']
  return runGit(repository, args, { signal }).then(
    () => true,
    (error: unknown) => errorMessage(error).includes('spawn git ENOENT'),
  )
}

/** Of those objects that the repository has. */
export async function sizesOf(
  repository: string,
  ids: Iterable<string>,
): Promise<Map<string, number>> {
  const listing = await feedGit(repository, ['cat-file', '--batch-check', '--buffer'], ids)
  return new Map(
    listing.matchAll(/^(\w+) \w+ (\d+)$/gm).map(([, id = '', size]) => [id, Number(size)]),
  )
}

/** The versions that these commits gave to files at these paths, and that the repository lacks. */
export async function missingVersions(
  repository: string,
  commits: readonly string[],
  pathspecs: readonly string[],
): Promise<Map<string, string>> {
  const args = ['diff-tree', '--stdin', '-r', '-m', '--root', '--no-renames', '--', ...pathspecs]
  const versions = new Map<string, string>()
  let current = ''
  const listing = await feedGit(repository, args, commits)
  for (const [, commit, blob] of listing.matchAll(/^(\w+)$|^:\d+ 1[02]\d+ \w+ (\w+)/gm))
    if (blob) versions.set(blob, current)
    else current = commit ?? ''
  for (const id of (await sizesOf(repository, versions.keys())).keys()) versions.delete(id)
  return versions
}

/** git sees a pack once it has an index, so those go last. */
export function moveObjects(from: string, to: string): void {
  for (const file of [...filesOnDisk(from).keys()].toSorted((a, b) => isIndex(a) - isIndex(b))) {
    const target = path.join(to, path.relative(from, file))
    mkdirSync(path.dirname(target), { recursive: true })
    renameSync(file, target)
  }
}

/**
 * Leaves only these commits, without their history, and these of their trees and blobs. Gives the
 * bytes freed. The new pack is made even in a dry run, since nothing else tells its size.
 */
export async function trimObjects(
  repository: string,
  commits: readonly string[],
  kept: readonly CommitEntry[],
  options: { readonly dryRun?: boolean; readonly signal?: AbortSignal },
): Promise<number> {
  using scratch = options.dryRun ? temporaryFolder() : undefined
  const staged = path.join(scratch?.path ?? repository, 'tmp_trimmed')
  const trees = commits.map((commit) => `${commit}^{tree}`)
  const roots = await feedGit(repository, ['cat-file', '--batch-check=%(objectname)'], trees)
  // A name lets git find the other versions of a file.
  const named = kept.map(({ id, path: file }) => `${id} ${file.replaceAll('\n', ' ').slice(-100)}`)
  try {
    const objects = [...commits, ...roots.split('\n').filter(Boolean), ...named]
    await writePack(repository, objects, staged, options.signal)
    const gain = bytesOnDisk(path.join(repository, 'objects')) - bytesOnDisk(staged)
    if (gain < LEAST_GAIN_BYTES) return 0
    return options.dryRun ? gain : gain - (await swapPacks(repository, staged, commits))
  } finally {
    removeAll(staged)
  }
}

/** Into an object folder of its own, since git begins a pack in whichever it is given. */
async function writePack(
  repository: string,
  objects: readonly string[],
  staged: string,
  signal?: AbortSignal,
): Promise<void> {
  for (const name of ['pack', 'info']) mkdirSync(path.join(staged, name), { recursive: true })
  writeFileSync(path.join(staged, 'info', 'alternates'), `${path.join(repository, 'objects')}\n`)
  const args = [
    'pack-objects',
    '--progress',
    '--delta-base-offset',
    path.join(staged, 'pack', 'pack'),
  ]
  await feedGit(repository, args, objects, { signal, env: { GIT_OBJECT_DIRECTORY: staged } })
  removeAll(path.join(staged, 'info'))
}

/** In an order that a crash may cut short. Gives the bytes of the old files that would not go. */
async function swapPacks(
  repository: string,
  staged: string,
  commits: readonly string[],
): Promise<number> {
  const objects = path.join(repository, 'objects')
  // It tells a fetch that what this pack lacks is left out on purpose.
  for (const file of filesOnDisk(staged).keys())
    if (file.endsWith('.pack')) writeFileSync(file.replace(/pack$/, 'promisor'), '')
  const old = filesOnDisk(objects)
  for (const file of filesOnDisk(staged).keys())
    old.delete(path.join(objects, path.relative(staged, file)))
  moveObjects(staged, objects)

  const shallow = path.join(repository, 'shallow')
  const cuts = commits.map((commit) => `${commit}\n`).join('')
  replaceFile(shallow, `${readIfExists(shallow)?.toString() ?? ''}${cuts}`)
  await keepRefsTo(repository, commits)
  const going = [...old.keys()].toSorted((a, b) => isIndex(b) - isIndex(a))
  const left = old.values().reduce((sum, size) => sum + size, 0) - freeUp(going)
  if (left === 0) replaceFile(shallow, cuts)
  return left
}

async function keepRefsTo(repository: string, commits: readonly string[]): Promise<void> {
  const listing = await runGit(repository, ['for-each-ref', '--format=%(objectname) %(refname)'])
  const refs = [...listing.matchAll(/^(\w+) (.+)$/gm)]
  const { kept = [], gone = [] } = Object.groupBy(refs, ([, id = '', ref = '']) =>
    commits.includes(id) && ref.startsWith('refs/satchel/') ? 'kept' : 'gone',
  )
  const unnamed = commits.filter((commit) => !kept.some(([, id]) => id === commit))
  await feedGit(
    repository,
    ['-c', 'core.hooksPath=/dev/null', 'update-ref', '--stdin'],
    [
      ...gone.map(([, , ref]) => `delete ${ref}`),
      ...unnamed.map((commit) => `update refs/satchel/${commit} ${commit}`),
    ],
  )
}

function isIndex(file: string): number {
  return Number(file.endsWith('.idx'))
}
