// What kind of disk a folder is on.
import { closeSync, lstatSync, openSync, readdirSync, readFileSync, statSync } from 'node:fs'
import path from 'node:path'
import { attempt, ifExists } from '../errors.ts'

/** Whether a rename can go from one folder to the other. Either may not exist yet. */
export function isSameMount(first: string, second: string): boolean {
  const [a, b] = [nearestFolder(first), nearestFolder(second)]
  if (statSync(a).dev !== statSync(b).dev) return false
  // Two bind mounts of one disk share a device, and Linux renames between them no more than between disks.
  return process.platform !== 'linux' || attempt(() => mountOf(a) === mountOf(b)) !== false
}

function mountOf(folder: string): string | undefined {
  const descriptor = openSync(folder, 'r')
  try {
    return /^mnt_id:.*/m.exec(readFileSync(`/proc/self/fdinfo/${descriptor}`, 'utf8'))?.[0]
  } finally {
    closeSync(descriptor)
  }
}

/** Asks the disk, since Linux can mount one that ignores case, and macOS one that does not. */
export function ignoresCase(folder: string): boolean {
  const real = nearestFolder(folder)
  const name = readdirSync(real).find((one) => one !== swapCase(one))
  if (name === undefined) return process.platform !== 'linux'
  return isSameEntry(path.join(real, name), path.join(real, swapCase(name)))
}

export function isSameEntry(first: string, second: string): boolean {
  const [a, b] = [first, second].map((one) => ifExists(() => lstatSync(one, { bigint: true })))
  return a !== undefined && a.ino === b?.ino && a.dev === b.dev
}

function swapCase(name: string): string {
  return name.replace(/[a-z]/i, (letter) => String.fromCharCode(letter.charCodeAt(0) ^ 32))
}

function nearestFolder(location: string): string {
  const parent = path.dirname(location)
  const isThere = ifExists(() => statSync(location, { throwIfNoEntry: false }))?.isDirectory()
  return isThere || parent === location ? location : nearestFolder(parent)
}
