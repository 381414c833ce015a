import { setTimeout as sleep } from 'node:timers/promises'
import { expect, vi } from 'vitest'
import { skill } from '../../testing/files.ts'
import { test } from '../../testing/test.ts'
import { LiveHome } from '../core/app/live-home.ts'
import { Library } from '../core/library/library.ts'
import { libraryHandlers } from './library-handlers.ts'
import { OnScreen } from './on-screen.ts'

test('a change that is still settling is reported, though a skill is opened', async ({ box }) => {
  box.edit({ 'tea/SKILL.md': skill('tea') })
  const library = new Library(box.home)
  using live = new LiveHome(box.home, library)
  const handlers = libraryHandlers(box.home, library, live, new OnScreen(box.home))
  const onChange = vi.fn<() => void>()
  live.watch(onChange)
  const [tea] = live.skills()

  box.edit({ 'cake/SKILL.md': skill('cake') })
  for (let tries = 0; tries < 500 && onChange.mock.calls.length === 0; tries += 1) {
    await handlers['modes.reach']({ directory: tea?.directory }, {})
    await sleep(10)
  }
  expect(onChange).toHaveBeenCalled()
})
