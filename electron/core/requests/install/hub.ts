// Taking over a skill that Hermes' hub installed, which is an install that has to adopt it.
import { existsSync } from 'node:fs'
import path from 'node:path'
import { pasteableOn } from '../../../../shared/command-line.ts'
import type { Entry } from '../../../../shared/sources.ts'
import { SatchelError } from '../../base/errors.ts'
import { hubInstalls, type HubOrigin } from '../../hermes/hub.ts'
import type { PlanDraft } from '../../sync/plan.ts'
import type { PlanningContext } from '../../sync/planner.ts'
import { draftInstall } from './install.ts'

export async function draftTakeover(
  name: string,
  known: readonly Entry[],
  context: PlanningContext,
): Promise<PlanDraft> {
  const { cache, state } = context
  const hub = hubInstalls(cache.home).find(
    (one) =>
      [one.name, one.key].includes(name) &&
      !state.items.has(one.key) &&
      existsSync(path.join(cache.home.skills, one.key)),
  )
  if (!hub?.origin) {
    throw new SatchelError(
      'not-found',
      hub
        ? `${hub.name} came from ${hub.identifier}, which Satchel cannot follow.`
        : `Hermes' hub has no skill "${name}" to take over.`,
      'Only a skill that the hub installed from GitHub, skills.sh or a .well-known site can be taken over.',
    )
  }
  const references = [referenceTo(hub.origin)]
  const draft = await draftInstall({ type: 'install', references }, known, context)
  const plans = draft.work.filter(({ isFollower }) => !isFollower).map(({ plan }) => plan)
  const isSettled = plans.some(
    ({ items, problems }) => problems.length > 0 || items.some(({ adopts }) => adopts === hub.key),
  )
  if (isSettled) return { ...draft, title: `Take over ${hub.name}` }

  const hasIt = plans.some((plan) => state.entries.has(plan.name))
  const [note] = plans.flatMap(({ notes }) => notes)
  throw new SatchelError(
    'in-the-way',
    hasIt
      ? `Satchel has ${hub.name} from that source already.`
      : (note ?? `${hub.name} cannot be taken over, because another skill has its name too.`),
    `Save any edits, then remove the hub's copy with: ${pasteableOn(process.platform)`hermes skills uninstall ${hub.name}`}`,
  )
}

function referenceTo(origin: HubOrigin): string {
  if (origin.type === 'site') return `well-known:${origin.url}`
  const scheme = origin.type === 'github' ? 'agentskills:' : ''
  return `${scheme}${origin.repository}/${origin.path}`
}
