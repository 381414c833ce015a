import { skill } from '../testing/files.ts'
import { standardPeer } from '../testing/standard-peer.ts'
import { button, confirm, expect, goTo, test } from './app.ts'

test('a peer is sent a message of two lines, as it was typed', async ({ box, launch }) => {
  await using peer = await standardPeer()
  await box.satchel('agents', 'add', peer.url, '--name', 'polly')
  const { page } = await launch()
  await goTo(page, 'Integrations')
  await page.getByRole('option', { name: 'Other agents' }).click()
  await button(page, 'Call polly').click()
  await page.getByRole('dialog').getByLabel('Message').fill('Are you there?\nIs a=b?')
  await confirm(page, 'Call')
  await expect(page.getByRole('region', { name: 'Answer' })).toContainText(
    /You said: Are you there\?.*Is a=b\?/s,
  )
})

test('History is searched for a skill that a title does not name', async ({ box, launch }) => {
  box.entry({ 'skills/oolong/SKILL.md': skill('oolong'), 'skills/mate/SKILL.md': skill('mate') })
  await box.satchel('sync')
  await box.satchel('disable', 'mate')
  const { page } = await launch()
  await goTo(page, 'History')
  const rows = page.getByRole('listbox', { name: 'History' }).getByRole('option')
  await expect(rows).toHaveCount(2)
  await page.getByRole('searchbox').fill('oolong')
  await expect(rows).toHaveText([/Sync kit/])
  await page.getByRole('searchbox').fill('coffee')
  await expect(rows).toHaveCount(0)
})
