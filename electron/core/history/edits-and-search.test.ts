import path from 'node:path'
import { expect } from 'vitest'
import { longSkill, skill } from '../../../testing/files.ts'
import { satchelHere } from '../../../testing/in-process.ts'
import { sync, test } from '../../../testing/test.ts'
import { reverse } from '../actions/reverse.ts'
import { applyChange } from '../actions/run.ts'
import { planDraft } from '../library/edit.ts'
import { Library } from '../library/library.ts'
import { listReview } from '../review/review.ts'
import { listHistory } from './operations.ts'
import { HistorySearch } from './search.ts'

test.for(['kit/a', 'own'])(
  'undoing a save in %s merges just that edit out',
  async (key, { box }) => {
    const name = path.basename(key)
    box.entry({ 'skills/a/SKILL.md': longSkill('a') })
    box.edit({ 'own/SKILL.md': longSkill('own') })
    await sync(box)
    const save = (lines: object) =>
      applyChange(box.home, () =>
        planDraft(box.home, new Library(box.home).look().namespace, {
          directory: path.join(box.home.skills, key),
          text: longSkill(name, lines),
        }),
      )
    const first = await save({ 1: 'First.' })
    const second = await save({ 1: 'First.', 5: 'Second.' })
    box.edit({ [`${key}/notes.md`]: 'Third.' })

    await reverse(box.home, { type: 'undo', id: first.operation })
    expect([box.read(`${key}/SKILL.md`), box.read(`${key}/notes.md`)]).toEqual([
      longSkill(name, { 5: 'Second.' }),
      'Third.',
    ])

    await save({ 5: 'Reworded.' })
    const { outcome, inTheWay } = await reverse(box.home, { type: 'undo', id: second.operation })
    expect([outcome, inTheWay.length]).toEqual([undefined, 1])
  },
)

test('undoing a restore merges nothing of a revoked version in', async ({ box }) => {
  const upstream = box.entry({ 'skills/a/SKILL.md': longSkill('a') }, { trust: 'review' })
  await sync(box, { allowCommunity: true })
  upstream.commit({ 'skills/a/SKILL.md': longSkill('a', { 1: 'Unwanted.' }) })
  await sync(box, { allowCommunity: true })
  await satchelHere('restore', 'a', '1', '--yes')
  const [{ id }] = listHistory(box.home)
  await satchelHere('revoke', 'a')
  upstream.commit({ 'skills/a/SKILL.md': longSkill('a', { 9: 'Better.' }) })
  await sync(box)
  await satchelHere('approve', 'a', '--digest', listReview(box.home)[0].digest)
  await expect(reverse(box.home, { type: 'undo', id })).rejects.toMatchObject({ code: 'refused' })
  expect(box.read('kit/a/SKILL.md')).toBe(longSkill('a', { 9: 'Better.' }))
})

test('a search finds the skills that the title of a batch leaves out', async ({ box }) => {
  const upstream = box.entry({
    'skills/oolong/SKILL.md': skill('oolong'),
    'skills/sencha/SKILL.md': skill('sencha'),
  })
  await sync(box)
  upstream.commit({ 'skills/oolong/SKILL.md': skill('oolong', 'Newer.') })
  await sync(box)
  const [update, first] = listHistory(box.home).map(({ id }) => id)
  const search = new HistorySearch(box.home)
  expect(['OOLONG', 'sync sencha', 'kit', 'coffee'].map((query) => search.find(query))).toEqual([
    [update, first],
    [first],
    [update, first],
    [],
  ])
})
