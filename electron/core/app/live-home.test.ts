import { appendFileSync, cpSync, renameSync, rmSync, symlinkSync } from 'node:fs'
import path from 'node:path'
import { expect, vi } from 'vitest'
import { skill, writeFiles } from '../../../testing/files.ts'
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
  using _ = live
  live[Symbol.dispose]()
  box.edit({ 'kit/tea/SKILL.md': skill('tea', 'Mine.\n') })
  expect(await states()).toEqual(['kit/tea clean'])
  live.lookAfresh()
  expect(await states()).toEqual(['kit/tea modified'])
})

/** What the window has: the list as it was read after the last report. */
function onScreen(box: Sandbox) {
  const live = new LiveHome(box.home, new Library(box.home))
  let shown: string[] = []
  const reload = () =>
    void (shown = live.skills().map(({ name, isDisabled }) => (isDisabled ? `${name} off` : name)))
  live.watch(reload)
  reload()
  return {
    reload,
    shows: (...names: string[]) => expect.poll(() => shown, { timeout: 20_000 }).toEqual(names),
    [Symbol.dispose]: () => live[Symbol.dispose](),
  }
}

for (const [what, folder] of [
  ['skills/', (box: Sandbox) => box.home.skills],
  ['an external folder', (box: Sandbox) => box.path('outer')],
  ['the target of a linked folder', (box: Sandbox) => box.path('linked')],
] as const)
  test(`${what} is still watched after it was replaced`, async ({ box }) => {
    const root = writeFiles(folder(box), { 'a/SKILL.md': skill('a') })
    writeFiles(box.home.root, {
      'config.yaml': `skills: {external_dirs: [${JSON.stringify(box.path('outer'))}]}`,
      'skills/.keep': '',
    })
    symlinkSync(box.path('linked'), path.join(box.home.skills, 'link'), 'junction')
    using screen = onScreen(box)
    await screen.shows('a')

    renameSync(root, `${root}.bak`)
    cpSync(`${root}.bak`, root, { recursive: true })
    writeFiles(root, { 'a/SKILL.md': skill('b') })
    await screen.shows('b')
    writeFiles(root, { 'a/SKILL.md': skill('c') })
    await screen.shows('c')

    rmSync(root, { recursive: true })
    writeFiles(root, { 'a/SKILL.md': skill('d') })
    await screen.shows('d')
    writeFiles(root, { 'a/SKILL.md': skill('e') })
    await screen.shows('e')
  })

test('an external folder that comes later, and the targets of linked files, are seen', async ({
  box,
}) => {
  const config = (disabled: string) =>
    `skills: {external_dirs: [${JSON.stringify(box.path('far/outer'))}], disabled: [${disabled}]}`
  const dotfiles = writeFiles(box.path('dotfiles'), { 'c.yaml': config(''), 'a.md': skill('a') })
  box.edit({ 'a/.keep': '' })
  symlinkSync(path.join(dotfiles, 'c.yaml'), path.join(box.home.root, 'config.yaml'))
  symlinkSync(path.join(dotfiles, 'a.md'), path.join(box.home.skills, 'a/SKILL.md'))
  using screen = onScreen(box)

  writeFiles(box.path('far/outer'), { 'late/SKILL.md': skill('late') })
  await screen.shows('a', 'late')
  writeFiles(dotfiles, { 'c.yaml': config('late') })
  await screen.shows('a', 'late off')
  writeFiles(dotfiles, { 'a.md': skill('renamed') })
  screen.reload()
  await screen.shows('renamed', 'late off')
})

test('a file that is written all the time holds no other change back', async ({ box }) => {
  box.edit({ 'a/SKILL.md': skill('a') })
  using screen = onScreen(box)
  using _ = setInterval(() => appendFileSync(path.join(box.home.skills, 'a/run.log'), '.'), 20)
  box.edit({ 'b/SKILL.md': skill('b') })
  await screen.shows('a', 'b')
})
