import { mkdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { ifExists } from '../errors.ts'
import { realLocation } from '../paths.ts'
import { sha256 } from './tree.ts'

export function readIfExists(file: string): Buffer | undefined {
  return ifExists(() => readFileSync(file))
}

export function hashOfFile(file: string): string | null {
  const data = readIfExists(file)
  return data ? sha256(data) : null
}

/** Readers see the old content or the new, never a part. A link to the file stays a link. */
export function replaceFile(file: string, data: Buffer | string): void {
  const target = realLocation(file)
  const partial = `${target}.satchel-partial`
  mkdirSync(path.dirname(target), { recursive: true })
  try {
    writeFileSync(partial, data, { mode: ifExists(() => statSync(target).mode), flush: true })
    renameSync(partial, target)
  } finally {
    rmSync(partial, { force: true })
  }
}
