import { skill, writeFiles } from '../testing/files.ts'
import { button, confirm, expect, expectOnDisk, goTo, switchFor, test } from './app.ts'

test('a lock that has come by a pull is noticed, and installed', async ({ box, launch }) => {
  const kit = box.entry({ 'skills/tea/SKILL.md': skill('tea') })
  await box.satchel('sync')
  const { page } = await launch()
  await goTo(page, 'Settings')
  await switchFor(page, 'Keep a lock file').click()
  await page.getByText('Locked the plugins').waitFor()
  const [earlier, skills] = [box.homeFile('plugin-sync.lock'), box.skills()]

  kit.commit({ 'skills/tea/SKILL.md': skill('tea', 'Newer.\n') })
  await box.satchel('sync')
  writeFiles(box.home.root, { 'plugin-sync.lock': earlier })
  await goTo(page, 'Plugins')
  const banner = page.getByText('This home differs from its lock.')
  await banner.waitFor()
  await button(page, 'Install the lock…').click()
  await confirm(page, 'Install')

  await expectOnDisk(() => box.skills()).toEqual(skills)
  await expect(banner).toBeHidden()
  expect(box.homeFile('plugin-sync.lock')).toBe(earlier)
})
