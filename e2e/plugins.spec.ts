import { readFileSync } from 'node:fs'
import { skill } from '../testing/files.ts'
import { button, confirm, expect, expectOnDisk, goTo, test, tick } from './app.ts'

const skills = (...names: string[]) =>
  Object.fromEntries(names.map((name) => [`skills/${name}/SKILL.md`, skill(name)]))

test('a plugin is updated, pinned, trimmed, removed and brought back', async ({ box, launch }) => {
  const upstream = box.entry(skills('a', 'b'))
  await box.satchel('sync')
  const { page } = await launch()
  await goTo(page, 'Plugins')
  await button(page, 'Check for updates').click()
  await expect(page.getByText('All plugins are up to date')).toBeVisible()

  const commit = upstream.commit({ 'skills/a/SKILL.md': skill('a', 'New.\n') })
  await button(page, 'Update…').click()
  await expect(page.getByText('Files: SKILL.md (changed)')).toBeVisible()
  expect(box.read('kit/a/SKILL.md')).toBe(skill('a'))
  await confirm(page, 'Update')
  await expect(page.getByRole('option', { name: 'kit' })).toContainText(commit.slice(0, 7))
  expect(box.read('kit/a/SKILL.md')).toBe(skill('a', 'New.\n'))

  await button(page, 'Pin').click()
  await expect(button(page, 'Unpin')).toBeVisible()
  expect(readFileSync(box.configFile, 'utf8')).toContain(commit)

  await button(page, 'Change items…').click()
  await tick(page, 'Import b')
  await confirm(page, 'Next…')
  await confirm(page, 'Apply')
  await expect(page.getByText('Changed the items of kit')).toBeVisible()
  expect(Object.keys(box.skills())).toEqual(['kit/a/SKILL.md'])

  await button(page, 'Remove').click()
  await expect(page.getByText('Import your first plugin')).toBeVisible()
  expect(box.skills()).toEqual({})
  await button(page, 'Undo').click()
  await expect(page.getByRole('option', { name: 'kit' })).toBeVisible()
  expect(box.read('kit/a/SKILL.md')).toBe(skill('a', 'New.\n'))
})

test('a mass removal needs a tick', async ({ box, launch }) => {
  const upstream = box.entry(skills('a', 'b', 'c'))
  await box.satchel('sync')
  upstream.commit({ 'skills/a': null, 'skills/b': null })
  const { page } = await launch()
  await goTo(page, 'Plugins')
  await button(page, 'Update…').click()
  await expect(page.getByText('This removes 2 of the 3 items of kit.')).toBeVisible()
  await expect(button(page, 'Update')).toBeDisabled()
  await tick(page, 'Go ahead')
  await confirm(page, 'Update')
  await expectOnDisk(() => Object.keys(box.skills())).toEqual(['kit/c/SKILL.md'])
})

test('so does unticking most of a plugin', async ({ box, launch }) => {
  box.entry(skills('a', 'b', 'c'))
  await box.satchel('sync')
  const { page } = await launch()
  await goTo(page, 'Plugins')
  await button(page, 'Change items…').click()
  for (const name of ['a', 'b']) await tick(page, `Import ${name}`)
  await confirm(page, 'Next…')
  await expect(page.getByText('This removes 2 of the 3 items of kit.')).toBeVisible()
  await expect(button(page, 'Apply')).toBeDisabled()
  await tick(page, 'Go ahead')
  await confirm(page, 'Apply')
  await expectOnDisk(() => Object.keys(box.skills())).toEqual(['kit/c/SKILL.md'])
})
