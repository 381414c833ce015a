// From the click on a changed skill until its diff is painted, in the real app.
import path from 'node:path'
import type { Page } from '@playwright/test'
import { launchApp } from '../testing/electron.ts'
import { skill, writeFiles } from '../testing/files.ts'
import { median, timeSatchel } from './measure.ts'
import { prose, seededRandom } from './synthetic.ts'

const LINES = 5000
const ROUNDS = 5
/** The share of the lines that differ. */
const SHARES = [0.01, 0.2, 1]

export async function benchDiff(scratch: string): Promise<void> {
  const random = seededRandom(2)
  const [source, home] = [path.join(scratch, 'kit'), path.join(scratch, 'home')]
  const original = prose(LINES, random)
  const names = SHARES.map((share) => `changed-${share * 100}-percent`)
  for (const name of ['a-small-one', ...names])
    writeFiles(source, {
      [`skills/${name}/SKILL.md`]: skill(
        name,
        names.includes(name) ? original.join('\n') : 'Small.',
      ),
    })
  timeSatchel(['--hermes-home', home, 'add', source, '--allow-community'])
  writeFiles(home, { 'skills/kit/a-small-one/note.txt': 'Selected first.' })
  for (const [index, name] of names.entries()) {
    const edited = original.map((line) =>
      line && random() < (SHARES[index] ?? 0) ? line.replace(/\w+$/, 'edited') : line,
    )
    writeFiles(home, { [`skills/kit/${name}/SKILL.md`]: skill(name, edited.join('\n')) })
  }

  const app = await launchApp(path.join(scratch, 'app-data'), home)
  const page = await app.firstWindow()
  await page.getByRole('button', { name: /^Changes/ }).click()
  const rows: object[] = []
  for (const layout of ['side by side', 'unified']) {
    if (layout === 'unified') await page.getByRole('button', { name: 'Show unified' }).click()
    for (const name of names) {
      const times: number[] = []
      for (let round = 0; round < ROUNDS; round += 1) times.push(await timeOpening(page, name))
      rows.push({
        layout,
        skill: name,
        'median (ms)': Math.round(median(times)),
        'slowest (ms)': Math.round(Math.max(...times)),
      })
    }
  }
  await app.close()
  console.table(rows)
}

async function timeOpening(page: Page, name: string): Promise<number> {
  await page.getByRole('option', { name: 'a-small-one' }).click()
  await page.getByText('Selected first.').waitFor()
  const watching = await page.evaluateHandle(() => ({
    elapsed: new Promise<number>((resolve, reject) => {
      setTimeout(() => reject(new Error('The diff did not appear.')), 10_000)
      const check = (start: number): void => {
        const isDrawn =
          document.querySelector('.cm-merge-b .cm-changedText')?.textContent === 'edited'
        // A task that a frame queues runs once that frame has been painted.
        if (isDrawn) setTimeout(() => resolve(performance.now() - start))
        else requestAnimationFrame(() => check(start))
      }
      document.addEventListener('pointerdown', ({ timeStamp }) => check(timeStamp), {
        once: true,
        capture: true,
      })
    }),
  }))
  await page.getByRole('option', { name }).click()
  return watching.evaluate(({ elapsed }) => elapsed)
}
