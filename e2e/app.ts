// Playwright's `test`, with a sandbox and the real Electron app in it.
import { expect, test as base, type ElectronApplication, type Page } from '@playwright/test'
import { hasVirtualDisplay } from '../scripts/setup/system.ts'
import { ATTENTION_WORDS } from '../shared/review.ts'
import { enterOwnDisplay, launchApp } from '../testing/electron.ts'
import { enterEnvironment } from '../testing/environment.ts'
import { reasonToSkip, type Need } from '../testing/needs.ts'
import { Sandbox } from '../testing/sandbox.ts'

export { expect }

/** Chromium styles text that is typed over a selection, and the page's policy rightly drops that. */
const EDITING_STYLE = /^Applying inline style violates.*style attributes/s

export interface App {
  electron: ElectronApplication
  page: Page
}

interface LaunchOptions {
  /** Leave the home unnamed, as on a first run. */
  firstRun?: boolean
  /** What to name in place of the sandbox's home. */
  home?: string
  /** A packaged app, in place of the sources. */
  program?: string
  /** The app's own HOME, where the sandbox is a server. */
  user?: string
  expectedErrors?: RegExp
}

export const test = base.extend<
  {
    box: Sandbox
    launch: (options?: LaunchOptions) => Promise<App>
  },
  { display: void }
>({
  display: [
    // oxlint-disable-next-line no-empty-pattern -- Playwright reads the pattern
    async ({}, provide, { parallelIndex }) => {
      // The first worker keeps the display that the run was started on.
      await using _ = hasVirtualDisplay && parallelIndex > 0 ? await enterOwnDisplay() : undefined
      await provide()
    },
    { scope: 'worker', auto: true },
  ],
  // oxlint-disable-next-line no-empty-pattern -- Playwright reads the pattern
  box: async ({}, provide) => {
    using box = new Sandbox()
    await provide(box)
  },
  launch: async ({ box }, provide) => {
    const running: ElectronApplication[] = []
    const errors: string[] = []
    await provide(
      async ({ firstRun, home = box.home.root, program, user, expectedErrors } = {}) => {
        if (user) enterEnvironment(user)
        const electron = await launchApp(box.path('app-data'), firstRun ? undefined : home, program)
        if (user) enterEnvironment(box.user)
        running.push(electron)
        const page = await electron.firstWindow()
        page.setDefaultTimeout(15_000)
        page.on('pageerror', (error) => errors.push(error.message))
        page.on('console', (message) => {
          if (
            message.type() === 'error' &&
            ![expectedErrors, EDITING_STYLE].some((known) => known?.test(message.text()))
          )
            errors.push(message.text())
        })
        return { electron, page }
      },
    )
    for (const electron of running) await electron.close()
    base.expect(errors, 'errors in the page').toEqual([])
  },
})

export function needs(...wanted: Need[]): void {
  const reason = reasonToSkip(...wanted)
  if (reason) console.warn(reason)
  base.skip(reason !== undefined, reason)
}

export function button(page: Page, name: string | RegExp) {
  return page.getByRole('button', { name, exact: true })
}

export function goTo(page: Page, screen: string): Promise<void> {
  return page
    .getByRole('navigation')
    .getByRole('button', { name: new RegExp(`^${screen}`) })
    .click()
}

/** Types a source into the import dialog, and waits for its tree. */
export async function openSource(page: Page, source: string): Promise<void> {
  await goTo(page, 'Plugins')
  await button(page, /^Import( plugins)?$/).click()
  await page.getByRole('textbox', { name: 'Source' }).fill(source)
  await button(page, 'Continue').click()
}

/** The box that is drawn covers the input, so that is what a user clicks. */
export function tick(page: Page, name: string): Promise<void> {
  return page
    .locator('label', { has: page.getByRole('checkbox', { name, exact: true }) })
    .first()
    .click()
}

/** A switch, by what is drawn over its input. */
export function switchFor(page: Page, name: string | RegExp) {
  return page.locator('label', { has: page.getByRole('switch', { name, exact: true }) })
}

export function confirm(page: Page, verb: string): Promise<void> {
  return page.getByRole('dialog').last().getByRole('button', { name: verb, exact: true }).click()
}

/** Polls files that the app is changing, where one may vanish between being listed and read. */
export function expectOnDisk(read: () => unknown) {
  return expect.poll(() => Promise.try(read).catch((error: unknown) => error))
}

/** Makes the next native file dialog answer with this path. */
export function answerPicker(electron: ElectronApplication, picked: string): Promise<void> {
  return electron.evaluate(({ dialog }, file) => {
    dialog.showOpenDialog = async () => ({ canceled: false, filePaths: [file] })
    dialog.showSaveDialog = async () => ({ canceled: false, filePath: file })
  }, picked)
}

/**
 * On the Review screen: what a bulk allow covers at once, then the others one by one. Hooks and
 * servers are left waiting, since a real plugin's would run.
 */
export async function allowAll(page: Page): Promise<void> {
  const list = page.getByRole('listbox', { name: 'Items to review' })
  const skills = list.locator(
    Object.values(ATTENTION_WORDS)
      .map((group) => `[aria-description="${group}"]`)
      .join(),
  )
  await list.press('Home')
  await skills.first().waitFor()
  await base
    .expect(async () => {
      const all = button(page, /^Allow all \d+ (without findings|routine updates)$/)
      if (await all.isVisible()) await all.click({ timeout: 1000 })
      else if (await skills.first().isVisible()) {
        await skills.first().click({ timeout: 1000 })
        await button(page, 'Allow this version').click({ timeout: 1000 })
      }
      await base.expect(skills).toHaveCount(0, { timeout: 1500 })
    })
    .toPass({ timeout: 60_000 })
}

/** From the import dialog's tree to the end of the review. */
export async function importTicked(page: Page): Promise<void> {
  await confirm(page, 'Next…')
  await confirm(page, 'Import')
  await allowAll(page)
}

/** Selects a row, and waits for its detail. */
export async function openRow(page: Page, screen: string, name: string): Promise<void> {
  await goTo(page, screen)
  await page.getByRole('option', { name }).click()
  await page.getByRole('heading', { name }).waitFor()
}

export async function choose(page: Page, menu: string | RegExp, item: string): Promise<void> {
  await button(page, menu).click()
  await page.getByRole('menuitem', { name: item, exact: true }).click()
}

/** As its shortcut would. Playwright's keys do not reach a native menu. */
export function pressMenu(electron: ElectronApplication, command: string): Promise<void> {
  return electron.evaluate(
    ({ Menu }, id) => void Menu.getApplicationMenu()?.getMenuItemById(id)?.click(),
    command,
  )
}
