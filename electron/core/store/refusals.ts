// The store's own part of the gate: no operation of any kind can bring back what was turned down.
import { SatchelError } from '../errors.ts'
import { heldItems, isAllowed } from './marks.ts'
import type { Changes, State } from './records.ts'
import { swapsFolder } from './staging.ts'
import { isSameTree } from './tree.ts'

export function requireNotRefused(
  current: State['marks'],
  { skills, marks: changes }: Pick<Changes, 'skills' | 'marks'>,
): void {
  const marks = new Map(current)
  for (const { before } of changes) if (before) marks.delete(before.id)
  for (const { after } of changes) if (after) marks.set(after.id, after)
  const locked = new Set(heldItems({ marks }).flatMap((held) => held.locked ?? []))
  if (
    locked.size === 0 &&
    !marks.values().some((mark) => mark.type === 'ruling' && !mark.isAllowed)
  )
    return

  for (const change of skills) {
    const { before, after } = change
    const arriving = [
      swapsFolder(change) ? after.tree : null,
      ...[after.record?.base, after.record?.pending?.base].filter(
        (tree) => !isSameTree(tree ?? null, before.record?.base ?? null),
      ),
    ].filter((tree) => tree !== null && tree !== undefined)
    if (!arriving.some((tree) => locked.has(after.key) || isAllowed({ marks }, tree) === false))
      continue
    throw new SatchelError(
      'refused',
      `This would bring back ${after.record?.name ?? after.key}, which was rejected or revoked.`,
      'Allow it in Review first. Nothing was changed.',
    )
  }
}
