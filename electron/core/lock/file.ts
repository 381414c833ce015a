import { existsSync } from 'node:fs'
import path from 'node:path'
import { byteSize } from '../../../shared/words.ts'
import { SatchelError } from '../base/errors.ts'
import { readIfExists } from '../base/files.ts'
import { LIMITS } from '../base/limits.ts'
import { statsAt } from '../base/paths.ts'
import { decodeText, lineEndOf } from '../base/text/encoding.ts'
import { configPathOf } from '../config/file.ts'
import type { Home } from '../hermes/home.ts'
import type { FileWrite } from '../store/file-changes.ts'
import { readSettings } from '../store/settings.ts'
import { lockText, parseLock } from './format.ts'
import type { Lock } from './lock.ts'

export const LOCK_FILE = 'plugin-sync.lock'

export interface LockFile {
  readonly path: string
  readonly data: Buffer
  readonly lock: Lock
}

export function lockPathOf(configFile: string): string {
  return path.join(path.dirname(configFile), LOCK_FILE)
}

/** The home's own list of sources, and the others that it was locked to. */
export function knownConfigs(home: Home): string[] {
  return [...new Set([configPathOf(home), ...(readSettings(home).lockedConfigs ?? [])])]
}

export function hasLock(configFile: string): boolean {
  return existsSync(lockPathOf(configFile))
}

/** The one beside that list of sources, if there is one. */
export function readLock(configFile: string): LockFile | undefined {
  const file = lockPathOf(configFile)
  if ((statsAt(file)?.size ?? 0) > LIMITS.listingBytes)
    throw new SatchelError(
      'bad-config',
      `${file} is larger than ${byteSize(LIMITS.listingBytes)}.`,
      'Is it the right file?',
    )
  const data = readIfExists(file)
  return data && { path: file, data, lock: parseLock(decodeText(data), file) }
}

export function requireLock(configFile: string): LockFile {
  const found = readLock(configFile)
  if (found) return found
  throw new SatchelError(
    'not-found',
    `There is no ${lockPathOf(configFile)}.`,
    'In a home that is as it should be, write one with: satchel lock',
  )
}

/** With the line ends that git has given the file. */
export function lockWrite(file: string, lock: Lock, original: Buffer | null): FileWrite {
  const lineEnd = original ? lineEndOf(decodeText(original)) : '\n'
  return { path: file, original, data: Buffer.from(lockText(lock).replaceAll('\n', lineEnd)) }
}
