import { isDeepStrictEqual } from 'node:util'
import { filesOf, type Tree } from '../base/tree.ts'
import type { FileChange } from '../store/records.ts'
import type { Transaction } from '../store/transaction.ts'

/**
 * Whether a yes to the first stands for the second: it writes and replaces the same bytes in skills,
 * and makes the same decisions. A config may have changed in lines that neither touches.
 */
export function isSameChange(agreed?: Transaction, next?: Transaction): boolean {
  return isDeepStrictEqual(agreed && termsOf(agreed), next && termsOf(next))
}

function termsOf({
  skills,
  marks,
  entries,
  files,
  moves,
  secrets,
  contents,
}: Transaction): unknown {
  const bytes = (tree?: Tree | null): Tree | null => (tree ? filesOf(tree) : null)
  return {
    skills: skills.map(({ before, after }) => [
      [before.key, bytes(before.tree)],
      [after.key, bytes(after.tree), after.record?.base, after.record?.pending?.base],
    ]),
    marks: marks.map(({ before, after }) => after ?? before?.id),
    entries: entries.map(({ before, after }) => after?.entry ?? before?.name),
    files: files
      .filter(({ before, after }) => before !== after)
      .map((file) => [file.path, changedLines(file, contents)]),
    moves: moves.map(({ before }) => before),
    secrets,
  }
}

/** By their hashes, where the texts are not at hand. */
function changedLines({ before, after }: FileChange, contents: Transaction['contents']): unknown {
  const [old, latest] = [before, after].map((hash) =>
    hash === null ? [] : contents.get(hash)?.toString().split('\n'),
  )
  if (!old || !latest) return [before, after]
  const gained = new Map<string, number>()
  for (const line of old) gained.set(line, (gained.get(line) ?? 0) - 1)
  for (const line of latest) gained.set(line, (gained.get(line) ?? 0) + 1)
  return new Map([...gained].filter(([line, amount]) => amount !== 0 && line.trim() !== ''))
}
