import { writeFiles } from '../testing/files.ts'
import { Hermes } from '../testing/hermes.ts'
import { RTK, rtkSample, terminalOutput } from '../testing/rtk.ts'
import {
  answerPicker,
  button,
  confirm,
  expect,
  expectOnDisk,
  goTo,
  needs,
  test,
  tick,
} from './app.ts'

test('rtk is found, installed, previewed, counted and removed, and the config has its old bytes', async ({
  box,
  launch,
}) => {
  needs('hermes', 'rtk')
  const config = '# Mine\r\nplugins:   # none yet\r\ndisplay: {compact: on}\r\n'
  writeFiles(box.home.root, { 'config.yaml': config })
  const hermes = new Hermes(box).putOnPath()
  const { page, electron } = await launch()
  await goTo(page, 'Integrations')
  await page.getByRole('option', { name: 'Shorter output' }).click()
  await expect(page.getByText('rtk was not found.')).toBeVisible()
  await expect(button(page, 'Install…')).toBeDisabled()
  await answerPicker(electron, process.execPath)
  await button(page, 'Choose the rtk file…').click()
  await expect(page.getByText('it is another program')).toBeVisible()
  await button(page, 'Dismiss').click()

  box.putOnPath(RTK)
  await page.evaluate(() => window.dispatchEvent(new Event('focus')))
  await button(page, 'Install…').click()
  await confirm(page, 'Install')
  await expect(page.getByText('it shortened a sample')).toBeVisible({ timeout: 30_000 })

  await button(page, 'Preview…').click()
  const result = page.getByRole('region', { name: 'Result' })
  await expect(result).toContainText(/9\d% fewer.*Pytest: 90 passed/)
  await page.getByRole('textbox', { name: 'Command' }).fill('pytest -v | tail')
  await expect(result).toContainText('a pipeline')
  await confirm(page, 'Done')

  await hermes.runHooks(terminalOutput(rtkSample('cargo test')))
  await expect(page.getByRole('listitem').filter({ hasText: 'cargo test' })).toContainText(
    /~\d+ tokens in 1/,
  )
  await tick(page, 'cargo test')
  await expectOnDisk(() => box.homeFile('satchel/rtk/settings.json')).toContain('cargo-test')

  await button(page, 'Remove…').click()
  await confirm(page, 'Remove')
  await expect(page.getByText('Not installed')).toBeVisible()
  expect(box.homeFile('config.yaml')).toBe(config)
})
