import { existsSync } from 'node:fs'
import path from 'node:path'
import { skill } from '../testing/files.ts'
import { Hermes } from '../testing/hermes.ts'
import { allowAll, button, confirm, expect, goTo, needs, test } from './app.ts'

const NEED = 'my postgres queries are slow'

test('from a need to a plugin that works in Hermes, without typing an address', async ({
  box,
  launch,
}) => {
  needs('hermes')
  box.serveAsGitHub()
  const plugins = [
    { name: 'commit-helper', description: 'Writes commit messages', source: './commit' },
    {
      name: 'db-doctor',
      description: 'Finds out why a query is slow',
      keywords: ['postgres'],
      source: { source: 'github', repo: 'stranger/doctor' },
    },
  ]
  box.upstream(
    {
      '.claude-plugin/marketplace.json': JSON.stringify({ name: 'official', plugins }),
      'commit/skills/commit-it/SKILL.md': skill('commit-it'),
    },
    'anthropics/claude-plugins-official.git',
  )
  box.upstream(
    {
      LICENSE: 'MIT License',
      'skills/read-plan/SKILL.md': skill('read-plan', 'Mind the scans.\n'),
    },
    'stranger/doctor.git',
  )
  const { page } = await launch()

  await goTo(page, 'Discover')
  await page.getByRole('searchbox').fill(NEED)
  await expect(page.getByText('Choose where to search')).toBeVisible()
  expect(existsSync(path.join(box.home.satchel, 'cache'))).toBe(false)
  await button(page, 'Add anthropics/claude-plugins-official').click()
  await expect(page.getByRole('option')).toHaveText([/db-doctor/])

  await goTo(page, 'Playground')
  await page.getByRole('textbox', { name: 'Request' }).fill(NEED)
  await page.getByRole('region', { name: 'In marketplaces' }).getByText('db-doctor').click()
  await button(page, 'Look inside').click()
  await expect(page.getByRole('list', { name: 'Contents' })).toContainText('read-plan')
  await expect(page.locator('.detail-body')).toContainText(/tokens to every turn.*MIT.*Works/)

  await button(page, 'Import…').click()
  await button(page, 'Next…').click()
  await confirm(page, 'Import')
  await expect(page.getByRole('dialog')).toHaveCount(0)
  await goTo(page, 'Discover')
  await expect(page.getByRole('option')).toHaveText([/db-doctor.*In Review/])
  await goTo(page, 'Review')
  await allowAll(page)
  await goTo(page, 'Discover')
  await expect(page.getByRole('option')).toHaveText([/db-doctor.*Installed/])

  expect(await new Hermes(box).view(['read-plan'])).toMatchObject({
    'read-plan': { success: true, content: expect.stringContaining('Mind the scans.') },
  })
})
