import { promisify } from 'node:util'
import { gunzip } from 'node:zlib'
import { entriesSync } from 'tar'
import { errorCode } from '../../base/errors.ts'
import { LIMITS } from '../../base/limits.ts'
import { badDownload } from './http.ts'
import { pathInside, requireWithinLimits, Unpacking, type Unpacked } from './members.ts'

const MAGIC_AT = 257
/** The oldest form has no magic word, but like the others a name, and then a mode, owner and group. */
const OLD_HEADER = /^[^\0][^]{99}(?:[0-7 ]{7}[\0 ]){3}/
const FILES = new Set(['File', 'OldFile', 'ContiguousFile'])
const FOLDERS = new Set(['Directory', 'GNUDumpDir'])

export function isTar(data: Buffer): boolean {
  const header = data.toString('latin1', 0, 512)
  return header.startsWith('ustar', MAGIC_AT) || OLD_HEADER.test(header)
}

/** Inflated whole, since only the end of a gzip file shows that it is intact. */
export async function readGzippedTar(data: Buffer, label: string): Promise<Unpacked> {
  const inflated = await promisify(gunzip)(data, { maxOutputLength: LIMITS.unpackedBytes }).catch(
    (error: unknown) => {
      if (errorCode(error) === 'ERR_BUFFER_TOO_LARGE')
        requireWithinLimits(label, { bytes: Infinity })
      throw error
    },
  )
  if (isTar(inflated)) return readTar(inflated, label)
  throw badDownload(label, 'is compressed, but holds no tar archive', 'Unpack it yourself.')
}

export function readTar(data: Buffer, label: string): Unpacked {
  const unpacking = new Unpacking(label)
  for (const entry of entriesSync(data, { strict: true })) {
    const { type, linkpath = '', mode = 0 } = entry
    const path = unpacking.admit(entry.path, entry.size)
    if (!path || FOLDERS.has(type)) continue
    if (FILES.has(type)) {
      const content = Buffer.from(entry.arrayBuffer())
      unpacking.add(path, { type: 'file', data: content, executable: (mode & 0o100) !== 0 })
    } else if (type === 'SymbolicLink') unpacking.addLink(path, linkpath)
    else if (type === 'Link') {
      const original = unpacking.members.get(pathInside(linkpath) ?? '')
      if (original?.type === 'file') unpacking.admit(path, original.data.length)
      if (original) unpacking.add(path, original)
      else unpacking.leaveOut(path, 'It is a hard link to a file that is not in the archive.')
    } else unpacking.leaveOut(path, `It is no plain file, but of the kind ${type}.`)
  }
  return unpacking.finish()
}
