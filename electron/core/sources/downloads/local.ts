import { statSync } from 'node:fs'
import { ifExists, SatchelError } from '../../base/errors.ts'
import { LIMITS } from '../../base/limits.ts'
import { readPlainFile } from '../../base/read-file.ts'
import { tooLarge } from './http.ts'

export function readLocalArchive(file: string, label = file): Buffer {
  const stats = ifExists(() => statSync(file))
  if (!stats?.isFile()) throw missingFile(file)
  if (stats.size > LIMITS.downloadBytes) throw tooLarge(label, LIMITS.downloadBytes)
  return readPlainFile(file)
}

export function missingFile(file: string): SatchelError {
  return new SatchelError('not-found', `There is no file ${file}.`, 'Check the path.')
}
