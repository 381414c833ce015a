import { lstatSync, readdirSync, readFileSync, readlinkSync, statSync } from 'node:fs'
import path from 'node:path'
import type { ScanReport } from '../../../shared/scan.ts'
import { byteSize } from '../../../shared/words.ts'
import { ifExists, toProblem } from '../base/errors.ts'
import { LIMITS } from '../base/limits.ts'
import { contains, joinPath, realLocation } from '../base/paths.ts'
import { missingFolder } from '../sources/reference.ts'
import { scanFiles, type ScanFile } from './scan.ts'

/** Scans any folder, or one file. No ignore file is honoured; only a clone's own `.git` is passed over. */
export function scanFolder(folder: string): ScanReport {
  return scanFiles(readForScan(folder))
}

export function readForScan(folder: string): ScanFile[] {
  if (!ifExists(() => statSync(folder))) throw missingFolder(folder)
  const root = realLocation(path.resolve(folder))
  const files: ScanFile[] = []
  let bytes = 0

  function visit(relative: string): void {
    const location = path.join(root, relative)
    const name = relative || path.basename(root)
    try {
      const stats = lstatSync(location)
      if (stats.isDirectory()) {
        const isClone = (child: string): boolean =>
          child === '.git' &&
          ifExists(() => statSync(path.join(location, child, 'HEAD'))) !== undefined
        for (const child of readdirSync(location).toSorted())
          if (!isClone(child)) visit(joinPath(relative, child))
      } else if (stats.isSymbolicLink()) {
        if (!contains(root, realLocation(location)))
          files.push({
            path: name,
            data: `it is a link to ${readlinkSync(location)}, outside the folder`,
          })
      } else if (!stats.isFile()) files.push({ path: name, data: 'it is no ordinary file' })
      else if (stats.size > LIMITS.fileBytes)
        files.push({ path: name, data: `it is larger than ${byteSize(LIMITS.fileBytes)}` })
      else if (bytes > LIMITS.itemBytes)
        files.push({ path: name, data: `the folder holds more than ${byteSize(LIMITS.itemBytes)}` })
      else {
        bytes += stats.size
        files.push({
          path: name,
          data: readFileSync(location),
          isExecutable: (stats.mode & 0o100) !== 0,
        })
      }
    } catch (error) {
      files.push({ path: name, data: toProblem(error).message.replace(/\.$/, '') })
    }
  }

  visit('')
  return files
}
