// Small files in a cache's repository, which spare the next run what this one had to find out.
import { existsSync, writeFileSync } from 'node:fs'
import path from 'node:path'

/** Its commits are fetched as little more than names. */
export const IS_LARGE = 'satchel-large'
/** Its server has no filters, or hands out no single file. */
export const IS_SERVED_WHOLE = 'satchel-served-whole'
/** Holds the size that the last trim left. */
export const TRIMMED = 'satchel-trimmed'
/** git's own. */
export const IS_SHALLOW = 'shallow'

export function hasNote(repository: string, name: string): boolean {
  return existsSync(path.join(repository, name))
}

export function addNote(repository: string, name: string): void {
  writeFileSync(path.join(repository, name), '')
}
