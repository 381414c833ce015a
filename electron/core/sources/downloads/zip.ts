import { isUtf8 } from 'node:buffer'
import { buffer } from 'node:stream/consumers'
import { crc32 } from 'node:zlib'
import { fromBufferPromise, getFileNameLowLevel, type Entry } from 'yauzl'
import type { Task } from '../../base/task.ts'
import { badDownload } from './http.ts'
import { damaged, requireWithinLimits, Unpacking, type Unpacked } from './members.ts'

const UTF8_FLAG = 0x800
/** Only these systems, Unix and macOS, store a file's mode. */
const SYSTEMS_WITH_MODES = new Set([3, 19])
const [KIND_BITS, FILE, FOLDER, LINK] = [0o170000, 0o100000, 0o040000, 0o120000]

export async function readZip(data: Buffer, label: string, { signal }: Task): Promise<Unpacked> {
  const zip = await fromBufferPromise(data, { decodeStrings: false })
  requireWithinLimits(label, { count: zip.entryCount })
  const unpacking = new Unpacking(label)
  // All sizes are known before any entry is inflated, and yauzl holds each entry to its own.
  const wanted: { entry: Entry; path: string }[] = []
  for await (const entry of zip.eachEntry()) {
    const name = nameOf(entry)
    const path = unpacking.admit(name, entry.uncompressedSize)
    if (!path || /[/\\]$/.test(name) || (modeOf(entry) & KIND_BITS) === FOLDER) continue
    requireReadable(entry, label)
    wanted.push({ entry, path })
  }
  for (const { entry, path } of wanted) {
    signal?.throwIfAborted()
    const content = await buffer(await zip.openReadStreamPromise(entry))
    if (crc32(content) !== entry.crc32) throw damaged(label, `${path} fails its checksum`)
    const mode = modeOf(entry)
    const kind = mode & KIND_BITS
    if (kind === LINK) unpacking.addLink(path, content.toString())
    else if (kind !== FILE && kind !== 0 && content.length === 0) unpacking.leaveOut(path)
    else unpacking.add(path, { type: 'file', data: content, executable: (mode & 0o100) !== 0 })
  }
  return unpacking.finish()
}

/** Finder and `zip` write UTF-8 without saying so. */
function nameOf({ generalPurposeBitFlag, fileNameRaw, extraFields }: Entry): string {
  const flags = generalPurposeBitFlag | (isUtf8(fileNameRaw) ? UTF8_FLAG : 0)
  return getFileNameLowLevel(flags, fileNameRaw, extraFields, false)
}

function modeOf({ versionMadeBy, externalFileAttributes }: Entry): number {
  return SYSTEMS_WITH_MODES.has(versionMadeBy >> 8) ? externalFileAttributes >>> 16 : 0
}

function requireReadable(entry: Entry, label: string): void {
  if (entry.canDecodeFileData()) return
  throw badDownload(
    label,
    entry.isEncrypted()
      ? 'is encrypted with a password'
      : `is compressed by a method (${entry.compressionMethod}) that Satchel cannot read`,
    'Unpack it yourself, and give the folder.',
  )
}
