import { expect, vi } from 'vitest'
import { skill } from '../../../testing/files.ts'
import { sync, test } from '../../../testing/test.ts'
import { ItemFiles } from './translate/item-files.ts'

const KIT = {
  'skills/tea/SKILL.md': skill('tea'),
  'skills/cake/SKILL.md': skill('cake'),
  'skills/bake/SKILL.md': skill('bake', 'Run ${CLAUDE_PLUGIN_ROOT}/scripts/oven.sh\n'),
  'scripts/oven.sh': 'echo 180\n',
}

test('a sync reads only the items that changed, or that use files outside their own', async ({
  box,
}) => {
  const upstream = box.entry(KIT)
  await sync(box)
  upstream.commit({ 'skills/tea/notes.txt': 'New.\n', 'scripts/oven.sh': 'echo 200\n' })
  using reading = vi.spyOn(ItemFiles, 'of')
  expect((await sync(box)).actions).toEqual({
    'kit/bake': 'update',
    'kit/cake': 'unchanged',
    'kit/tea': 'update',
  })
  expect(reading.mock.calls.map(([{ name }]) => name).toSorted()).toEqual(['bake', 'tea'])
})

test('an item that is remembered still comes back when deleted, and keeps its edits', async ({
  box,
}) => {
  const upstream = box.entry(KIT)
  await sync(box)
  box.edit({ 'kit/tea': null, 'kit/cake/SKILL.md': skill('cake', 'Mine.\n') })
  upstream.commit({ 'README.md': 'New.\n' })
  expect((await sync(box)).actions).toMatchObject({ 'kit/cake': 'skip', 'kit/tea': 'add' })
  expect(box.read('kit/tea/SKILL.md')).toBe(skill('tea'))
})
