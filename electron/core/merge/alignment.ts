// Which files of the three versions of a skill belong together.
import { compareText } from '../../../shared/words.ts'
import {
  filesOf,
  hasSameContent,
  type ContentLookup,
  type Tree,
  type TreeFile,
} from '../base/tree.ts'
import { significantLines, mostAlike } from './similarity.ts'

export interface FileTriple {
  /** Where the file belongs after the merge. */
  readonly path: string
  readonly base?: TreeFile
  readonly mine?: TreeFile
  readonly theirs?: TreeFile
}

type ByPath = Map<string, TreeFile>

export function alignFiles(
  base: Tree,
  mine: Tree,
  theirs: Tree,
  content: ContentLookup,
): FileTriple[] {
  const [old, own, latest] = [byPath(base), byPath(mine), byPath(theirs)]
  followRenames(old, latest, own, content)
  followRenames(old, own, latest, content)
  return [...new Set([...old.keys(), ...own.keys(), ...latest.keys()])]
    .toSorted(compareText)
    .map((path) => ({ path, base: old.get(path), mine: own.get(path), theirs: latest.get(path) }))
}

function byPath(tree: Tree): ByPath {
  return new Map(filesOf(tree).map((file) => [file.path, file]))
}

/** Where one side renamed a file that the other edited, the edit moves along. */
function followRenames(
  base: ByPath,
  renamer: ByPath,
  editor: ByPath,
  content: ContentLookup,
): void {
  for (const [path, original] of new Map(base)) {
    const edited = editor.get(path)
    if (renamer.has(path) || !edited || hasSameContent(original, edited, content)) continue
    const added = [...renamer.values()].filter(
      (file) => !base.has(file.path) && !editor.has(file.path),
    )
    const renamed =
      added.find(({ hash }) => hash === original.hash) ??
      mostAlike(significantLines(content(original.hash)), added, ({ hash }) =>
        significantLines(content(hash)),
      )
    if (!renamed) continue
    base.set(renamed.path, original).delete(path)
    editor.set(renamed.path, edited).delete(path)
  }
}
