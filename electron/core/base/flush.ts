import { closeSync, fsyncSync, openSync, type PathLike } from 'node:fs'
import { errorCode } from './errors.ts'

export function flushFile(file: PathLike): void {
  // Windows flushes only through a handle that can write.
  flush(file, process.platform === 'win32' ? 'r+' : 'r')
}

/** Makes the names in a folder durable. Windows and some network file systems have no such call. */
export function flushFolder(folder: PathLike): void {
  try {
    if (process.platform !== 'win32') flush(folder, 'r')
  } catch (error) {
    if (!['EINVAL', 'ENOTSUP', 'EACCES'].includes(errorCode(error) ?? '')) throw error
  }
}

function flush(location: PathLike, flags: string): void {
  const descriptor = openSync(location, flags)
  try {
    fsyncSync(descriptor)
  } finally {
    closeSync(descriptor)
  }
}
