import type { FileDifference } from '../../../shared/plan.ts'
import { compareText } from '../../../shared/words.ts'
import { decodeText, isUtf8Text } from './text/encoding.ts'

export interface TreeFile {
  readonly path: string
  /** SHA-256 of the content, or of the target of a link. */
  readonly hash: string
  /** Permission bits, or `link`. */
  readonly mode: number | 'link'
}

/**
 * The content of one skill folder, in path order. If the folder is a link, its path is ''. A folder
 * that is empty or has a mode of its own is listed with a closing slash and no hash, and is no edit.
 */
export type Tree = readonly TreeFile[]

/** Gives the content that has this hash, if it is at hand. */
export type ContentLookup = (hash: string) => Buffer | undefined

export type KeepContent = (hash: string, data: Buffer) => void

/** Stands for a file of upstream's that has grown past the limit, and is carried since. */
export const CARRIED_HASH = '0'.repeat(64)

export const FOLDER_MODE = 0o755
export const FILE_MODE = 0o644
export const EXECUTABLE_MODE = 0o755

export function sortTree(files: Iterable<TreeFile>): Tree {
  return [...files].toSorted((a, b) => compareText(a.path, b.path))
}

export function fileIn(tree: Tree | null, file: string): TreeFile | undefined {
  return tree?.find((candidate) => candidate.path === file)
}

export function isFolderNode({ path }: Pick<TreeFile, 'path'>): boolean {
  return path.endsWith('/')
}

/** Whether it names bytes that the store can hold. */
export function hasContent(file: TreeFile): boolean {
  return file.hash !== '' && file.hash !== CARRIED_HASH
}

export function filesOf(tree: Tree): Tree {
  return tree.some(isFolderNode) ? tree.filter((file) => !isFolderNode(file)) : tree
}

export function isAbsent(tree: Tree | null): boolean {
  return tree?.every(isFolderNode) ?? true
}

/** The same files, with the same bytes and executable bits. */
export function isSameTree(a: Tree | null | undefined, b: Tree | null | undefined): boolean {
  if (!a || !b) return !a && !b
  const [first, second] = [filesOf(a), filesOf(b)]
  return (
    first.length === second.length &&
    first.every((file, index) => {
      const other = second[index]
      return file.path === other?.path && file.hash === other.hash && hasSameMode(file, other)
    })
  )
}

/** What makes two trees not the same. Given `contents`, line ends and a BOM do not count. */
export function compareTrees(from: Tree, to: Tree, contents?: ContentLookup): FileDifference[] {
  const before = new Map(filesOf(from).map((file) => [file.path, file]))
  const after = new Map(filesOf(to).map((file) => [file.path, file]))
  return [...new Set([...before.keys(), ...after.keys()])].toSorted(compareText).flatMap((file) => {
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
  if (!first || !second || !isUtf8Text(first) || !isUtf8Text(second)) return false
  return normalText(first) === normalText(second)
}

/** Only the executable bit counts, since the rest follows the umask. Windows has no such bit. */
export function hasSameMode(a: TreeFile, b: TreeFile): boolean {
  if (a.mode === 'link' || b.mode === 'link') return a.mode === b.mode
  return process.platform === 'win32' || (a.mode & 0o100) === (b.mode & 0o100)
}

export function normalText(data: Buffer): string {
  return decodeText(data).replaceAll('\r\n', '\n')
}
