import { createHash } from 'node:crypto'
import { globSync, readFileSync } from 'node:fs'
import path from 'node:path'

/** Wide on purpose: a needless change costs one slower sync, and a missed one a stale skill. */
const INPUTS = ['electron/core/**/*.{ts,json}', 'shared/**/*.ts', 'package-lock.json']

/** Changes whenever a translation could. */
export function coreDigest(root: string): string {
  const hash = createHash('sha256')
  for (const file of globSync(INPUTS, { cwd: root }).toSorted())
    if (!file.endsWith('.test.ts')) hash.update(readFileSync(path.join(root, file)))
  return hash.digest('hex')
}
