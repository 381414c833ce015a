import type { Home } from '../hermes/home.ts'
import { makePlan } from '../requests/make-plan.ts'
import { applyPlan } from '../sync/apply.ts'

/** The agent's wish for a skill. It waits for the user, whatever its source. */
export async function requestInstall(home: Home, reference: string): Promise<string> {
  const prepared = await makePlan(home, {
    type: 'install',
    references: [reference],
    reviewAll: true,
  })
  const waiting = prepared.plan.entries
    .flatMap(({ items }) => items)
    .filter(({ action }) => action === 'hold')
  if (waiting.length === 0)
    return 'There is nothing new to review: the user has this skill, or has allowed it before and can install it in Satchel.'
  await applyPlan(prepared)
  return `${waiting.map(({ name }) => name).join(', ')} now waits in Satchel's Review. It cannot be loaded until the user allows it.`
}
