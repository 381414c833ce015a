// A file has no lasting address, so its versions are known by what they hold.
import type { Plugin } from '../items.ts'

/** An installed or waiting item, as its source called it. */
export interface KnownItem {
  readonly plugin?: string
  readonly name?: string
}

/** Whether an archive with this content is another version of the one that brought `known`. */
export function isSuccessor(
  known: readonly KnownItem[],
  plugins: readonly Plugin[],
  items: readonly Pick<KnownItem, 'name'>[],
): boolean {
  const namesakes = plugins.filter(({ name }) => known.some(({ plugin }) => plugin === name))
  // A manifest says which plugin it is. Any other name is only that of a file or folder.
  if (namesakes.some(hasManifest)) return true
  if (plugins.every(hasManifest)) return false
  const names = new Set(items.map(({ name }) => name))
  const staying = known.filter(({ name = '' }) => names.has(name)).length
  return namesakes.length > 0 ? staying > 0 : 2 * staying > known.length
}

function hasManifest({ definitions = [] }: Plugin): boolean {
  return definitions.some(({ name }) => name !== undefined)
}
