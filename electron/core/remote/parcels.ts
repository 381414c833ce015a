// A file or a folder of this computer, as a list that can travel.
import { randomUUID } from 'node:crypto'
import {
  lstat,
  mkdir,
  readdir,
  readFile,
  readlink,
  rename,
  rm,
  stat,
  symlink,
  writeFile,
} from 'node:fs/promises'
import { byteSize, count } from '../../../shared/words.ts'
import { SatchelError } from '../base/errors.ts'
import { replaceFile } from '../base/files.ts'
import { LIMITS } from '../base/limits.ts'
import {
  isConfined,
  joinPath,
  nativePath,
  parentOf,
  resolveInside,
  statsAt,
} from '../base/paths.ts'
import type { Task } from '../base/task.ts'
import type { Member } from './far-transfers.ts'

export const PARCEL_LIMITS = { bytes: LIMITS.downloadBytes, files: LIMITS.archiveEntries }

export function tooLarge(name: string): SatchelError {
  return new SatchelError(
    'limit',
    `${name} is too large to send: the limit is ${byteSize(PARCEL_LIMITS.bytes)}, in ${count(PARCEL_LIMITS.files, 'file')}.`,
    'Choose a smaller part, or copy it yourself and name its path there.',
  )
}

/** No link inside it is followed, and a repository's `.git` stays here. */
export async function readParcel(root: string, { signal }: Task): Promise<Member[]> {
  const found: { file: string; mode?: number }[] = []
  let bytes = 0
  async function look(file: string): Promise<void> {
    signal?.throwIfAborted()
    const stats = await (file ? lstat : stat)(nativePath(root, file))
    if (stats.isDirectory()) {
      for (const name of await readdir(nativePath(root, file)))
        if (name !== '.git') await look(joinPath(file, name))
    } else if (stats.isSymbolicLink()) found.push({ file })
    else if (stats.isFile()) {
      bytes += stats.size
      found.push({ file, mode: stats.mode })
    }
    if (bytes > PARCEL_LIMITS.bytes || found.length > PARCEL_LIMITS.files) throw tooLarge(root)
  }
  if (!statsAt(root)) throw new SatchelError('not-found', `There is no ${root}.`, 'Choose another.')
  await look('')
  if (found.length === 0)
    throw new SatchelError('not-found', `There is no file in ${root}.`, 'Choose another.')

  const members: Member[] = []
  for (const { file, mode } of found) {
    signal?.throwIfAborted()
    const native = nativePath(root, file)
    members.push(
      mode === undefined
        ? { file, link: await readlink(native) }
        : { file, data: await readFile(native, 'base64'), isExecutable: (mode & 0o100) !== 0 },
    )
  }
  return members
}

export function saveFile(members: readonly Member[], to: string): string {
  const [only] = members
  if (members.length !== 1 || only?.file !== '' || 'link' in only) throw refusal('is not one file')
  replaceFile(to, Buffer.from(only.data, 'base64'), { mode: 0o600 })
  return to
}

/** Another machine chose these names, so they go into a folder in which nothing else lies. */
export async function saveFolder(members: readonly Member[], wanted: string): Promise<string> {
  const stray = members.find(
    (member) =>
      !isConfined(member.file) ||
      /\0|(^|[/\\])\.git([/\\]|$)/i.test(member.file) ||
      ('link' in member && leadsOut(member)),
  )
  if (stray) throw refusal(`holds ${JSON.stringify(stray.file)}, which has no place in it`)
  return writeFolder(members, wanted)
}

/** A step back after a step down may start from wherever another link has led. */
function leadsOut({ file, link }: { file: string; link: string }): boolean {
  const steps = link.split(/[/\\]/).filter((step) => step !== '.')
  const turnsBack = steps.some((step, at) => step === '..' && at > 0 && steps[at - 1] !== '..')
  return turnsBack || resolveInside(parentOf(file), link) === undefined
}

/** Takes the names on trust. Gives the path, which gets a number if `wanted` is taken. */
export async function writeFolder(members: readonly Member[], wanted: string): Promise<string> {
  const partial = `${wanted}.${randomUUID().slice(0, 8)}.satchel-partial`
  try {
    await mkdir(partial, { recursive: true })
    // All folders first, so that no link can stand in for one.
    for (const folder of new Set(members.map(({ file }) => parentOf(file))))
      await mkdir(nativePath(partial, folder), { recursive: true })
    for (const member of members) {
      const file = nativePath(partial, member.file)
      if ('link' in member) await symlink(member.link, file)
      else
        await writeFile(file, member.data, {
          encoding: 'base64',
          flag: 'wx',
          mode: member.isExecutable ? 0o777 : 0o666,
        })
    }
    let to = wanted
    for (let number = 2; statsAt(to); number += 1) to = `${wanted} ${number}`
    await rename(partial, to)
    return to
  } finally {
    await rm(partial, { recursive: true, force: true })
  }
}

function refusal(cause: string): SatchelError {
  return new SatchelError('refused', `What the other machine sent ${cause}.`, 'Nothing was saved.')
}
