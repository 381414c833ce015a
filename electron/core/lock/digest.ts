import path from 'node:path'
import { sha256 } from '../base/hash.ts'
import { toSlashes } from '../base/paths.ts'
import type { ContentLookup, Tree } from '../base/tree.ts'
import { digestOf } from '../store/marks.ts'
import type { ItemFindings } from '../store/needs.ts'
import { escapedInString, isPage } from '../sync/translate/folder-spelling.ts'

/** A translation adds these quotes only in a home whose path needs them. */
const QUOTED_FOLDER = /"(\$\{HERMES_SKILL_DIR\}[^"\n]*)"/g

/** Names an item's files as installed, and is the same wherever the home lies. */
export function contentDigest(
  base: Tree,
  { originals = {}, needs = [] }: ItemFindings = {},
  content: ContentLookup,
): string {
  const roots = new Set(needs.flatMap((need) => (need.type === 'home' ? need.root : [])))
  const homes = [...roots].map((root) => escapedInString(toSlashes(path.join(root))))
  return digestOf(
    base.map((file) => {
      const mayDiffer = Object.hasOwn(originals, file.path) && (isPage(file.path) || roots.size > 0)
      const text = mayDiffer ? content(file.hash)?.toString() : undefined
      if (text === undefined) return file
      const portable = isPage(file.path)
        ? text.replace(QUOTED_FOLDER, '$1')
        : homes.reduce((rest, home) => rest.replaceAll(`${home}/`, '$HERMES_HOME/'), text)
      return portable === text ? file : { ...file, hash: sha256(portable) }
    }),
  )
}
