import { closeSync, openSync, readSync, statSync } from 'node:fs'
import { pathHint } from '../../base/computer.ts'
import { attempt, ifExists, SatchelError } from '../../base/errors.ts'
import { LIMITS } from '../../base/limits.ts'
import { readPlainFile } from '../../base/read-file.ts'
import { ARCHIVE_ENDING, compressionOf } from './archive.ts'
import { tooLarge } from './http.ts'

/** By its ending or, since mail and chat programs may drop that, by its first bytes. */
export function isLocalArchive(file: string): boolean {
  if (!attempt(() => statSync(file))?.isFile()) return false
  return ARCHIVE_ENDING.test(file) || attempt(() => compressionOf(startOf(file))) !== undefined
}

export function startOf(file: string, length = 4): Buffer {
  const [descriptor, start] = [openSync(file, 'r'), Buffer.alloc(length)]
  try {
    return start.subarray(0, readSync(descriptor, start))
  } finally {
    closeSync(descriptor)
  }
}

export function readLocalArchive(file: string, label = file): Buffer {
  const stats = ifExists(() => statSync(file))
  if (!stats?.isFile()) throw missingFile(file)
  if (stats.size > LIMITS.downloadBytes) throw tooLarge(label, LIMITS.downloadBytes)
  return readPlainFile(file)
}

export function missingFile(file: string): SatchelError {
  return new SatchelError('not-found', `There is no file ${file}.`, pathHint())
}
