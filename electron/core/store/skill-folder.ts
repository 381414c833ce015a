// Looks at one skill folder on disk, and tells its content from what it only carries.
import { hash } from 'node:crypto'
import { lstatSync, readdirSync, readFileSync, readlinkSync, type Stats } from 'node:fs'
import { extname } from 'node:path'
import { compareText } from '../../../shared/words.ts'
import { carriedKind, ENVIRONMENT_MARKERS } from '../base/carried.ts'
import { errorCode, ifExists } from '../base/errors.ts'
import { PERMISSION_BITS } from '../base/folders.ts'
import { sha256 } from '../base/hash.ts'
import { LIMITS } from '../base/limits.ts'
import { ancestorsOf, statsAt, joinPath, nativePath, parentOf } from '../base/paths.ts'
import { Patience } from '../base/patience.ts'
import { settledStamp } from '../base/stamp.ts'
import { CARRIED_HASH, FILE_MODE, FOLDER_MODE, sortTree } from '../base/tree.ts'
import type { KeepContent, Tree, TreeFile } from '../base/tree.ts'
import { SKILL_FILE } from '../hermes/rules.ts'
import type { ItemRecord } from './records.ts'

export interface ListedFile {
  readonly path: string
  readonly stats: Stats
}

/** A skill folder, without a byte of any file having been read. */
export interface SkillFolder {
  readonly location: string
  readonly files: readonly ListedFile[]
  /** The entries of its tree that have no content: folders, and stand-ins for carried files. */
  readonly others: readonly TreeFile[]
  /** The outermost paths of what is carried. */
  readonly carried: readonly string[]
}

/** What upstream installed counts as content wherever it can, however much else there is. */
export type Installed = Pick<ItemRecord, 'base'> | null | undefined

/** For a file that a virus scanner has locked. Short, since even a look at the home waits for it. */
const READ_PATIENCE_MS = 700
/** What Node makes of a byte that is not UTF-8. */
const REPLACEMENT = '\uFFFD'

/** Null if nothing is there. Links are recorded, never followed. */
export function readTree(location: string, record: Installed, keep?: KeepContent): Tree | null {
  const folder = listSkillFolder(location, record)
  return folder && treeOf(folder, keep)
}

export function treeOf({ location, files, others }: SkillFolder, keep?: KeepContent): Tree {
  const patience = new Patience(READ_PATIENCE_MS)
  const read = ({ path, stats }: ListedFile): TreeFile => {
    const file = nativePath(location, path)
    const data = stats.isFile()
      ? patience.retry(() => readFileSync(file), ['EBUSY'])
      : readlinkSync(file, 'buffer')
    const digest = sha256(data)
    keep?.(digest, data)
    return { path, hash: digest, mode: stats.isFile() ? stats.mode & PERMISSION_BITS : 'link' }
  }
  return sortTree([...files.flatMap((file) => ifExists(() => read(file)) ?? []), ...others])
}

/** Changes with every write. Null if a write could still come within the same tick of the clock. */
export function stampOfFolder({ files, others }: SkillFolder, lookedAt: number): string | null {
  let text = others.map(({ path, mode }) => `${path} ${mode}\0`).join('')
  for (const { path, stats } of files) {
    const stamp = settledStamp(stats, lookedAt)
    if (!stamp) return null
    text += `${path}\0${stamp}\0`
  }
  return hash('sha1', text, 'base64')
}

export function listSkillFolder(location: string, record: Installed): SkillFolder | null {
  const root = statsAt(location)
  if (!root) return null
  if (!root.isDirectory()) {
    const isContent = isVersionable(root)
    return {
      location,
      files: isContent ? [{ path: '', stats: root }] : [],
      others: [],
      carried: [],
    }
  }

  const installed = new InstalledPaths(record)
  const walked = walk(location, installed)
  const carried = [...walked.carried]
  const others: TreeFile[] = []
  const fitting = <T extends { path: string }>(all: T[], limit: number, weigh: Weigh<T>): T[] => {
    const { kept, dropped } = dropHeaviest(all, installed, limit, weigh)
    for (const path of dropped) carried.push(path)
    return kept
  }

  // By number first, so that a folder of ten thousand files costs no look at any of them.
  const listed: ListedFile[] = []
  for (const { path } of fitting(walked.files, LIMITS.addedFiles, () => 1)) {
    const stats = statsAt(nativePath(location, path))
    if (stats && isVersionable(stats)) listed.push({ path, stats })
    else if (stats) {
      carried.push(path)
      if (installed.has(path)) others.push({ path, hash: CARRIED_HASH, mode: FILE_MODE })
    }
  }
  const files = fitting(listed, LIMITS.itemBytes, ({ stats }) => stats.size)

  const folders = notableFolders(folderMode(root), walked.folders, [...files, ...others], carried)
  return { location, files, others: [...others, ...folders], carried }
}

/** A tree lists a folder only if it is empty, or has a mode of its own. */
function notableFolders(
  rootMode: number,
  all: Walked['folders'],
  files: readonly { path: string }[],
  carried: readonly string[],
): TreeFile[] {
  const found: TreeFile[] =
    rootMode === FOLDER_MODE ? [] : [{ path: '/', hash: '', mode: rootMode }]
  if (all.length === 0) return found
  const away = new Set(carried)
  const folders = all.filter(
    ({ path }) => away.size === 0 || ![path, ...ancestorsOf(path)].some((one) => away.has(one)),
  )
  const filled = new Set([...files, ...folders].map(({ path }) => parentOf(path)))
  for (const { path, mode } of folders)
    if (mode !== FOLDER_MODE || !filled.has(path)) found.push({ path: `${path}/`, hash: '', mode })
  return found
}

function isVersionable(stats: Stats): boolean {
  return stats.isSymbolicLink() || (stats.isFile() && stats.size <= LIMITS.fileBytes)
}

function folderMode({ mode }: Stats): number {
  return process.platform === 'win32' ? FOLDER_MODE : mode & PERMISSION_BITS
}

interface Walked {
  readonly files: { readonly path: string }[]
  readonly folders: { readonly path: string; readonly mode: number }[]
  readonly carried: string[]
}

function walk(location: string, installed: InstalledPaths): Walked {
  const found: Walked = { files: [], folders: [], carried: [] }

  function visit(folder: string, depth: number): void {
    const native = nativePath(location, folder)
    const isAdded = (): boolean => !installed.has(folder)
    const entries = unlessDenied(() => readdirSync(native, { withFileTypes: true }), isAdded)
    if (!entries) return void found.carried.push(folder)
    if (folder) {
      const isEnvironment = entries.some(({ name }) => ENVIRONMENT_MARKERS.has(name))
      if ((isEnvironment || depth > LIMITS.depth) && isAdded())
        return void found.carried.push(folder)
      found.folders.push({ path: folder, mode: folderMode(lstatSync(native)) })
    }
    for (const entry of entries) {
      const path = joinPath(folder, entry.name)
      if (carriedKind(entry.name) || entry.name.includes(REPLACEMENT)) found.carried.push(path)
      else if (entry.isDirectory()) ifExists(() => visit(path, depth + 1))
      else found.files.push({ path })
    }
  }

  visit('', 0)
  return found
}

/** What the user added and may not read, as after `sudo`, is carried like anything else unread. */
function unlessDenied<T>(read: () => T, isAdded: () => boolean): T | undefined {
  try {
    return read()
  } catch (error) {
    if (errorCode(error) === 'EACCES' && isAdded()) return undefined
    throw error
  }
}

type Weigh<T> = (file: T) => number

/**
 * Lets go of what was added to a skill until the rest is within the limit, heaviest first: each time
 * a whole new folder, or the loose files of one kind in a folder.
 */
function dropHeaviest<T extends { path: string }>(
  files: T[],
  installed: InstalledPaths,
  limit: number,
  weigh: Weigh<T>,
): { kept: T[]; dropped: Iterable<string> } {
  const weightOf = (some: readonly T[]): number => some.reduce((sum, one) => sum + weigh(one), 0)
  if (weightOf(files) <= limit) return { kept: files, dropped: [] }

  const dropped = new Set<string>()
  const added = files.filter(({ path }) => path !== SKILL_FILE && !installed.has(path))
  const groups = [
    ...Map.groupBy(
      added,
      ({ path }) => installed.newFolderOf(path) ?? `${parentOf(path)}/*${extname(path)}`,
    ),
  ]
    .map(([name, members]) => ({ name, members, weight: weightOf(members) }))
    .toSorted((a, b) => b.weight - a.weight || compareText(a.name, b.name))
  const gone = new Set<T>()
  let left = weightOf(added)
  for (const { members, weight } of groups) {
    if (left <= limit) break
    left -= weight
    for (const file of members) {
      gone.add(file)
      dropped.add(installed.newFolderOf(file.path) ?? file.path)
    }
  }
  return { kept: files.filter((file) => !gone.has(file)), dropped }
}

/** The files and folders of a base. Few skills ever need to ask, so it is built on first use. */
class InstalledPaths {
  readonly #base: Tree
  #newFolders?: Map<string, string | undefined>
  #paths?: ReadonlySet<string>

  constructor(record: Installed) {
    this.#base = record?.base ?? []
  }

  has(path: string): boolean {
    this.#paths ??= new Set(this.#base.flatMap((file) => [file.path, ...ancestorsOf(file.path)]))
    return path === '' || this.#paths.has(path)
  }

  /** The outermost folder above a file that upstream does not have. */
  newFolderOf(file: string): string | undefined {
    const parent = parentOf(file)
    this.#newFolders ??= new Map()
    if (!this.#newFolders.has(parent))
      this.#newFolders.set(
        parent,
        ancestorsOf(file).findLast((folder) => !this.has(folder)),
      )
    return this.#newFolders.get(parent)
  }
}
