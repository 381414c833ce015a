// A zip or tar file, known by its content rather than its name.
import type { LeftOut } from '../../../../shared/sources.ts'
import { errorMessage, SatchelError } from '../../base/errors.ts'
import { below, nameOf } from '../../base/paths.ts'
import type { Task } from '../../base/task.ts'
import { SKILL_FILE } from '../../hermes/rules.ts'
import { isWebPage, NotThere } from './http.ts'
import { damaged, type Unpacked } from './members.ts'

export const ARCHIVE_ENDING = /\.(?:zip|skill|plugin|tgz|tar|tar\.gz)$/i
/** What an item's kind is told by, so that such a folder is no mere wrapping. */
const TELLING_FOLDER = /^(?:skills|agents|commands|hooks|\..*)$/
/** What a browser adds to a second download, and then a version, commit or branch. */
const VERSION = /(?:[ _-](?:v?\d+(?:\.\d+)+.*|v\d+|[\da-f]{7,40}|main|master))?(?: ?\(\d+\))?$/i

export interface Archive extends Unpacked {
  /** The innermost folder that was taken off. */
  readonly wrapper?: string
}

/** Without the folders that only wrap it, whose names change with each version. */
export async function unpackArchive(data: Buffer, label: string, task: Task): Promise<Archive> {
  let archive: Archive = await unpackOnce(data, label, task)
  // Mail programs and build servers put a zip around whatever they are given.
  const [[name, only] = []] = archive.members
  if (archive.members.size === 1 && only?.type === 'file' && ARCHIVE_ENDING.test(name ?? ''))
    archive = await unpackOnce(only.data, `${name} in ${label}`, task)
  for (let wrapper = wrapperOf(archive); wrapper; wrapper = wrapperOf(archive)) {
    const inside = [...archive.members].map(([path, one]) => [below(path, wrapper), one] as const)
    archive = { members: new Map(inside), leftOut: archive.leftOut, wrapper }
  }
  return { ...archive, leftOut: [...archive.leftOut, ...innerArchives(archive)] }
}

/** Beside a skill they are its files. Without one, they are what was meant. */
function innerArchives({ members }: Unpacked): LeftOut[] {
  const paths = [...members.keys()]
  if (paths.some((path) => nameOf(path) === SKILL_FILE)) return []
  const why = 'It is an archive in an archive. Unpack the outer one, and give this file.'
  return paths.filter((path) => ARCHIVE_ENDING.test(path)).map((what) => ({ what, why }))
}

/** `Notes-1.2.0 (1).zip` is Notes. */
export function withoutVersion(name: string): string {
  return name.replace(ARCHIVE_ENDING, '').replace(VERSION, '') || name
}

export function compressionOf(data: Buffer): 'zip' | 'gzip' | undefined {
  const start = data.toString('latin1', 0, 4)
  if (['PK\x03\x04', 'PK\x05\x06'].includes(start)) return 'zip'
  return start.startsWith('\x1f\x8b') ? 'gzip' : undefined
}

function unpackOnce(data: Buffer, label: string, task: Task): Promise<Unpacked> {
  return unpack(data, label, task).catch((error: unknown) => {
    task.signal?.throwIfAborted()
    throw error instanceof SatchelError ? error : damaged(label, errorMessage(error))
  })
}

/** The libraries are loaded only here, since most runs meet no archive. */
async function unpack(data: Buffer, label: string, task: Task): Promise<Unpacked> {
  const compression = compressionOf(data)
  if (compression === 'zip') return (await import('./zip.ts')).readZip(data, label, task)
  const { isTar, readGzippedTar, readTar } = await import('./tar.ts')
  if (compression === 'gzip') return readGzippedTar(data, label)
  if (isTar(data)) return readTar(data, label)
  if (isWebPage(data))
    throw new NotThere(
      label,
      'is a web page, not an archive',
      'It may be a login or a preview. Download the archive in your browser, and give that file.',
    )
  if (data.length === 0) throw new NotThere(label, 'is empty', 'Download it again.')
  throw new NotThere(label, 'is no zip or tar archive', 'Unpack it yourself, and give the folder.')
}

function wrapperOf({ members }: Unpacked): string | undefined {
  const paths = [...members.keys()]
  const [folder = ''] = paths[0]?.split('/') ?? []
  if (!folder || !paths.every((path) => path.startsWith(`${folder}/`))) return undefined
  const isRoot = paths.some(
    (path) => path === `${folder}/${SKILL_FILE}` || path.startsWith(`${folder}/.claude-plugin/`),
  )
  return isRoot || !TELLING_FOLDER.test(folder) ? folder : undefined
}
