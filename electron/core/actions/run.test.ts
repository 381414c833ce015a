import path from 'node:path'
import { expect, vi } from 'vitest'
import { longSkill, writeFiles } from '../../../testing/files.ts'
import { satchelHere } from '../../../testing/in-process.ts'
import { states, sync, test } from '../../../testing/test.ts'
import { interceptWrites } from '../../../testing/write-faults.ts'
import { makePlan } from '../requests/make-plan.ts'
import { planAllow } from '../review/decisions.ts'
import { listReview } from '../review/review.ts'
import { applyChange, prepareNow, run } from './run.ts'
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

/** Edits a skill once, just as the store takes its folder away. */
function editingInMidSwap(box, key: string): Disposable {
  let isDone = false
  return interceptWrites(({ call, paths: [from] }) => {
    if (isDone || call !== 'renameSync' || from !== path.join(box.home.skills, key)) return
    isDone = true
    box.edit({ [`${key}/late.md`]: 'Mine.' })
  })
}

test('what was done is reported, when one skill of several was being edited', async ({ box }) => {
  const version = (lines?: object) => ({
    'skills/a/SKILL.md': longSkill('a', lines),
    'skills/b/SKILL.md': longSkill('b', lines),
  })
  const upstream = box.entry(version(), { trust: 'review' })
  await sync(box, { allowCommunity: true })
  upstream.commit(version({ 9: 'Theirs.' }))
  await sync(box)
  const approvals = listReview(box.home)
  using _ = editingInMidSwap(box, 'kit/b')
  expect(await applyChange(box.home, () => planAllow(box.home, approvals))).toMatchObject({
    operation: expect.any(Number),
    missed: [{ key: 'kit/b' }],
  })
})

test('a revert does not take along an edit that came after it was asked for', async ({ box }) => {
  await withUpdate(box)
  box.edit({ 'kit/a/early.md': 'Mine.' })
  using _ = editingInMidSwap(box, 'kit/a')
  expect((await satchelHere('revert', 'a')).code).toBe(1)
  expect(box.read('kit/a/late.md')).toBe('Mine.')
})

test('an empty server is removed, though an earlier config differs only by it', async ({ box }) => {
  await withUpdate(box)
  writeFiles(box.home.root, { 'config.yaml': 'mcp_servers:\n  foo: {}\n  bar: {command: x}\n' })
  for (const command of ['disable a', 'disable b', 'enable a', 'enable b', 'mcp remove foo'])
    await satchelHere(...command.split(' '))
  expect(box.homeFile('config.yaml')).toBe('mcp_servers:\n  bar: {command: x}\n')
})
