// Run as root on another user's home (sudo, `docker exec`), Satchel must leave nothing that this
// user cannot read. What it replaces keeps its owner, and what it adds takes its folder's.
import { lchownSync, lstatSync, mkdirSync, readdirSync, statSync, type PathLike } from 'node:fs'
import path from 'node:path'
import { ifExists } from './errors.ts'

export interface Owner {
  readonly uid: number
  readonly gid: number
}

/** Who should own a file written at `location`. Undefined where that needs no change. */
export function ownerFor(location: string): Owner | undefined {
  if (process.geteuid?.() !== 0) return undefined
  const stats = ifExists(() => statSync(location, { throwIfNoEntry: false }))
  const parent = path.dirname(location)
  if (!stats) return parent === location ? undefined : ownerFor(parent)
  return stats.uid === 0 && stats.gid === process.getegid?.() ? undefined : stats
}

/** The same, and for any user it keeps a group that the file at `location` was given. */
export function ownerForReplacing(location: string): Owner | undefined {
  const uid = process.geteuid?.()
  if (!uid) return ownerFor(location)
  const gid = ifExists(() => statSync(location, { throwIfNoEntry: false }))?.gid
  const isChosen = gid !== undefined && gid !== process.getegid?.()
  return isChosen && process.getgroups?.().includes(gid) ? { uid, gid } : undefined
}

export function giveTo(owner: Owner | undefined, location: PathLike): void {
  if (!owner) return
  // Some shared folders show one owner for everything, and refuse to set any.
  const { uid, gid } = lstatSync(location)
  if (uid !== owner.uid || gid !== owner.gid) lchownSync(location, owner.uid, owner.gid)
}

/** For what another program, such as git or SQLite, has made at `location`. Follows no link. */
export function giveToFolderOwner(
  location: string,
  owner = ownerFor(path.dirname(location)),
): void {
  if (!owner) return
  ifExists(() => {
    giveTo(owner, location)
    if (!lstatSync(location).isDirectory()) return
    for (const name of readdirSync(location)) giveToFolderOwner(path.join(location, name), owner)
  })
}

/** Makes the folders above it too. `mode` is for the folder itself. */
export function makeFolder(folder: string, mode?: number): void {
  if (ifExists(() => statSync(folder, { throwIfNoEntry: false }))?.isDirectory()) return
  const parent = path.dirname(folder)
  if (parent !== folder) makeFolder(parent)
  mkdirSync(folder, { recursive: true, mode })
  giveTo(ownerFor(parent), folder)
}
