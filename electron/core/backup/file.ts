// A backup as a gzipped tar file. Contents lie under their hashes, so no path of it is ever written to.
import { statSync } from 'node:fs'
import path from 'node:path'
import { buffer } from 'node:stream/consumers'
import { constants, gunzipSync } from 'node:zlib'
import { byteSize } from '../../../shared/words.ts'
import { attempt, errorMessage, SatchelError } from '../base/errors.ts'
import { sha256 } from '../base/hash.ts'
import { LIMITS } from '../base/limits.ts'
import { readLocalArchive, startOf } from '../sources/downloads/local.ts'
import { damaged } from '../sources/downloads/members.ts'
import { parseVersioned } from '../store/versioned.ts'
import { DOCUMENTS, hashesIn, MANIFEST, VERSION, type Backup } from './format.ts'

/** The first member, by which a backup is known under any name. */
const MANIFEST_FILE = 'satchel-backup.json'
const TAR_OVERHEAD = 1024

export function isBackupFile(file: string): boolean {
  const start = attempt(
    () =>
      statSync(file).isFile() &&
      gunzipSync(startOf(file, 1024), { finishFlush: constants.Z_SYNC_FLUSH }),
  )
  return start ? start.toString('latin1', 0, 100).startsWith(`${MANIFEST_FILE}\0`) : false
}

/** Throws rather than give a file that could not be opened again. */
export async function packBackup({ documents, contents, ...manifest }: Backup): Promise<Buffer> {
  const texts: Readonly<Record<string, Buffer | undefined>> = documents
  const wanted = [
    [MANIFEST_FILE, Buffer.from(`${JSON.stringify(manifest, null, 2)}\n`)] as const,
    ...Object.entries(DOCUMENTS).map(([part, name]) => [name, texts[part]] as const),
    ...[...hashesIn(manifest)].map((hash) => [`objects/${hash}`, contents.get(hash)] as const),
  ]
  const members = wanted.flatMap(([name, data]) => (data ? [{ name, data }] : []))
  const bytes = members.reduce((sum, { data }) => sum + data.length + TAR_OVERHEAD, 0)
  if (members.length > LIMITS.archiveEntries || bytes > LIMITS.unpackedBytes) throw tooLarge()
  const { create, WriteEntry } = await import('tar')
  const mtime = new Date(manifest.createdAt)
  const packed = await buffer(
    create(
      { gzip: true },
      members.map(({ name, data }) => new WriteEntry({ path: name, mode: 0o644, mtime }, data)),
    ),
  )
  if (packed.length > LIMITS.downloadBytes) throw tooLarge()
  return packed
}

function tooLarge(): SatchelError {
  return new SatchelError(
    'limit',
    `A backup holds up to ${LIMITS.archiveEntries.toLocaleString('en')} files and ${byteSize(LIMITS.unpackedBytes)}, packed into ${byteSize(LIMITS.downloadBytes)}, and this home needs more.`,
    'Move large files out of your own skills, or put those skills into a repository and import it.',
  )
}

export async function readBackup(file: string): Promise<Backup> {
  const data = readLocalArchive(file)
  if (!isBackupFile(file))
    throw new SatchelError(
      'bad-input',
      `${file} is not a backup of Satchel.`,
      'An archive of skills is imported instead.',
    )
  const { readGzippedTar } = await import('../sources/downloads/tar.ts')
  const { members } = await readGzippedTar(data, file).catch((error: unknown) => {
    throw error instanceof SatchelError ? error : damaged(file, errorMessage(error))
  })
  const read = (name: string): Buffer | undefined => {
    const member = members.get(name)
    return member?.type === 'file' ? member.data : undefined
  }
  const manifest = parseVersioned(read(MANIFEST_FILE) ?? null, path.basename(file), {
    version: VERSION,
    schema: MANIFEST,
    meanwhile: 'Nothing was changed.',
    remedy: 'Ask for a new copy.',
  })
  if (!manifest) throw damaged(file, `its ${MANIFEST_FILE} is empty`)
  const contents = [...hashesIn(manifest)].map((hash) => {
    const content = read(`objects/${hash}`)
    if (content && sha256(content) === hash) return [hash, content] as const
    throw damaged(file, 'a file in it is missing or altered')
  })
  const documents = Object.entries(DOCUMENTS).map(([part, name]) => [part, read(name)])
  return { ...manifest, documents: Object.fromEntries(documents), contents: new Map(contents) }
}
