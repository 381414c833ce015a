import { skill } from '../testing/files.ts'
import { button, expect, test } from './app.ts'

test('the Library follows the disk, searches, and shows files', async ({ box, launch }) => {
  const { page } = await launch()
  await expect(page.getByText('This Hermes has no skills yet')).toBeVisible()
  box.edit({
    'tea/SKILL.md': skill('tea', '# Brewing\n\nSee [times](references/times.md).\n'),
    'tea/references/times.md': 'Three minutes.\n',
    'coffee/SKILL.md': skill('coffee'),
  })
  await expect(page.getByRole('option')).toHaveCount(2)

  await page.getByRole('searchbox').fill('TEA')
  await expect(page.getByRole('option')).toHaveCount(1)
  await page.getByRole('link', { name: 'times' }).click()
  await expect(page.getByText('Three minutes.')).toBeVisible()
  box.edit({ 'tea/references/times.md': 'Four minutes.\n' })
  await expect(page.getByText('Four minutes.')).toBeVisible()
  await page.getByRole('radio', { name: 'Files (2)' }).click()
  await expect(button(page, /SKILL\.md/)).toBeVisible()
})

test("a skill's text stays text, and the page can reach nothing else", async ({ box, launch }) => {
  const markup = '<img src=x onerror="document.title=1">'
  box.edit({ 'a/SKILL.md': skill('a', `${markup}\n\n![pixel](http://example.invalid/p.png)\n`) })
  const { page } = await launch()
  await expect(page.getByRole('article')).toContainText(markup)
  await expect(page.getByRole('article').locator('img')).toHaveCount(0)
  expect(await page.evaluate('typeof require + typeof process')).toBe('undefinedundefined')
  expect(await page.evaluate('satchel.call("library.read", { directory: 1 }, "t")')).toMatchObject({
    problem: { code: 'bad-input' },
  })
})
