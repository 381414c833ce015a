// Each download is kept under its SHA-256, so that this very version can be read again.
import { randomUUID } from 'node:crypto'
import { existsSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { attempt, ifExists } from '../../base/errors.ts'
import { makeOwnFolder, replaceFile } from '../../base/files.ts'
import { sha256 } from '../../base/hash.ts'
import { giveTo, makeFolder, ownerFor } from '../../base/owner.ts'
import { isPortableName, nativePath } from '../../base/paths.ts'
import type { Home } from '../../hermes/home.ts'
import type { Unpacked } from './members.ts'

/** Not in the cache: once a local archive is deleted, its only copy is here. */
export function downloadsRoot(home: Home): string {
  return path.join(home.satchel, 'downloads')
}

export function plainCopyOf(home: Home, id: string): string {
  return path.join(downloadsRoot(home), id, 'files')
}

/** Undefined too if it has been damaged. */
export function readKept(home: Home, id: string): Buffer | undefined {
  const data = ifExists(() => readFileSync(contentFile(home, id)))
  return data && sha256(data) === id ? data : undefined
}

export function keep(home: Home, id: string, data: Buffer): void {
  if (readKept(home, id)) return
  makeOwnFolder(home)
  replaceFile(contentFile(home, id), data)
}

/** For people and scripts that follow `source_path`. It has no links, and no sync depends on it. */
export function writePlainCopy(home: Home, id: string, { members }: Unpacked): void {
  const folder = plainCopyOf(home, id)
  if (existsSync(folder)) return
  const partial = `${folder}.${randomUUID().slice(0, 8)}`
  const owner = ownerFor(partial)
  attempt(() => {
    for (const [relative, member] of members) {
      if (member.type !== 'file' || !relative.split('/').every(isPortableName)) continue
      const file = nativePath(partial, relative)
      makeFolder(path.dirname(file))
      writeFileSync(file, member.data)
      giveTo(owner, file)
    }
    renameSync(partial, folder)
  })
  attempt(() => rmSync(partial, { recursive: true, force: true }))
}

function contentFile(home: Home, id: string): string {
  return path.join(downloadsRoot(home), id, 'content')
}
