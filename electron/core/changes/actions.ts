// Resolving and reverting. Each gives a transaction, so that it can be shown before it is done.
import type { Resolution } from '../../../shared/changes.ts'
import { count } from '../../../shared/words.ts'
import { changedMeanwhile, SatchelError } from '../base/errors.ts'
import { isWithin } from '../base/paths.ts'
import { decodeText } from '../base/text/encoding.ts'
import { parseMarkdown } from '../base/text/frontmatter.ts'
import { fileIn, sortTree, type Tree } from '../base/tree.ts'
import { SKILL_FILE } from '../hermes/rules.ts'
import { conflictsOf, mergedTree } from '../merge/trees.ts'
import { NO_CHANGES, type SkillState } from '../store/records.ts'
import type { Transaction } from '../store/transaction.ts'
import { noSuchFile, type EditedSkill } from './edited-skill.ts'

/** Refuses to act on a view that was opened before the latest edit. */
export function requireUnchanged(skill: EditedSkill, digest: string): EditedSkill {
  if (skill.digest === digest) return skill
  throw changedMeanwhile(skill.status.path)
}

/**
 * Applies the waiting update. Changes of either side that do not conflict are all kept.
 * For a skill with no upstream, `mine` makes it the user's own and `theirs` removes it.
 */
export function planResolve(
  skill: EditedSkill,
  answer: 'mine' | 'theirs' | Readonly<Record<string, Resolution>>,
): Transaction {
  const { record, live, files, cache } = skill
  const { key, name, pending, orphaned } = record
  if (orphaned && answer === 'mine')
    return transaction(skill, `Keep ${name} as your own`, { key, tree: live, record: null })
  if (orphaned && answer === 'theirs')
    return transaction(skill, `Remove ${name}`, { key, tree: null, record: null })
  if (!pending) {
    throw new SatchelError(
      'not-found',
      `${name} has no conflict to resolve.`,
      `To drop your changes, revert it.`,
    )
  }

  const resolutionOf = (id: string): Resolution | undefined =>
    typeof answer === 'string' ? answer : answer[id]
  const open = new Set(files.flatMap(conflictsOf).filter((id) => !resolutionOf(id)))
  if (open.size > 0) {
    throw new SatchelError(
      'bad-input',
      `${name} still has ${count(open.size, 'conflict')}.`,
      'Decide on each of them.',
    )
  }
  const tree = mergedTree(files, cache.keep, resolutionOf)
  if (typeof answer !== 'string') requireReadable(skill, tree)
  return transaction(skill, `Resolve ${name}`, { key: pending.key, tree, record: pending })
}

/** Drops the edits to one file, or to the whole skill, which then also takes a waiting update. */
export function planRevert(skill: EditedSkill, path?: string): Transaction {
  const { record, live, base, theirs, files } = skill
  const { key, name, pending } = record
  if (!theirs) {
    throw new SatchelError(
      'not-found',
      `What was installed as ${name} is not known.`,
      'Sync its plugin first.',
    )
  }
  if (path === undefined)
    return transaction(skill, `Revert ${name}`, {
      key: pending?.key ?? key,
      tree: theirs,
      record: pending ?? record,
    })

  const file = files.find((candidate) => candidate.path === path || candidate.mine?.path === path)
  if (!file) throw noSuchFile(path)
  const original = base ? file.base : file.theirs
  const isInItsPlace = (other: string): boolean =>
    other === file.mine?.path ||
    (original !== undefined &&
      (isWithin(other, original.path) || isWithin(original.path, other.replace(/\/$/, ''))))
  const tree = sortTree([
    ...(live ?? []).filter((other) => !isInItsPlace(other.path)),
    ...(original ? [original] : []),
  ])
  return transaction(skill, `Revert ${path} of ${name}`, { key, tree, record })
}

function transaction(
  { record, live, revision, cache }: EditedSkill,
  title: string,
  after: SkillState,
): Transaction {
  const contents = new Map<string, Buffer>()
  for (const { hash } of after.tree ?? []) {
    const data = cache.content(hash)
    if (data) contents.set(hash, data)
  }
  return {
    ...NO_CHANGES,
    title,
    revision,
    contents,
    skills: [{ before: { key: record.key, tree: live, record }, after }],
  }
}

/** A slip in a hand-made resolution must not make Hermes misread a skill that it read before. */
function requireReadable({ live, cache }: EditedSkill, merged: Tree): void {
  const isSound = (tree: Tree | null): boolean => {
    const data = cache.content(fileIn(tree, SKILL_FILE)?.hash ?? '')
    const { repaired, blocks } = parseMarkdown(data ? decodeText(data) : '')
    return !repaired && blocks.length > 0
  }
  if (isSound(merged) || !isSound(live)) return
  throw new SatchelError(
    'bad-input',
    `The frontmatter of ${SKILL_FILE} would no longer be valid YAML.`,
    'Correct the conflicts at the top of that file. Nothing was changed.',
  )
}
