// Whatever planned an operation, the gate is asked once more before it is applied: none brings back what was turned down.
import { SatchelError } from '../../base/errors.ts'
import { isSameTree, type Tree } from '../../base/tree.ts'
import { digestOf, harnessOf } from '../../store/marks.ts'
import type { Changes, SkillChange, State } from '../../store/records.ts'
import { swapsFolder } from '../../store/staging.ts'
import { decisionsIn, enters, mayEnter } from './gate.ts'

export function requireNotRefused(
  current: State['marks'],
  { skills, marks: changes }: Pick<Changes, 'skills' | 'marks'>,
): void {
  const marks = new Map(current)
  for (const { before } of changes) if (before) marks.delete(before.id)
  for (const { after } of changes) if (after) marks.set(after.id, after)
  const decisions = decisionsIn(marks)

  for (const change of skills) {
    const { key, tree, record } = change.after
    const arriving = new Set([
      ...(tree && swapsFolder(change) ? [tree] : []),
      ...newBasesOf(change),
    ])
    const destination = { target: harnessOf(key), keys: [key] }
    for (const one of arriving) {
      const content = { digest: digestOf(one), verdict: () => 'clear' as const }
      if (enters(mayEnter(content, { type: 'home' }, destination, decisions))) continue
      throw new SatchelError(
        'refused',
        `This would bring back ${record?.name ?? key}, which was rejected or revoked.`,
        'Allow it in Review first. Nothing was changed.',
      )
    }
  }
}

/** The trees that a revert or a resolve could install after the change, and could not before. */
export function newBasesOf(change: SkillChange | undefined): Tree[] {
  const [old, latest] = [change?.before.record, change?.after.record]
  return [latest?.base, latest?.pending?.base].flatMap((tree) =>
    tree && !isSameTree(tree, old?.base) && !isSameTree(tree, old?.pending?.base) ? [tree] : [],
  )
}
