import { execFileSync } from 'node:child_process'
import {
  closeSync,
  existsSync,
  openSync,
  readdirSync,
  statSync,
  truncateSync,
  utimesSync,
  writeFileSync,
  writeSync,
} from 'node:fs'
import path from 'node:path'
import { describe, expect } from 'vitest'
import { longSkill, readFiles, skill, writeFiles } from '../../../testing/files.ts'
import { satchelHere } from '../../../testing/in-process.ts'
import { Repository } from '../../../testing/repository.ts'
import type { Sandbox } from '../../../testing/sandbox.ts'
import { forceReversal, perform, states, sync, test } from '../../../testing/test.ts'
import { interceptWrites } from '../../../testing/write-faults.ts'
import { LIMITS } from '../base/limits.ts'
import { listHistory } from '../history/operations.ts'
import { listReview } from '../review/review.ts'
import { Objects } from './objects.ts'

const KEY = 'sk-madeup0123456789abcdefghijklmn'
const CARRIED = {
  '.env': `KEY=${KEY}\n`,
  'scripts/.env.local': `KEY=${KEY}\n`,
  'node_modules/p/index.js': `${KEY}\n`,
  'tools/py/pyvenv.cfg': 'home = /usr/bin\n',
  'tools/py/bin/activate': `${KEY}\n`,
  'scripts/__pycache__/go.pyc': `${KEY}\n`,
}
const version = (number: number) => ({
  'skills/a/SKILL.md': longSkill('a', { 9: `Version ${number}.` }),
  'skills/a/scripts/go.py': 'pass\n',
  'skills/a/data/seed.json': '[]\n',
})
const at = (box: Sandbox, file = '') => path.join(box.home.skills, 'kit/a', file)
const stored = (box: Sandbox) =>
  new Objects(box.home)
    .sizes()
    .values()
    .reduce((a, b) => a + b, 0)

async function installed(box: Sandbox, files: Record<string, string> = {}) {
  const source = writeFiles(box.path('source'), version(1))
  box.configure({ name: 'kit', path: source })
  await sync(box)
  writeFiles(at(box), files)
  return async (number: number) => {
    writeFiles(source, version(number))
    const done = await sync(box)
    expect([...done.problems, ...done.missed]).toEqual([])
    return done
  }
}

describe('carried files', () => {
  test('are no edit, pass through every change as the same files, and are stored nowhere', async ({
    box,
  }) => {
    const update = await installed(box, CARRIED)
    const inodes = () => Object.keys(CARRIED).map((file) => statSync(at(box, file)).ino)
    const before = inodes()
    expect(await states(box)).toEqual({ 'kit/a': 'clean' })
    expect((await update(2)).actions).toEqual({ 'kit/a': 'update' })
    writeFiles(at(box), { 'notes.md': 'Mine.' })
    expect((await update(3)).actions).toEqual({ 'kit/a': 'merge' })

    const said: string[] = []
    const shows = listHistory(box.home).map(({ id }) => `history --show ${id}`)
    for (const line of [
      'diff a --patch',
      'diff a',
      'export',
      ...shows,
      'revert a',
      'undo',
      'restore a 1 --yes',
    ]) {
      const { code, stdout, stderr } = await satchelHere(...line.split(' '))
      expect(code, stderr).toBe(0)
      said.push(stdout, stderr)
    }
    await satchelHere('export', '--dir', box.path('out'))
    expect(inodes()).toEqual(before)
    expect(
      JSON.stringify([said, readFiles(box.home.satchel), readFiles(box.path('out'))]),
    ).not.toContain(KEY)
    expect((await satchelHere('status', '--json')).json[0].carried).toEqual([
      '.env',
      'node_modules',
      'scripts/.env.local',
      'tools/py',
    ])
  })

  test("a restore leaves a skill's own repository where it is", async ({ box }) => {
    await installed(box)
    const repository = new Repository(at(box))
    repository.commit({ 'notes.md': 'One.' })
    await states(box)
    const [{ id }, head] = [listHistory(box.home)[0], repository.commit({ 'notes.md': 'Two.' })]
    await forceReversal(box, { type: 'restore', id, key: 'kit/a', side: 'after' })
    expect([box.read('kit/a/notes.md'), repository.git('rev-parse', 'HEAD')]).toEqual([
      'One.',
      head,
    ])
  })

  test('are set aside when their skill goes, and come back with it', async ({ box }) => {
    await installed(box, CARRIED)
    const before = box.skills()
    const { notices } = await perform(box, { type: 'remove', name: 'kit' })
    const [, folder = ''] =
      /^Set aside \.env, node_modules.*, in (.*)\.$/.exec(notices?.[0] ?? '') ?? []
    expect([box.skills(), readFiles(folder)]).toEqual([{}, CARRIED])
    for (const expected of [before, {}, before]) {
      await forceReversal(box, { type: 'undo' })
      expect(box.skills()).toEqual(expected)
    }
    expect(readFiles(path.join(box.home.satchel, 'set-aside'))).toEqual({})
  })

  test('come back when a revoked skill is allowed again', async ({ box }) => {
    await installed(box, CARRIED)
    const before = box.skills()
    await satchelHere('revoke', 'a')
    await satchelHere('approve', 'a', '--digest', listReview(box.home)[0].digest)
    expect(box.skills()).toEqual(before)
  })

  test('share their folder with what upstream adds to it', async ({ box }) => {
    const many = Array.from({ length: LIMITS.addedFiles + 1 }, (_, n) => [
      `cache/${n}.txt`,
      'Mine.',
    ])
    const update = await installed(box, Object.fromEntries(many))
    writeFiles(box.path('source'), {
      'skills/a/cache/README.md': 'New.',
      'skills/a/cache/0.txt': 'New.',
    })
    await update(2)
    expect(readdirSync(at(box, 'cache'))).toHaveLength(LIMITS.addedFiles + 2)
    expect(Object.values(readFiles(path.join(box.home.satchel, 'set-aside')))).toEqual(['Mine.'])
  })

  test('move on one by one, and are set aside if their skill goes before they can', async ({
    box,
  }) => {
    await installed(box, CARRIED)
    writeFiles(box.path('source'), version(2))
    {
      using _ = interceptWrites(({ paths, fail }) => paths[0].endsWith('.env') && fail('EBUSY'))
      expect((await sync(box)).missed).toMatchObject([{ key: 'kit/a', wasChanged: true }])
      expect(box.read('kit/a/node_modules/p/index.js')).toContain(KEY)
      await perform(box, { type: 'remove', name: 'kit' })
    }
    expect((await satchelHere('status')).stderr).toContain('Files of kit/a are set aside in')
    expect(box.skills()).toEqual({})
  })

  test('follow a skill that upstream renames', async ({ box }) => {
    await installed(box, CARRIED)
    writeFiles(box.path('source'), { 'skills/a': null, 'skills/b/SKILL.md': longSkill('a') })
    await sync(box)
    expect(readFiles(path.join(box.home.skills, 'kit/b'))).toEqual({
      ...CARRIED,
      'SKILL.md': longSkill('a'),
    })
  })

  test.for([
    ['a folder', 'data/cache/f'],
    ["upstream's folder", 'data/f'],
  ])(
    '%s of too many files is carried, and the rest is still versioned',
    async ([, prefix], { box }) => {
      const many = Array.from({ length: LIMITS.addedFiles + 1 }, (_, n) => [
        `${prefix}${n}.txt`,
        `${n}`,
      ])
      const update = await installed(box, { ...Object.fromEntries(many), 'notes.md': 'Mine.' })
      const before = box.skills()
      expect((await update(2)).notes).toContain('Your changes to notes.md are kept.')
      expect(box.skills()).toEqual({ ...before, 'kit/a/SKILL.md': version(2)['skills/a/SKILL.md'] })
      expect(statSync(path.join(box.home.satchel, 'journal.jsonl')).size).toBeLessThan(20_000)
    },
  )

  test('a file past the limit is never stored, even one that upstream gave', async ({ box }) => {
    const update = await installed(box, { 'model.bin': '' })
    for (const file of ['model.bin', 'data/seed.json']) truncateSync(at(box, file), 3 * 1024 ** 3)
    expect((await satchelHere('status', '--json')).json).toMatchObject([
      { state: 'modified', files: [{ path: 'data/seed.json', change: 'changed' }] },
    ])
    expect((await satchelHere('diff', 'a')).stdout).toContain('too large to compare')
    await update(2)
    expect(statSync(at(box, 'data/seed.json')).size).toBe(3 * 1024 ** 3)

    expect((await satchelHere('revert', 'a')).stderr).toContain('Set aside data of kit/a')
    expect([box.read('kit/a/data/seed.json'), existsSync(at(box, 'model.bin'))]).toEqual([
      '[]\n',
      true,
    ])
    await forceReversal(box, { type: 'undo' })
    expect(statSync(at(box, 'data/seed.json')).size).toBe(3 * 1024 ** 3)
    expect(stored(box)).toBeLessThan(10_000)
  })

  test.skipIf(process.platform === 'win32')(
    'a pipe hangs no command, even as SKILL.md',
    async ({ box }) => {
      const update = await installed(box)
      box.edit({ 'own/notes.md': 'Mine.', 'zero/SKILL.md': { link: '/dev/zero' } })
      execFileSync('mkfifo', [
        at(box, 'pipe'),
        at(box, 'pipe.md'),
        path.join(box.home.skills, 'own/SKILL.md'),
      ])
      await update(2)
      expect(statSync(at(box, 'pipe')).isFIFO()).toBe(true)
      for (const line of [
        'status',
        'doctor',
        'budget',
        'rebuild',
        'export',
        'diff a',
        `scan ${at(box)}`,
      ])
        expect((await satchelHere(...line.split(' '))).stderr, line).not.toContain('Unexpected')
    },
  )
})

describe('a large file that changes all day', () => {
  const SIZE = 2 * LIMITS.busyFileBytes

  test('costs History one copy, and one more once it has rested', async ({ box }) => {
    await installed(box)
    for (let round = 0; round < 6; round += 1) {
      writeFileSync(at(box, 'data/seed.json'), Buffer.alloc(SIZE, round))
      writeFileSync(at(box, 'log.db'), Buffer.alloc(SIZE, 100 + round))
      expect(await states(box)).toEqual({ 'kit/a': 'modified' })
    }
    expect(Math.floor(stored(box) / SIZE)).toBe(1)
    utimesSync(at(box, 'log.db'), 0, 0)
    await states(box)
    expect(Math.floor(stored(box) / SIZE)).toBe(2)
  })

  test('is kept as it is now by a change that replaces it', async ({ box }) => {
    await installed(box, { 'log.db': 'a'.repeat(SIZE) })
    await states(box)
    writeFiles(at(box), { 'log.db': 'b'.repeat(SIZE) })
    await satchelHere('revert', 'a')
    await forceReversal(box, { type: 'undo' })
    expect(box.read('kit/a/log.db')).toBe('b'.repeat(SIZE))
  })

  test.skipIf(process.platform === 'win32')(
    'stays the file that its writer has open',
    async ({ box }) => {
      const update = await installed(box, { 'log.txt': 'Before.\n' })
      const log = openSync(at(box, 'log.txt'), 'a')
      await update(2)
      writeSync(log, 'After.\n')
      closeSync(log)
      expect(box.read('kit/a/log.txt')).toBe('Before.\nAfter.\n')
    },
  )
})

test('satchel/ keeps itself out of a home that is a git repository', async ({ box }) => {
  const home = new Repository(box.home.root)
  box.entry({ 'skills/a/SKILL.md': skill('a') })
  await sync(box)
  expect(readdirSync(box.home.satchel)).toContain('cache')
  expect(home.git('status', '--porcelain').split('\n')).toEqual([
    '?? plugin-sync.yaml',
    '?? skills/',
  ])
})
