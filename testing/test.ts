// Vitest's `test`, with a sandbox and shorthands for the engine.
import { test as base } from 'vitest'
import { reverse } from '../electron/core/actions/reverse.ts'
import { applyOnce } from '../electron/core/actions/run.ts'
import { applyPlan } from '../electron/core/actions/sync.ts'
import { planResolve } from '../electron/core/changes/actions.ts'
import { openSkill } from '../electron/core/changes/edited-skill.ts'
import { readStatus } from '../electron/core/changes/status.ts'
import { makePlan } from '../electron/core/requests/make-plan.ts'
import { discover as discoverSource } from '../electron/core/sources/discover.ts'
import { Fetcher } from '../electron/core/sources/fetcher.ts'
import type { ReversalRequest } from '../shared/history.ts'
import type { PlanRequest } from '../shared/plan.ts'
import type { Source } from '../shared/sources.ts'
import { reasonToSkip, type Need } from './needs.ts'
import { Sandbox } from './sandbox.ts'

export const test = base.extend<{ box: Sandbox; needs: (...needs: Need[]) => void }>({
  // oxlint-disable-next-line no-empty-pattern -- Vitest reads the pattern
  box: async ({}, provide) => {
    using box = new Sandbox()
    await provide(box)
  },
  needs: ({ skip }, provide) =>
    provide((...needs) => {
      const reason = reasonToSkip(...needs)
      if (!reason) return
      console.warn(reason)
      skip(reason)
    }),
})

/** Plans and applies. With `yes`, every question is answered with yes. */
export async function perform(
  box: Sandbox,
  request: PlanRequest,
  { yes = false, allowCommunity = false } = {},
) {
  const prepared = await makePlan(box.home, request, { allowCommunity })
  const { entries } = prepared.plan
  const questions = entries.flatMap((entry) => entry.questions)
  const outcome = await applyPlan(prepared, { accept: yes ? questions.map(({ id }) => id) : [] })
  const items = entries.flatMap((entry) => entry.items)
  return {
    ...outcome,
    plan: prepared.plan,
    items,
    questions,
    problems: [
      ...entries.flatMap((entry) => entry.problems),
      ...items.flatMap((item) => item.problem ?? []),
    ],
    /** By folder. */
    actions: Object.fromEntries(items.map(({ key, action }) => [key, action])),
    names: items.map(({ name }) => name).toSorted(),
    notes: [...entries, ...items].flatMap(({ notes }) => notes).join('\n'),
  }
}

export function sync(box: Sandbox, options?: Parameters<typeof perform>[2]) {
  return perform(box, { type: 'sync' }, options)
}

/** The state of each skill, by folder. */
export async function states(box: Sandbox) {
  return Object.fromEntries((await readStatus(box.home)).map(({ key, state }) => [key, state]))
}

export function resolve(box: Sandbox, key: string, answer: Parameters<typeof planResolve>[1]) {
  return applyOnce(box.home, planResolve(openSkill(box.home, key), answer))
}

/** Undoes or restores, and says yes if later changes are in the way. */
export async function forceReversal(box: Sandbox, request: ReversalRequest) {
  const asked = await reverse(box.home, request)
  return asked.outcome ? asked : reverse(box.home, request, asked.digest)
}

export async function discover(box: Sandbox, source: Source | string) {
  await using fetcher = new Fetcher(box.home, { temporary: true })
  return await discoverSource(
    fetcher,
    typeof source === 'string' ? await fetcher.sourceFor(source) : source,
  )
}
