// The real app on a large home: its start, a search, a sync, and what it costs while it waits.
import path from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { _electron, type ElectronApplication, type Page } from '@playwright/test'
import { findElectron } from '../scripts/setup/electron.ts'
import { electronFlags } from '../scripts/setup/system.ts'
import { launchApp } from '../testing/electron.ts'
import { writeFiles, type Files } from '../testing/files.ts'
import { median, timeCommand, timeSatchel } from './measure.ts'
import { cpuSeconds, memoryOf } from './processes.ts'
import { syntheticSkills } from './synthetic.ts'

const STARTS = 5
const IDLE_SECONDS = 10
const QUERY = 'skill-42 release'

const EMPTY_APP: Files = {
  'package.json': '{"main": "main.js"}',
  'main.js': `const { app, BrowserWindow } = require('electron')
app.whenReady().then(() => new BrowserWindow({ width: 1240, height: 800 }).loadURL('data:text/html,<p role=option>Empty'))`,
}

export async function benchApp(scratch: string): Promise<void> {
  const [small, large] = [await measure(scratch, 1000), await measure(scratch, 10_000)]
  console.table(
    Object.fromEntries(
      Object.entries(small).map(([what, value]) => {
        const other = large[what] ?? 0
        return [
          what,
          {
            '1,000 skills': Math.round(value),
            '10,000 skills': Math.round(other),
            times: value > 0 ? Number((other / value).toFixed(1)) : null,
          },
        ]
      }),
    ),
  )
}

async function measure(scratch: string, amount: number): Promise<Record<string, number>> {
  const at = (name: string): string => path.join(scratch, String(amount), name)
  const skills = syntheticSkills(amount)
  const cli = (...args: string[]): number =>
    1000 * timeSatchel(['--hermes-home', at('home'), ...args]).seconds
  const importing = cli('add', writeFiles(at('source'), skills), '--allow-community')
  const listing = Array.from(
    { length: 9 },
    () => cli('list') - 1000 * timeCommand(process.execPath, ['-e', '']).seconds,
  )
  const others = { 'satchel doctor (ms)': cli('doctor'), 'satchel budget (ms)': cli('budget') }

  const launchEmpty = (): Promise<ElectronApplication> =>
    _electron.launch({
      executablePath: findElectron(),
      args: [
        writeFiles(at('empty'), EMPTY_APP),
        ...electronFlags(),
        `--user-data-dir=${at('empty-data')}`,
      ],
    })
  const launch = (): Promise<ElectronApplication> => launchApp(at('data'), at('home'))
  const [empty, full]: [number[], number[]] = [[], []]
  for (let round = 0; round < STARTS; round += 1) {
    empty.push(await timeStart(launchEmpty))
    full.push(await timeStart(launch))
  }

  const bare = await launchEmpty()
  await sleep(2000)
  const bareMemory = memoryOf(bare.process().pid ?? 0)
  await bare.close()

  const app = await launch()
  const page = await app.firstWindow()
  await page.getByRole('option').first().waitFor()
  const pid = app.process().pid ?? 0
  await settle(pid)
  const keystrokes = await timeKeystrokes(page)
  // Without a GPU, the blinking caret would count as work.
  await page.getByRole('searchbox').blur()
  await settle(pid)
  const [before, opened] = [cpuSeconds(pid), memoryOf(pid)]
  await sleep(IDLE_SECONDS * 1000)
  const idle = cpuSeconds(pid) - before

  for (const [file, text] of Object.entries(skills))
    if (file.endsWith('0/SKILL.md') && typeof text === 'string')
      writeFiles(at('source'), { [file]: `${text}Changed.\n` })
  let peak = 0
  const sampling = setInterval(() => (peak = Math.max(peak, memoryOf(pid))), 500)
  const { longest, total } = await timeSync(page)
  await settle(pid)
  const peakInSync = peak
  await visitScreens(page)
  await settle(pid)
  clearInterval(sampling)
  const visited = memoryOf(pid)
  await app.close()

  return {
    'An empty window (ms)': median(empty),
    'The Library is usable (ms)': median(full),
    'The first such start (ms)': full[0] ?? 0,
    'A keystroke, median (ms)': median(keystrokes),
    'A keystroke, slowest (ms)': Math.max(...keystrokes),
    'A sync that changes a tenth (ms)': total,
    'Longest task in it, 0 if under 50 (ms)': longest,
    'Memory of an empty window (MB)': bareMemory,
    'Memory with the Library open (MB)': opened,
    'Memory at its peak in the sync (MB)': peakInSync,
    'Memory after that and every screen (MB)': visited,
    'Memory at its peak on the way (MB)': peak,
    [`CPU time in ${IDLE_SECONDS} idle seconds (ms)`]: 1000 * idle,
    'satchel add (ms)': importing,
    'satchel list, over bare Node (ms)': median(listing),
    ...others,
  }
}

/** From the launch until a row has been painted. */
async function timeStart(launch: () => Promise<ElectronApplication>): Promise<number> {
  const start = performance.now()
  const app = await launch()
  const page = await app.firstWindow()
  await page.waitForFunction(() => document.querySelector('[role=option]') !== null)
  await page.evaluate(
    () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve))),
  )
  const elapsed = performance.now() - start
  await app.close()
  return elapsed
}

/** From each key going down until the frame that shows its result has been painted. */
async function timeKeystrokes(page: Page): Promise<number[]> {
  await page.getByRole('searchbox').focus()
  const times = await page.evaluateHandle(() => {
    const all: number[] = []
    document.addEventListener('keydown', ({ timeStamp }) =>
      document.addEventListener(
        'input',
        () =>
          requestAnimationFrame(() => setTimeout(() => all.push(performance.now() - timeStamp))),
        { once: true },
      ),
    )
    return all
  })
  await page.keyboard.type(QUERY, { delay: 150 })
  for (const _ of QUERY) await page.keyboard.press('Backspace', { delay: 150 })
  return times.jsonValue()
}

/** The user's own way: check, see the plan, apply, and allow the new versions. */
async function timeSync(page: Page): Promise<{ longest: number; total: number }> {
  const tasks = await page.evaluateHandle(() => {
    const all = [0]
    new PerformanceObserver((list) =>
      all.push(...list.getEntries().map(({ duration }) => duration)),
    ).observe({ type: 'longtask' })
    return all
  })
  const start = performance.now()
  for (const text of [/^Plugins/, /^Update…/, /^Update$/, /^Allow all/]) await press(page, text)
  await page.waitForFunction(() => document.querySelector('.empty-state'), null, {
    timeout: 0,
    polling: 100,
  })
  const total = performance.now() - start
  await press(page, /^Library/)
  await sleep(3000)
  return { longest: Math.max(...(await tasks.jsonValue())), total }
}

async function visitScreens(page: Page): Promise<void> {
  for (const text of [/^Changes/, /^History/, /^Doctor/, /^Context/, /^Playground/, /^Library/]) {
    await press(page, text)
    await sleep(500)
    await page.locator('.waiting').waitFor({ state: 'detached', timeout: 0 })
  }
}

/** Not by role, since that search is itself a long task in the page. */
function press(page: Page, text: RegExp): Promise<void> {
  return page.locator('button', { hasText: text }).last().click({ timeout: 0 })
}

async function settle(pid: number): Promise<void> {
  for (let last = -1; cpuSeconds(pid) - last > 0.05; await sleep(2000)) last = cpuSeconds(pid)
}
