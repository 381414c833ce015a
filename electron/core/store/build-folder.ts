// Writes a skill's new folder in staging. What the user has made of the old one stays as it is.
import { chmodSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { attempt, errorCode, SatchelError } from '../base/errors.ts'
import { tryToLink } from '../base/folders.ts'
import { giveTo, makeFolder, ownerFor, ownerForReplacing, type Owner } from '../base/owner.ts'
import { ancestorsOf, isConfined, nativePath, parentOf } from '../base/paths.ts'
import {
  EXECUTABLE_MODE,
  FILE_MODE,
  filesOf,
  hasContent,
  hasSameMode,
  isFolderNode,
  type Tree,
  type TreeFile,
} from '../base/tree.ts'

export interface FolderPlan {
  readonly tree: Tree
  /** The folder that it replaces, or where it goes. */
  readonly live: string
  /** What is in that folder now. */
  readonly liveTree: Tree
  readonly contentOf: (hash: string) => Buffer
  /** False for content that can be fetched again, which is not worth a flush. */
  readonly isOwn: (hash: string) => boolean
}

type OwnerAt = (relative: string) => Owner | undefined

export function buildFolder(staged: string, plan: FolderPlan): void {
  const files = filesOf(plan.tree).filter(hasContent)
  const unsafe = plan.tree.find(
    (file) => !['', '/'].includes(file.path) && !isConfined(file.path.replace(/\/$/, '')),
  )
  if (unsafe) throw new Error(`Unsafe path: ${unsafe.path}`)
  const forAll = ownerFor(plan.live)
  const ownerAt: OwnerAt = (relative) =>
    plan.liveTree.length > 0
      ? attempt(() => ownerForReplacing(nativePath(plan.live, relative)))
      : forAll
  const folders = files[0]?.path === '' ? new Map<string, undefined>() : folderModes(plan)
  const liveFiles = new Map(plan.liveTree.map((file) => [file.path, file]))

  makeFolder(path.dirname(staged))
  for (const folder of folders.keys()) {
    mkdirSync(nativePath(staged, folder), { recursive: true })
    giveTo(ownerAt(folder), nativePath(staged, folder))
  }
  // Links come last, so that no file can be written through one.
  const isLink = ({ mode }: TreeFile): number => Number(mode === 'link')
  for (const file of files.toSorted((a, b) => isLink(a) - isLink(b))) {
    try {
      writeFile(nativePath(staged, file.path), file, liveFiles.get(file.path), ownerAt, plan)
    } catch (error) {
      throw errorCode(error) === 'EEXIST' ? differsOnlyInCase(file) : error
    }
  }
  for (const [folder, mode] of [...folders].toReversed())
    if (mode !== undefined) chmodSync(nativePath(staged, folder), mode)
}

function writeFile(
  target: string,
  file: TreeFile,
  old: TreeFile | undefined,
  ownerAt: OwnerAt,
  { live, contentOf, isOwn }: FolderPlan,
): void {
  const isUnchanged = old?.hash === file.hash && hasSameMode(old, file)
  if (file.mode === 'link') {
    try {
      const leadsTo = contentOf(file.hash)
      // A linked skill is a junction on Windows, which every user may make.
      const isJunction = file.path === '' && path.isAbsolute(leadsTo.toString())
      symlinkSync(leadsTo, target, isJunction ? 'junction' : undefined)
      return giveTo(ownerAt(parentOf(file.path)), target)
    } catch (error) {
      // Windows lets few users make a link. One that is there already is moved across instead.
      if (isUnchanged && errorCode(error) === 'EPERM') return
      throw error
    }
  }
  // The very same file, with its times and attributes, and still good for whoever has it open.
  if (isUnchanged && tryToLink(nativePath(live, file.path), target)) return
  const kept = old && old.mode !== 'link' && hasContent(old) ? old.mode : undefined
  const mode = kept === undefined ? file.mode : withExecutableBit(kept, file.mode)
  writeFileSync(target, contentOf(file.hash), { mode, flag: 'wx', flush: isOwn(file.hash) })
  giveTo(ownerAt(file.path), target)
  // Only upstream's modes are left to the umask.
  if (kept !== undefined || ![FILE_MODE, EXECUTABLE_MODE].includes(mode)) chmodSync(target, mode)
}

/** Whoever may read the file may run it, if `wanted` is executable. */
function withExecutableBit(mode: number, wanted: number): number {
  if ((mode & 0o100) === (wanted & 0o100)) return mode
  return wanted & 0o100 ? mode | 0o100 | ((mode & 0o044) >> 2) : mode & ~0o111
}

/** Every folder to make, outermost first, with its mode if it has one of its own. */
function folderModes({ tree, liveTree }: FolderPlan): Map<string, number | undefined> {
  const files = new Set(filesOf(tree).map((file) => file.path))
  const holding = new Set(liveTree.flatMap((entry) => ancestorsOf(entry.path.replace(/\/$/, ''))))
  const empty = liveTree.filter(
    (entry) => isFolderNode(entry) && !holding.has(entry.path.slice(0, -1)),
  )
  const wanted = [...tree, ...empty]
    .map((entry) => ancestorsOf(entry.path))
    .filter((folders) => !folders.some((folder) => files.has(folder)))
  const modesIn = (entries: Tree): [string, number][] =>
    entries.flatMap((entry) =>
      // Journal format 1 has no mode for a folder.
      isFolderNode(entry) && entry.mode && entry.mode !== 'link'
        ? [[entry.path.slice(0, -1), entry.mode]]
        : [],
    )
  const modes = new Map([...modesIn(tree), ...modesIn(liveTree)])
  return new Map(['', ...wanted.flat()].toSorted().map((folder) => [folder, modes.get(folder)]))
}

function differsOnlyInCase(file: TreeFile): SatchelError {
  return new SatchelError(
    'bad-item',
    `Its file ${file.path} cannot exist on this disk: another differs only in case or accents.`,
    'Rename your own, leave this item out, or ask its author to rename the file.',
  )
}
