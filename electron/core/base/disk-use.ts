import { lstatSync, readdirSync, rmSync } from 'node:fs'
import path from 'node:path'
import { attempt, ifExists } from './errors.ts'

/** The size of each file at or below a location. Links are not followed. */
export function filesOnDisk(
  location: string,
  found = new Map<string, number>(),
): Map<string, number> {
  const stats = lstatSync(location, { throwIfNoEntry: false })
  if (!stats?.isDirectory()) return stats ? found.set(location, stats.size) : found
  for (const name of ifExists(() => readdirSync(location)) ?? [])
    filesOnDisk(path.join(location, name), found)
  return found
}

export function bytesOnDisk(location: string): number {
  return filesOnDisk(location)
    .values()
    .reduce((sum, size) => sum + size, 0)
}

/** Deletes what it can of these, and gives the bytes that this freed, or would. */
export function freeUp(locations: readonly string[], dryRun = false): number {
  let freed = 0
  for (const location of locations) {
    freed += bytesOnDisk(location)
    if (dryRun) continue
    attempt(() => rmSync(location, { recursive: true, force: true, maxRetries: 5 }))
    freed -= bytesOnDisk(location)
  }
  return freed
}
