import { expect, vi } from 'vitest'
import { longSkill } from '../../../testing/files.ts'
import { satchelHere } from '../../../testing/in-process.ts'
import { states, sync, test } from '../../../testing/test.ts'
import { makePlan } from '../requests/make-plan.ts'
import { prepareNow, run } from './run.ts'
import { fromPlan } from './sync.ts'

/** Two skills, of which `a` has an update. */
async function withUpdate(box) {
  const upstream = box.entry({
    'skills/a/SKILL.md': longSkill('a'),
    'skills/b/SKILL.md': longSkill('b'),
  })
  await sync(box)
  upstream.commit({ 'skills/a/SKILL.md': longSkill('a', { 9: 'Theirs.' }) })
  return fromPlan(() => makePlan(box.home, { type: 'sync' }))
}

test('a yes still holds after a change that has nothing to do with it', async ({ box }) => {
  const ask = vi.fn(async () => {
    await satchelHere('disable', 'b')
    return []
  })
  await run(box.home, await withUpdate(box), { ask })
  expect(ask).toHaveBeenCalledOnce()
  expect(box.read('kit/a/SKILL.md')).toContain('Theirs.')
})

test('the user is asked again when the change is no longer the one that they saw', async ({
  box,
}) => {
  const ask = vi.fn().mockImplementationOnce(() => {
    box.edit({ 'kit/a/SKILL.md': longSkill('a', { 1: 'Mine.' }) })
    return []
  })
  const { answers } = await run(box.home, await withUpdate(box), { ask })
  expect([ask.mock.calls.length, answers]).toEqual([2, undefined])
  expect(box.read('kit/a/SKILL.md')).toBe(longSkill('a', { 1: 'Mine.' }))
})

test('what was shown earlier is applied only while it is still the same change', async ({
  box,
}) => {
  const prepare = await withUpdate(box)
  const agreed = { prepared: await prepareNow(box.home, prepare), answers: [] }
  box.edit({ 'kit/a/SKILL.md': longSkill('a', { 1: 'Mine.' }) })
  await expect(run(box.home, prepare, { agreed })).rejects.toMatchObject({ code: 'stale' })

  box.edit({ 'kit/a/SKILL.md': longSkill('a') })
  await satchelHere('disable', 'b')
  await run(box.home, prepare, { agreed })
  expect(box.read('kit/a/SKILL.md')).toContain('Theirs.')
  expect(await states(box)).toEqual({ 'kit/a': 'clean', 'kit/b': 'clean' })
})
