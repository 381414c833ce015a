import { randomUUID } from 'node:crypto'
import { chmodSync, readdirSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { attempt, ifExists } from './errors.ts'
import { flushFolder } from './flush.ts'
import { PERMISSION_BITS } from './folders.ts'
import { sha256 } from './hash.ts'
import { giveTo, makeFolder, ownerFor, ownerForReplacing } from './owner.ts'
import { statsAt, realLocation } from './paths.ts'
import { Patience } from './patience.ts'
import { readPlainFile } from './read-file.ts'

const PARTIAL = '.satchel-partial'

export function readIfExists(file: string): Buffer | undefined {
  return ifExists(() => readPlainFile(file))
}

export function hashOfFile(file: string): string | null {
  const data = readIfExists(file)
  return data ? sha256(data) : null
}

export interface ReplaceOptions {
  /** For a file that does not exist yet. */
  readonly mode?: number
  /** Called at the last moment before the old content goes. It throws to keep that. */
  readonly check?: () => void
  readonly patience?: Patience
  /** No other run writes the file meanwhile, so any partial copy of it is what a kill has left. */
  readonly isUnderLock?: boolean
}

/** Readers see the old content or the new, never a part. Its mode, its owner and a link to it stay. */
export function replaceFile(
  file: string,
  data: Buffer | string,
  { mode, check, patience = new Patience(), isUnderLock }: ReplaceOptions = {},
): void {
  const target = realLocation(file)
  const partial = `${target}.${randomUUID().slice(0, 8)}${PARTIAL}`
  const old = ifExists(() => statSync(target))
  makeFolder(path.dirname(target))
  if (isUnderLock) attempt(() => removePartials(target))
  try {
    writeFileSync(partial, data, { mode: old?.mode ?? mode, flag: 'wx', flush: true })
    giveTo(ownerForReplacing(target), partial)
    if (old) chmodSync(partial, old.mode & PERMISSION_BITS)
    patience.retry(() => {
      check?.()
      renameSync(partial, target)
    })
  } catch (error) {
    attempt(() => rmSync(partial, { force: true }))
    throw error
  }
  // The file is replaced by now, so a failure here must not say that it is not.
  attempt(() => flushFolder(path.dirname(target)))
}

function removePartials(target: string): void {
  const { dir, base } = path.parse(target)
  for (const name of readdirSync(dir))
    if (name.startsWith(`${base}.`) && name.endsWith(PARTIAL)) rmSync(path.join(dir, name))
}

/** Makes `satchel/`. A home may be a git repository, which must get none of its caches or copies. */
export function makeOwnFolder({ satchel }: { readonly satchel: string }): void {
  const ignore = path.join(satchel, '.gitignore')
  if (statsAt(ignore)?.size) return
  makeFolder(satchel)
  writeFileSync(ignore, '*\n')
  giveTo(ownerFor(satchel), ignore)
}
