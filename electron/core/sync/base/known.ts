// What a skill looked like when it was installed, from what is at hand.
import path from 'node:path'
import { sha256 } from '../../base/hash.ts'
import { statsAt, isConfined } from '../../base/paths.ts'
import { parseMarkdown } from '../../base/text/frontmatter.ts'
import { fileIn, filesOf, normalText, type Tree } from '../../base/tree.ts'
import { PERSONA_HEADING, SKILL_FILE } from '../../hermes/rules.ts'
import type { ItemRecord } from '../../store/records.ts'
import { readTree } from '../../store/skill-folder.ts'
import type { TranslatedItem } from '../decide.ts'
import { cloneFolders } from '../old-clones.ts'
import type { ContentCache } from '../content-cache.ts'

/** How much later than SKILL.md a file of the same checkout may have been written. */
const CHECKOUT_MS = 100

/** Null if nothing at hand can vouch for a base. */
export function findBase(
  cache: ContentCache,
  record: ItemRecord,
  live: Tree,
  translated?: TranslatedItem,
): Tree | null {
  if (record.base) return record.base
  const vouched = (trees: readonly Tree[]): Tree[] =>
    trees
      .map((tree) => asInstalled(cache, record, live, tree))
      .filter((tree) => hasOrigin(cache, record, tree))
  const [cloned] = vouched(treesInOldClones(cache, record))
  if (cloned) return cloned

  // The manifest vouches for SKILL.md alone, so every other file has to be as upstream has it.
  const today = translated ? [translated.untranslated, translated.record.base] : []
  const files = filesOf(live)
  const isUpstreams = files.every(
    (file) =>
      file.path === SKILL_FILE || today.some((tree) => fileIn(tree, file.path)?.hash === file.hash),
  )
  if (!isUpstreams) return null
  const main = fileIn(
    [files, ...vouched(today)].find((tree) => hasOrigin(cache, record, tree)) ?? [],
    SKILL_FILE,
  )
  return main && fileIn(files, SKILL_FILE)
    ? files.map((file) => (file.path === SKILL_FILE ? main : file))
    : null
}

/** Whether this is the SKILL.md that the manifest recorded. On Windows, hermetic hashed it as LF. */
export function hasOrigin(cache: ContentCache, { originHash }: ItemRecord, tree: Tree): boolean {
  const hash = fileIn(tree, SKILL_FILE)?.hash
  const data = hash && hash !== originHash ? cache.content(hash) : undefined
  return hash === originHash || (data !== undefined && sha256(normalText(data)) === originHash)
}

/** What hermetic made of an untranslated item. An agent got a header, which the live copy shows. */
export function asInstalled(
  cache: ContentCache,
  record: ItemRecord,
  live: Tree,
  source: Tree,
): Tree {
  if (record.kind !== 'agent' || !record.fromHermetic) return source
  const main = fileIn(live, SKILL_FILE)
  const [installed, agent] = [main, fileIn(source, SKILL_FILE)].map(
    (file) => file && cache.content(file.hash),
  )
  if (!main || !installed || !agent) return source
  const heading = `\n${PERSONA_HEADING}\n\n`
  const [header] = normalText(installed).split(heading)
  const data = Buffer.from(header + heading + parseMarkdown(normalText(agent)).body.trimStart())
  cache.keep(sha256(data), data)
  return [{ ...main, hash: sha256(data) }]
}

/** For an undoable removal of hermetic's copy, with no clone to compare: no file is any newer. */
export function looksUntouched(cache: ContentCache, record: ItemRecord, live: Tree): boolean {
  const writtenAt = (file: string): number =>
    statsAt(path.join(cache.home.skills, record.key, file))?.mtimeMs ?? 0
  return (
    record.fromHermetic === true &&
    record.kind === 'skill' &&
    hasOrigin(cache, record, live) &&
    filesOf(live).every((file) => writtenAt(file.path) <= writtenAt(SKILL_FILE) + CHECKOUT_MS)
  )
}

function treesInOldClones(
  cache: ContentCache,
  { fromHermetic, entry, upstream }: ItemRecord,
): Tree[] {
  if (!fromHermetic || !isConfined(upstream.path)) return []
  return cloneFolders(cache.home, entry).map((clone) =>
    filesOf(readTree(path.join(clone, upstream.path), null, cache.keep) ?? []).map((file) => ({
      ...file,
      path: file.path || SKILL_FILE,
    })),
  )
}
