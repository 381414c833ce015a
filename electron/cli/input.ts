import { buffer } from 'node:stream/consumers'
import { SatchelError } from '../core/base/errors.ts'
import { readIfExists } from '../core/base/files.ts'
import { decodeText, isText } from '../core/base/text/encoding.ts'

/** The text of a file, or with `-` of standard input. */
export async function readInput(file = '-'): Promise<string> {
  if (file === '-' && process.stdin.isTTY)
    throw new SatchelError(
      'bad-input',
      'There is nothing to read.',
      'Name a file, or pipe the text in.',
    )
  const data = file === '-' ? await buffer(process.stdin) : readIfExists(file)
  if (data && isText(data)) return decodeText(data)
  throw new SatchelError(
    'bad-input',
    `${file} ${data ? 'is not text' : 'does not exist'}.`,
    'Check the path.',
  )
}
