// Kills real syncs at random moments, and checks the home after each.
import { deepStrictEqual, ok } from 'node:assert'
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, readFileSync, statSync } from 'node:fs'
import path from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { isDeepStrictEqual } from 'node:util'
import { longSkill, readFiles, writeFiles } from '../testing/files.ts'
import { Repository } from '../testing/repository.ts'
import { SATCHEL, timeSatchel } from './measure.ts'
import { seededRandom } from './synthetic.ts'

const KILLS = Number(process.env.SATCHEL_KILLS ?? 500)
const NAMES = Array.from({ length: 40 }, (_, number) => `skill-${number}`)

/** Every fourth skill has an edit. Each round, upstream changes every skill, and drops or adds one. */
function expectedFiles(name: string, theirs: number, mine?: number): Record<string, string> {
  const index = NAMES.indexOf(name)
  if (index === 1 && theirs % 2 === 1) return {}
  const edit: Record<number, string> =
    index % 4 === 0 && mine !== undefined ? { 1: `My edit ${mine}.` } : {}
  return {
    'SKILL.md': longSkill(name, { ...edit, 9: `Version ${theirs}.` }),
    'references/r.md': `${name} ${theirs}\n`,
  }
}

export async function benchKills(scratch: string): Promise<void> {
  const random = seededRandom(3)
  const upstream = new Repository(path.join(scratch, 'upstream'))
  const home = writeFiles(path.join(scratch, 'home'), {
    'plugin-sync.yaml': JSON.stringify([{ name: 'kit', git: upstream.url }]),
  })
  const args = ['--hermes-home', home, 'sync']
  const folderOf = (name: string): string => path.join(home, 'skills', 'kit', name)
  const journal = path.join(home, 'satchel', 'journal.jsonl')
  const tally = { 'before the operation began': 0, 'within it': 0, 'after it': 0 }
  let [kills, duration] = [0, 0]

  for (let round = 0; kills < KILLS; round += 1) {
    upstream.empty()
    for (const name of NAMES) {
      writeFiles(path.join(upstream.folder, 'skills', name), expectedFiles(name, round))
      if (round > 0 && NAMES.indexOf(name) % 4 === 0)
        writeFiles(folderOf(name), expectedFiles(name, round - 1, round))
    }
    upstream.commit()
    const expected = (name: string, theirs = round): object =>
      expectedFiles(name, theirs, round || undefined)

    // The first rounds run whole, to learn how long a sync takes.
    if (round < 3) duration = 1000 * timeSatchel(args).seconds
    else {
      const offset = statSync(journal).size
      const child = spawn(process.execPath, [SATCHEL, ...args], { stdio: 'ignore', detached: true })
      const exit = once(child, 'exit')
      const written = (): string => readFileSync(journal).subarray(offset).toString()
      // Folders are swapped for only a few milliseconds, so half of the kills aim at those.
      if (round % 2 === 0) await sleep(random() * duration)
      else spinUntilBegun(journal, offset, random() * 15)
      killGroup(child.pid)
      const [, signal] = await exit
      if (signal) {
        kills += 1
        const stage = written().includes('"type":"commit"')
          ? 'after it'
          : written().includes('"type":"begin"')
            ? 'within it'
            : 'before the operation began'
        tally[stage] += 1
      }
      for (const name of NAMES.filter((one) => existsSync(folderOf(one)))) {
        const isWhole = [round - 1, round].some((theirs) =>
          isDeepStrictEqual(readFiles(folderOf(name)), expected(name, theirs)),
        )
        ok(isWhole, `Round ${round}: ${name} is half written.`)
      }
      timeSatchel(args)
    }
    for (const name of NAMES)
      deepStrictEqual(
        readFiles(folderOf(name)),
        expected(name),
        `Round ${round}: ${name} is wrong after the next sync.`,
      )
  }
  console.log(
    `${kills} syncs killed. No skill was half written, no edit was lost, and each next sync finished the work.`,
  )
  console.table(tally)
}

/** Timers are too coarse for this. */
function spinUntilBegun(journal: string, offset: number, furtherMs: number): void {
  const patience = performance.now() + 10_000
  let seen = offset
  while (performance.now() < patience) {
    const { size } = statSync(journal)
    if (size > seen && readFileSync(journal).includes('"type":"begin"', offset)) break
    seen = size
  }
  for (const end = performance.now() + furtherMs; performance.now() < end;);
}

/** Its git processes die with it, as in a power cut. */
function killGroup(pid = Number.NaN): void {
  try {
    process.kill(process.platform === 'win32' ? pid : -pid, 'SIGKILL')
  } catch {
    // It had finished already, and is not counted.
  }
}
