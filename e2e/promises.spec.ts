// Nothing unseen gets in, and nothing is lost, as the window shows it.
import { existsSync } from 'node:fs'
import path from 'node:path'
import { skill, writeFiles } from '../testing/files.ts'
import { button, expect, expectOnDisk, goTo, test } from './app.ts'

test('Review shows the target of each item, and a decision is for that one alone', async ({
  box,
  launch,
}) => {
  const { url: git } = box.upstream({ 'skills/tea/SKILL.md': skill('tea') })
  const project = writeFiles(box.path('project'), { 'README.md': '' })
  box.configure(
    ...[undefined, 'claude', project].map((target, n) => ({
      name: `kit-${n}`,
      git,
      target,
      trust: 'review',
    })),
  )
  await box.satchel('sync')
  const { page } = await launch()
  await goTo(page, 'Review')
  await expect(page.getByRole('option')).toHaveText([
    /teaProject$/,
    /teaClaude Code$/,
    /teaHermes$/,
  ])
  await expect(page.getByText(`For ${project}`)).toBeVisible()
  await button(page, 'Reject').click()
  await expect(page.getByText('For Claude Code')).toBeVisible()
  await button(page, 'Allow this version').click()
  await expect(page.getByText('For Hermes')).toBeVisible()

  await box.satchel('sync')
  const folders = [path.join(project, '.claude'), path.join(box.user, '.claude'), box.home.root]
  expect(
    folders.map((folder) =>
      ['tea', 'kit-0/tea'].some((key) => existsSync(path.join(folder, 'skills', key))),
    ),
  ).toEqual([false, true, false])
})

test('Discover says so when a skill has changed since it was shown', async ({ box, launch }) => {
  box.serveAsGitHub()
  const upstream = box.upstream(
    { 'skills/tea/SKILL.md': skill('tea', 'Shown.\n') },
    'Aitherium/kit.git',
  )
  await box.satchel('tap', 'add', 'Aitherium/kit')
  const { page } = await launch()
  await goTo(page, 'Discover')
  await expect(page.getByText('Shown.', { exact: true })).toBeVisible()
  upstream.commit({ 'skills/tea/SKILL.md': skill('tea', 'Newer.\n') })
  await button(page, 'Install').click()
  await expect(page.getByText('tea has changed since')).toBeVisible()
  await page.keyboard.press('Escape')
  await expect(page.getByText('Newer.', { exact: true })).toBeVisible()
  expect(box.skills()).not.toHaveProperty(['aitherium-tea/tea/SKILL.md'])
  await button(page, 'Install').click()
  await expectOnDisk(() => box.skills()['aitherium-tea/tea/SKILL.md']).toContain('Newer.')
})

test('a removal says where the carried files went, and Undo brings them back', async ({
  box,
  launch,
}) => {
  box.entry({ 'skills/tea/SKILL.md': skill('tea') })
  await box.satchel('sync')
  box.edit({ 'kit/tea/.env': 'KEY=1\n', 'kit/tea/node_modules/p.js': '' })
  const before = box.skills()
  const { page } = await launch()
  await goTo(page, 'Plugins')
  await button(page, 'Remove').click()
  await expect(page.getByText('Set aside .env, node_modules of kit/tea')).toBeVisible()
  await goTo(page, 'History')
  await expect(page.getByText('Set aside .env')).toHaveCount(2)
  await button(page, 'Undo').click()
  await expectOnDisk(() => box.skills()).toEqual(before)
})
