// Where links cannot be made, git writes each as a small file that holds its target.
import path from 'node:path'
import { nameOf } from '../base/paths.ts'

export const MAX_STUB_BYTES = 160
const RELATIVE_PATH =
  /^((?:[\p{L}\p{N}_.@+-][\p{L}\p{N}_.@+ -]*\/)*[\p{L}\p{N}_.@+-]+)\/?(\r?\n)?$/u

export function mayBeStub(size: number): boolean {
  return size > 0 && size <= MAX_STUB_BYTES
}

/**
 * Where the file would lead as a link. A list or setting of one line can name a path too, so the
 * target has to be the same kind of thing as the file.
 */
export function stubTarget(name: string, data: Buffer): string | undefined {
  const [, target, lineEnd] = RELATIVE_PATH.exec(data.toString()) ?? []
  if (target === undefined || target === name) return undefined
  const climbs = target.startsWith('../')
  const extension = path.posix.extname(name)
  if (nameOf(target) === name) return climbs || !name.startsWith('.') ? target : undefined
  if (name.startsWith('.') || path.posix.extname(target) !== extension) return undefined
  return extension === '.md' || (climbs && !lineEnd) ? target : undefined
}
