import { readFileSync, statSync } from 'node:fs'
import { byteSize } from '../../../shared/words.ts'
import { SatchelError } from './errors.ts'
import { LIMITS } from './limits.ts'

/** Refuses a pipe or a device, which a plain read would wait on for ever, and a file past the limit. */
export function readPlainFile(file: string): Buffer {
  const stats = statSync(file)
  if (!stats.isFile() && !stats.isDirectory())
    throw new SatchelError(
      'bad-item',
      `${file} is a pipe, socket or device, not a file.`,
      'Put a plain file in its place.',
    )
  if (stats.size > LIMITS.itemBytes)
    throw new SatchelError(
      'limit',
      `${file} is larger than ${byteSize(LIMITS.itemBytes)}.`,
      'Is it the right file?',
    )
  return readFileSync(file)
}
