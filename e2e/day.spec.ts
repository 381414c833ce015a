import { cpSync, readdirSync, readFileSync, renameSync } from 'node:fs'
import path from 'node:path'
import { FuseState, FuseV1Options, getCurrentFuseWire } from '@electron/fuses'
import { ROOT } from '../scripts/setup/paths.ts'
import { longSkill, writeFiles } from '../testing/files.ts'
import { Hermes } from '../testing/hermes.ts'
import { SMALL_LIBRARY } from '../testing/library.ts'
import { scriptedModel } from '../testing/model.ts'
import { RTK } from '../testing/rtk.ts'
import {
  allowAll,
  button,
  confirm,
  expect,
  expectOnDisk,
  goTo,
  importTicked,
  needs,
  openRow,
  openSource,
  test,
} from './app.ts'

const PROGRAMS: Record<string, string> = {
  darwin: 'Satchel.app/Contents/MacOS/Satchel',
  linux: 'satchel',
  win32: 'Satchel.exe',
}
const REQUEST = 'write the release notes for the new version'

function unpackedApp(): string {
  const release = path.join(ROOT, 'release')
  return path.join(
    release,
    readdirSync(release).find((name) => /unpacked$|^mac[^.]*$/.test(name)) ?? '',
  )
}

test('the packaged app has its fuses set', async () => {
  expect(
    await getCurrentFuseWire(path.join(unpackedApp(), PROGRAMS[process.platform])),
  ).toMatchObject({
    [FuseV1Options.RunAsNode]: FuseState.ENABLE,
    [FuseV1Options.EnableNodeOptionsEnvironmentVariable]: FuseState.DISABLE,
    [FuseV1Options.OnlyLoadAppFromAsar]: FuseState.ENABLE,
    [FuseV1Options.EnableEmbeddedAsarIntegrityValidation]: FuseState.ENABLE,
    [FuseV1Options.GrantFileProtocolExtraPrivileges]: FuseState.DISABLE,
  })
})

test("a user's day with the packaged app, and then Hermes uses both hooks without it", async ({
  box,
  launch,
}) => {
  needs('hermes', 'rtk')
  cpSync(unpackedApp(), box.path('Downloads'), { recursive: true, verbatimSymlinks: true })
  writeFiles(box.path('logs'), { 'app.log': 'a needle in this line\n'.repeat(200) })
  await using model = await scriptedModel(({ messages, tools }) => {
    if (!tools)
      return JSON.stringify({
        skills: [
          { name: 'release-notes', load_as: 'must', confidence: 'high', reason: 'It writes them' },
        ],
      })
    return messages.at(-1)?.role === 'tool'
      ? 'done'
      : { tool: 'terminal', input: { command: `grep -rn needle ${box.path('logs')}` } }
  })
  const hermes = new Hermes(box).putOnPath()
  hermes.useModel(model.url)
  box.putOnPath(RTK)
  box.edit(SMALL_LIBRARY)
  const upstream = box.upstream({ 'skills/bread/SKILL.md': longSkill('bread') })
  const { page, electron } = await launch({
    program: box.path('Downloads', PROGRAMS[process.platform]),
  })

  await test.step('import and review', async () => {
    await openSource(page, upstream.url)
    await importTicked(page)
  })

  await test.step('edit', async () => {
    await openRow(page, 'Library', 'bread')
    await button(page, 'Edit').click()
    await page.getByRole('textbox', { name: 'SKILL.md' }).fill(longSkill('bread', { 2: 'Mine.' }))
    await page.getByText('Hermes will load it.').waitFor()
    await confirm(page, 'Save')
    await page.getByText('Saved', { exact: true }).waitFor()
  })

  await test.step('update and merge', async () => {
    upstream.commit({ 'skills/bread/SKILL.md': longSkill('bread', { 8: 'Theirs.' }) })
    await goTo(page, 'Plugins')
    await button(page, 'Update…').click()
    await confirm(page, 'Update')
    await allowAll(page)
    expect(box.read('kit/bread/SKILL.md')).toBe(longSkill('bread', { 2: 'Mine.', 8: 'Theirs.' }))
  })

  await test.step('compose', async () => {
    await goTo(page, 'Playground')
    await page.getByRole('textbox', { name: 'Request' }).fill(REQUEST)
    await page.keyboard.press('Enter')
    await expect(page.getByText('It writes them').first()).toBeVisible()
  })

  await test.step('install both hooks, and the command', async () => {
    await goTo(page, 'Integrations')
    for (const name of ['Skill bundles', 'Shorter output']) {
      await page.getByRole('option', { name }).click()
      await page.getByRole('heading', { name }).waitFor()
      await button(page, 'Install…').click()
      await confirm(page, 'Install')
      await expect(page.getByText(/^Hermes [\d.]+ loads it/)).toBeVisible({ timeout: 60_000 })
    }
    await goTo(page, 'Settings')
    await button(page, 'Put it on PATH').click()
    await button(page, 'Take it off PATH').waitFor()
  })

  await test.step('undo', async () => {
    await goTo(page, 'Plugins')
    await button(page, 'Remove').click()
    await page.getByText('Removed kit').waitFor()
    await button(page, 'Undo').click()
    await expect(page.getByRole('option', { name: 'kit' })).toContainText('1 skill')
  })

  await test.step('move the app, and open it once', async () => {
    await electron.close()
    renameSync(box.path('Downloads'), box.path("My app's"))
    const moved = await launch({ program: box.path("My app's", PROGRAMS[process.platform]) })
    await expectOnDisk(() =>
      readFileSync(path.join(box.user, '.local/bin/satchel'), 'utf8'),
    ).toContain('My app')
    await moved.electron.close()
  })

  expect(
    (await box.run(path.join(box.user, '.local/bin/satchel'), ['list', '--json'])).json,
  ).toMatchObject([{ name: 'kit', skill_count: 1 }])
  expect(await hermes.ask(REQUEST)).toBe('done')
  expect(JSON.stringify(model.requests.findLast(({ tools }) => tools)?.messages)).toMatch(
    /Skill Capability Chain.*★ release-notes — It writes them.*200 matches.*Shortened by rtk/,
  )
})
