import { hash } from 'node:crypto'
import { lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs'
import path from 'node:path'
import type { FileDifference } from '../../../shared/plan.ts'
import { compareText } from '../../../shared/words.ts'
import { ifExists } from '../errors.ts'
import { entryAt, joinPath } from '../paths.ts'
import { isPlainText } from '../text/encoding.ts'

export interface TreeFile {
  readonly path: string
  /** SHA-256 of the content, or of the target of a link. */
  readonly hash: string
  /** Permission bits, or `link`. */
  readonly mode: number | 'link'
}

/**
 * The files of one skill folder, in path order. If the folder is a link, its path is ''. An empty
 * folder in it has a path that ends in a slash, and no hash.
 */
export type Tree = readonly TreeFile[]

/** Gives the content that has this hash, if it is at hand. */
export type ContentLookup = (hash: string) => Buffer | undefined

export const FILE_MODE = 0o644
export const EXECUTABLE_MODE = 0o755

export function sha256(data: Buffer | string): string {
  return hash('sha256', data)
}

export function sortTree(files: Iterable<TreeFile>): Tree {
  return [...files].toSorted((a, b) => compareText(a.path, b.path))
}

export function fileIn(tree: Tree | null, file: string): TreeFile | undefined {
  return tree?.find((candidate) => candidate.path === file)
}

/** Null if nothing is there. Links are recorded, never followed. */
export function readTree(folder: string, keep?: (hash: string, data: Buffer) => void): Tree | null {
  const root = entryAt(folder)
  if (!root) return null
  const files: TreeFile[] = []

  function visit(relative: string, stats = lstatSync(path.join(folder, relative))): void {
    const location = path.join(folder, relative)
    if (stats.isDirectory()) {
      const names = readdirSync(location)
      for (const name of names) ifExists(() => visit(joinPath(relative, name)))
      if (names.length === 0 && relative) files.push({ path: `${relative}/`, hash: '', mode: 0 })
    } else if (stats.isFile() || stats.isSymbolicLink()) {
      const data = stats.isFile() ? readFileSync(location) : readlinkSync(location, 'buffer')
      const digest = sha256(data)
      keep?.(digest, data)
      files.push({
        path: relative,
        hash: digest,
        mode: stats.isFile() ? stats.mode & 0o777 : 'link',
      })
    }
  }

  visit('', root)
  return sortTree(files)
}

/** What systems, editors and interpreters leave behind. It is no edit. */
export function isLitter(relative: string): boolean {
  return isEmptyFolder(relative) || LITTER.test(relative)
}

const LITTER =
  /(^|\/)(__pycache__|\.(pytest|mypy|ruff)_cache)(\/|$)|(^|\/)(\.DS_Store|Thumbs\.db|desktop\.ini|\._[^/]*|\.[^/]*\.sw[a-p])$/

export function isEmptyFolder(relative: string): boolean {
  return relative.endsWith('/')
}

export function isAbsent(tree: Tree | null): boolean {
  return tree?.every((file) => isLitter(file.path)) ?? true
}

/** Every byte is the same. */
export function isSameTree(a: Tree | null, b: Tree | null): boolean {
  if (!a || !b) return a === b
  return (
    a.length === b.length &&
    a.every((file, index) => {
      const other = b[index]
      return file.path === other?.path && file.hash === other.hash && hasSameMode(file, other)
    })
  )
}

/** What differs, leaving litter aside. Given `contents`, line ends and a BOM do not count either. */
export function compareTrees(from: Tree, to: Tree, contents?: ContentLookup): FileDifference[] {
  const before = new Map(from.map((file) => [file.path, file]))
  const after = new Map(to.map((file) => [file.path, file]))
  return [...new Set([...before.keys(), ...after.keys()])]
    .filter((file) => !isLitter(file))
    .toSorted(compareText)
    .flatMap((file) => {
      const change = changeBetween(before.get(file), after.get(file), contents)
      return change ? [{ path: file, change }] : []
    })
}

export function changeBetween(
  a?: TreeFile,
  b?: TreeFile,
  contents?: ContentLookup,
): FileDifference['change'] | undefined {
  if (!a || !b) return a ? 'deleted' : b && 'added'
  if (!hasSameContent(a, b, contents)) return 'changed'
  return hasSameMode(a, b) ? undefined : 'mode'
}

export function hasSameContent(a: TreeFile, b: TreeFile, contents?: ContentLookup): boolean {
  if ((a.mode === 'link') !== (b.mode === 'link')) return false
  if (a.hash === b.hash) return true
  const [first, second] = [contents?.(a.hash), contents?.(b.hash)]
  if (!first || !second || !isPlainText(first) || !isPlainText(second)) return false
  return normalText(first) === normalText(second)
}

/** Only the executable bit counts, since the rest follows the umask. Windows has no such bit. */
export function hasSameMode(a: TreeFile, b: TreeFile): boolean {
  if (a.mode === 'link' || b.mode === 'link') return a.mode === b.mode
  return process.platform === 'win32' || (a.mode & 0o100) === (b.mode & 0o100)
}

export function normalText(data: Buffer): string {
  return data
    .toString()
    .replace(/^\uFEFF/, '')
    .replaceAll('\r\n', '\n')
}
