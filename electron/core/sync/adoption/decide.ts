// One change takes the copy away and puts the import in, so Hermes has the skill once or not yet.
import type { ItemAction } from '../../../../shared/plan.ts'
import { someOf } from '../../../../shared/words.ts'
import { realLocation } from '../../base/paths.ts'
import { compareTrees, fileIn, type Tree } from '../../base/tree.ts'
import { SKILL_FILE } from '../../hermes/rules.ts'
import { areAlike, significantLines } from '../../merge/similarity.ts'
import { conflictsOf, mergedTree, mergeTrees } from '../../merge/trees.ts'
import { directoryOf } from '../../store/place.ts'
import type { Adoption, ItemRecord } from '../../store/records.ts'
import { readTree } from '../../store/skill-folder.ts'
import type { ContentCache } from '../content-cache.ts'
import type { Decision, TranslatedItem } from '../decide.ts'

/** Undefined if the copy has gone meanwhile, or made way for another skill. A conflict records only a base that the gate will see. */
export function decideAdoption(
  cache: ContentCache,
  { record: next, notes }: TranslatedItem,
  { key, base, seen }: Adoption,
  isBaseGated: boolean,
): Decision | undefined {
  const before = { key, tree: cache.readLive(key, null), record: null }
  const live = fileIn(before.tree, '')
    ? readTree(realLocation(directoryOf(cache.home, key)), null, cache.keep)
    : before.tree
  const main = fileIn(live, SKILL_FILE)
  if (!live || !main) return undefined
  const essence = (tree: Tree): ReadonlySet<string> =>
    significantLines(cache.content(fileIn(tree, SKILL_FILE)?.hash ?? ''))
  if (main.hash !== seen && !areAlike(essence(live), essence(base ?? next.base))) return undefined

  const become = (action: ItemAction, tree: Tree, record: ItemRecord, note?: string): Decision => ({
    plan: {
      action,
      kind: next.kind,
      name: next.name,
      key: next.key,
      adopts: key,
      notes: note ? [...notes, note] : notes,
      files: compareTrees(live, tree),
    },
    change: { before, after: { key: next.key, tree, record } },
  })
  const edits = base && cache.edits(base, live)
  if (cache.edits(next.base, live).length === 0) return become('adopt', live, next)
  if (edits?.length === 0) return become(key === next.key ? 'update' : 'adopt', next.base, next)

  const files = mergeTrees(base, live, next.base, cache)
  if (edits && files.every((file) => conflictsOf(file).length === 0)) {
    const edited = edits.map(({ path }) => path)
    const note = `Your changes to ${someOf(edited, 3)} are kept.`
    return become('merge', mergedTree(files, cache.keep), next, note)
  }
  const record = { ...next, commit: null, originHash: '', base: isBaseGated ? base : null }
  const note = "Your version stays, and upstream's waits until you resolve their differences."
  return become('conflict', live, { ...record, pending: next }, note)
}
