// What kind of disk a folder is on.
import { closeSync, lstatSync, openSync, readdirSync, readFileSync, statSync } from 'node:fs'
import path from 'node:path'
import { attempt, ifExists, SatchelError } from './errors.ts'
import { statsAt, nativePath, realLocation } from './paths.ts'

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

/** A folder that is renamed takes its mounts along, and deleting it then empties them. */
export class Mounts {
  /** Linux lists them, which also shows a bind mount of the same disk. */
  readonly #listed = attempt(() =>
    readFileSync('/proc/self/mountinfo', 'utf8')
      .split('\n')
      .map((line) => line.split(' ')[4] ?? '')
      .map((point) =>
        point.replace(/\\([0-7]{3})/g, (_, code) => String.fromCharCode(Number.parseInt(code, 8))),
      ),
  )

  /** Where there is no list, only the folders `inside` it are looked at. */
  findIn(folder: string, inside: readonly string[] = []): string | undefined {
    const root = statsAt(folder)
    if (!root?.isDirectory()) return undefined
    if (!this.#listed)
      return [...new Set(inside)]
        .map((relative) => nativePath(folder, relative))
        .find((one) => (statsAt(one) ?? root).dev !== root.dev)
    const real = realLocation(folder)
    return this.#listed.find((point) => point === real || point.startsWith(real + path.sep))
  }
}

/** Before a folder is deleted. */
export function requireNoMountIn(folder: string): void {
  const mount = new Mounts().findIn(folder)
  if (mount) throw new SatchelError('in-the-way', `${mount} is mounted there.`, 'Unmount it first.')
}

/** Asks the disk, since Linux can mount one that ignores case, and macOS one that does not. */
export function ignoresCase(folder: string): boolean {
  const real = nearestFolder(folder)
  const name = readdirSync(real).find((one) => one !== swapCase(one))
  if (name === undefined) return process.platform !== 'linux'
  return isSameFile(path.join(real, name), path.join(real, swapCase(name)))
}

export function isSameFile(first: string, second: string): boolean {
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
