// An update of one skill, with and without the bulk that it may carry.
import { closeSync, openSync, writeSync } from 'node:fs'
import path from 'node:path'
import { longSkill, writeFiles } from '../testing/files.ts'
import { Repository } from '../testing/repository.ts'
import { median, timeSatchel, type Run } from './measure.ts'

const ROUNDS = 9
const FILES = 10_000

/** Where the files lie. No rule knows `data` by its name, so it has to be counted. */
const FOLDERS = { nothing: undefined, packages: 'node_modules', data: 'data' }

export function benchCarried(scratch: string): void {
  const version = (round: number): Record<string, string> => ({
    'skills/tool/SKILL.md': longSkill('tool', { 9: `Version ${round}.` }),
  })
  const upstream = new Repository(path.join(scratch, 'kit'))
  upstream.commit(version(0))
  const homes = Object.entries(FOLDERS).map(([carries, folder]) => {
    const home = path.join(scratch, carries)
    timeSatchel(['--hermes-home', home, 'add', upstream.url, '--allow-community'])
    if (folder) fill(path.join(home, 'skills/kit/tool'), folder)
    const runs: Run[] = []
    return { carries, home, runs }
  })
  for (let round = 1; round <= ROUNDS; round += 1) {
    upstream.commit(version(round))
    for (const { home, runs } of homes)
      runs.push(timeSatchel(['--hermes-home', home, 'sync', '--allow-community']))
  }
  console.table(
    homes.map(({ carries, runs }) => ({
      carries,
      [`median of ${ROUNDS} (s)`]: Number(median(runs.map(({ seconds }) => seconds)).toFixed(2)),
      'peak memory (MB)': Math.round(Math.max(...runs.map(({ megabytes = 0 }) => megabytes))),
    })),
  )
}

function fill(skill: string, folder: string): void {
  const files = Array.from({ length: FILES }, (_, n) => [
    `${folder}/p${n % 500}/f${n}.js`,
    `${n}\n`,
  ])
  writeFiles(skill, Object.fromEntries(files))
  const model = openSync(path.join(skill, 'model.bin'), 'w')
  for (let megabyte = 0; megabyte < 1024; megabyte += 1)
    writeSync(model, Buffer.alloc(1024 ** 2, megabyte))
  closeSync(model)
}
