// The real app on one home of 1,000 skills: as a local one, and through ssh with a delay added.
import path from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import type { ElectronApplication, Page } from '@playwright/test'
import { SCREENS, type MenuCommand } from '../shared/commands.ts'
import { launchApp } from '../testing/electron.ts'
import { skill, writeFiles } from '../testing/files.ts'
import { Sandbox } from '../testing/sandbox.ts'
import type { Relay } from '../testing/ssh-relay.ts'
import { SshServer } from '../testing/ssh.ts'
import { longestChain, recordCalls, type CallLog } from './calls.ts'
import { median } from './measure.ts'
import { syntheticSkills } from './synthetic.ts'

const SKILLS = 1000
const ROUND_TRIP_MS = 100
/** The round trip during typing: so long that a key which waited for an answer could not hide. */
const STALLED_MS = 2000
const ROUNDS = 3
const TYPED = 'release'

/** The command that leads to each field, and where it then is. */
const FIELDS: Record<string, readonly [MenuCommand, string]> = {
  Library: ['library', 'input[type=search]'],
  Plugins: ['plugins', 'input[type=search]'],
  Discover: ['discover', 'input[type=search]'],
  Review: ['review', 'input[type=search]'],
  Changes: ['changes', 'input[type=search]'],
  History: ['history', 'input[type=search]'],
  Playground: ['playground', 'textarea'],
  Palette: ['palette', '.palette input'],
  Import: ['import', '[role=dialog] input'],
  Editor: ['new-skill', '[role=dialog] [contenteditable=true]'],
}

interface Opening {
  readonly ms: number
  readonly trips: number
}

interface Window extends AsyncDisposable {
  readonly app: ElectronApplication
  readonly page: Page
  readonly calls: CallLog
}

export async function benchRemote(): Promise<void> {
  using box = new Sandbox()
  await fillHome(box)
  // Without it the app takes the login shell's PATH, which leads to the real ssh.
  process.env.TERM ??= 'dumb'
  await using server = await SshServer.start(box.user)
  await using local = await openWindow(box.path('local'), box.home.root)
  await using remote = await openWindow(box.path('remote'), server.address())
  await remote.page.getByRole('button', { name: 'Copy it there…' }).click({ timeout: 0 })
  await remote.page.getByRole('button', { name: 'Copy and connect' }).click()
  for (const window of [local, remote]) {
    await window.page.getByRole('option').first().waitFor({ timeout: 0 })
    await runCommand(window, 'settings')
    await window.calls.untilQuiet()
  }

  server.relay.roundTrip = ROUND_TRIP_MS
  console.table(await compareScreens(local, remote))
  console.table(await compareTyping(local, remote, server.relay))
}

async function openWindow(dataFolder: string, home: string): Promise<Window> {
  const app = await launchApp(dataFolder, home)
  const page = await app.firstWindow()
  return { app, page, calls: await recordCalls(app), [Symbol.asyncDispose]: () => app.close() }
}

/** So that every screen has a list, and a detail beside it. */
async function fillHome(box: Sandbox): Promise<void> {
  const skills = syntheticSkills(SKILLS)
  const held = box.upstream({ 'skills/held/SKILL.md': skill('held') }, 'held')
  box.configure(
    { name: 'source', path: writeFiles(box.path('source'), skills) },
    { name: 'held', git: held.url, trust: 'review' },
  )
  await box.satchel('tap', 'add', box.upstream({ 'skills/tapped/SKILL.md': skill('tapped') }).url)
  await box.satchel('sync', '--yes')
  const edited = path.join('source', 'skill-1', 'SKILL.md')
  box.edit({ [edited]: `${box.read(edited)}Edited.\n` })
}

function runCommand({ app }: Window, command: string): Promise<void> {
  return app.evaluate(
    ({ Menu }, id) => void Menu.getApplicationMenu()?.getMenuItemById(id)?.click(),
    command,
  )
}

/** The two take turns, and the fastest round counts, so that other work on the machine matters least. */
async function compareScreens(local: Window, remote: Window): Promise<object> {
  const rounds: { label: string; here: Opening; there: Opening }[] = []
  for (let round = 0; round < ROUNDS; round += 1)
    for (const [screen, { label }] of Object.entries(SCREENS))
      rounds.push({
        label,
        here: await openScreen(local, screen),
        there: await openScreen(remote, screen),
      })

  const table: Record<string, object> = {}
  for (const [label, all] of Map.groupBy(rounds, (round) => round.label)) {
    const localMs = Math.min(...all.map(({ here }) => here.ms))
    const remoteMs = Math.min(...all.map(({ there }) => there.ms))
    table[label] = {
      'local (ms)': localMs,
      'remote (ms)': remoteMs,
      'more, in round trips': Number(((remoteMs - localMs) / ROUND_TRIP_MS).toFixed(1)),
      'most calls in a row': Math.max(...all.map(({ there }) => there.trips)),
    }
  }
  return table
}

/** From the command until the last answer has come, and the page has stopped changing. */
async function openScreen(window: Window, screen: string): Promise<Opening> {
  const drawn = await window.page.evaluateHandle(() => {
    const last = { at: 0, observer: new MutationObserver(() => (last.at = Date.now())) }
    last.observer.observe(document.body, { subtree: true, childList: true, characterData: true })
    return last
  })
  const start = Date.now()
  await runCommand(window, screen)
  await window.page.waitForFunction(({ at }) => at > 0, drawn)
  const calls = await window.calls.untilQuiet()
  const drawnAt = await drawn.evaluate(({ at, observer }) => (observer.disconnect(), at))
  return {
    ms: Math.max(drawnAt, ...calls.map(({ end }) => end)) - start,
    trips: longestChain(calls),
  }
}

async function compareTyping(local: Window, remote: Window, relay: Relay): Promise<object> {
  const table: Record<string, object> = {}
  for (const [name, [command, selector]] of Object.entries(FIELDS)) {
    for (const window of [local, remote]) await runCommand(window, command)
    await Promise.all([local, remote].map(({ calls }) => calls.untilQuiet()))
    const here = await timeKeys(local.page, selector)
    relay.roundTrip = STALLED_MS
    const there = await timeKeys(remote.page, selector)
    relay.roundTrip = ROUND_TRIP_MS
    for (const { page } of [local, remote]) await page.keyboard.press('Escape')
    table[name] = {
      'a key, local (ms)': Math.round(median(here)),
      'stalled (ms)': Math.round(median(there)),
      'slowest, stalled (ms)': Math.round(Math.max(...there)),
    }
  }
  return table
}

/** From each key going down until a frame has been painted in which the field holds it. */
async function timeKeys(page: Page, selector: string): Promise<number[]> {
  await page.locator(selector).first().focus()
  const times: number[] = []
  for (const key of TYPED) {
    const shown = await page.evaluateHandle(() => {
      const field = document.activeElement
      const read = (): unknown => (field && 'value' in field ? field.value : field?.textContent)
      const before = read()
      const elapsed = new Promise<number>((resolve) => {
        const check = (start: number): void => {
          if (read() === before) requestAnimationFrame(() => check(start))
          else setTimeout(() => resolve(performance.now() - start))
        }
        document.addEventListener(
          'keydown',
          ({ timeStamp }) => requestAnimationFrame(() => check(timeStamp)),
          { once: true, capture: true },
        )
      })
      return { elapsed }
    })
    await page.keyboard.press(key)
    times.push(await shown.evaluate(({ elapsed }) => elapsed))
    await sleep(30)
  }
  return times
}
