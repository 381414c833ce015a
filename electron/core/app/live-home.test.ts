import { expect, vi } from 'vitest'
import { skill } from '../../../testing/files.ts'
import type { Sandbox } from '../../../testing/sandbox.ts'
import { sync, test } from '../../../testing/test.ts'
import { Library } from '../library/library.ts'
import { LiveHome } from './live-home.ts'

const KIT = { 'skills/tea/SKILL.md': skill('tea'), 'skills/tea/references/deep/pot.md': 'Pot.\n' }

async function watched(box: Sandbox) {
  const upstream = box.entry(KIT)
  await sync(box)
  const live = new LiveHome(box.home, new Library(box.home))
  const onChange = vi.fn<() => void>()
  live.watch(onChange)
  const states = async () => (await live.status()).map(({ key, state }) => `${key} ${state}`)
  // Until the clock has moved on, a folder gets no stamp and is read every time.
  await new Promise((resolve) => setTimeout(resolve, 50))
  for (const _ of [1, 2]) expect(await states()).toEqual(['kit/tea clean'])
  expect(live.skills()).toHaveLength(1)
  return { upstream, live, onChange, states }
}

test('an edit deep in a skill, and a new skill, reach the lists', async ({ box }) => {
  const { live, onChange, states } = await watched(box)
  using _ = live
  box.edit({ 'kit/tea/references/deep/pot.md': 'Mine.\n', 'own/cake/SKILL.md': skill('cake') })
  await vi.waitFor(() => expect(onChange).toHaveBeenCalled())
  expect(live.skills().map(({ name }) => name)).toEqual(['tea', 'cake'])
  expect(await states()).toEqual(['kit/tea modified', 'own/cake unmanaged'])
})

test("Satchel's own change shows at once, before the system has reported it", async ({ box }) => {
  const { upstream, live } = await watched(box)
  using _ = live
  upstream.commit({ 'skills/tea/SKILL.md': skill('tea').replace('About', 'All about') })
  // A watcher that has stopped stands for one whose reports are late.
  live[Symbol.dispose]()
  await sync(box)
  expect(live.skills().map(({ description }) => description)).toEqual(['All about tea.'])
})

test('what the system never reports is found by a look afresh', async ({ box }) => {
  const { live, states } = await watched(box)
  live[Symbol.dispose]()
  box.edit({ 'kit/tea/SKILL.md': skill('tea', 'Mine.\n') })
  expect(await states()).toEqual(['kit/tea clean'])
  live.touch()
  expect(await states()).toEqual(['kit/tea modified'])
})
