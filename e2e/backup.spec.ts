import { stringify } from 'yaml'
import { longSkill, skill, writeFiles } from '../testing/files.ts'
import { answerPicker, button, confirm, expect, expectOnDisk, pressMenu, test } from './app.ts'

const TOKEN = 'ghp_Zx81kQp0aLm3Vb7Nc2Rt5Yw9Hd4Fg6Js1Ue0'

test('a backup is saved, and brings back what has gone since', async ({ box, launch }) => {
  box.entry({ 'skills/tea/SKILL.md': longSkill('tea') })
  await box.satchel('sync')
  box.edit({
    'kit/tea/SKILL.md': longSkill('tea', { 1: 'Mine.' }),
    'notes/SKILL.md': skill('notes'),
  })
  const hub = { command: 'hub', env: { HUB_TOKEN: TOKEN } }
  writeFiles(box.home.root, { 'config.yaml': stringify({ mcp_servers: { hub } }) })
  const [skills, file] = [box.skills(), box.path('set-up.satchel')]
  const { page, electron } = await launch()
  const dialog = page.getByRole('dialog')

  await answerPicker(electron, file)
  await page.getByRole('navigation').waitFor()
  await pressMenu(electron, 'back-up')
  await expect(dialog).toContainText('The value of MCP_HUB_HUB_TOKEN')
  await confirm(page, 'Save…')
  await page.getByText('1 plugin, 1 own skill, 1 edited skill, 1 MCP server').waitFor()

  box.edit({ 'kit/tea/SKILL.md': longSkill('tea'), notes: null })
  writeFiles(box.home.root, { 'config.yaml': null })
  await pressMenu(electron, 'open-backup')
  await confirm(page, 'Next…')
  await expect(dialog).toContainText('3 to review')
  await confirm(page, 'Cancel')
  await page.getByText('I made this backup myself').click()
  await confirm(page, 'Next…')
  await expect(dialog).toContainText('1 to merge, 2 to add')
  await expect(dialog).toContainText('MCP_HUB_HUB_TOKEN, for the MCP server hub')
  await confirm(page, 'Bring in')
  await expectOnDisk(() => box.skills()).toEqual(skills)

  await button(page, 'Undo').click()
  await expectOnDisk(() => box.skills()).toEqual({ 'kit/tea/SKILL.md': longSkill('tea') })
  await pressMenu(electron, 'import')
  await dialog.getByRole('textbox').fill(file)
  await page.keyboard.press('Enter')
  await expect(page.getByRole('dialog', { name: 'Open a backup' })).toBeVisible()
  await confirm(page, 'Next…')
  await confirm(page, 'Bring in')
  await expect(page.getByRole('listbox', { name: 'Items to review' })).toContainText('Edits to tea')
})
