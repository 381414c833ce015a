import { chmodSync, utimesSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { expect } from 'vitest'
import { agent, longSkill, readFiles, skill, writeFiles } from '../../../testing/files.ts'
import { states, sync, test } from '../../../testing/test.ts'
import { applyOnce } from '../actions/run.ts'
import { planRevert, requireUnchanged } from './actions.ts'
import { describeChanges, openSkill } from './edited-skill.ts'
import { patchForUpstream } from './patch.ts'
import { readStatus } from './status.ts'

const A = {
  'skills/a/SKILL.md': longSkill('a'),
  'skills/a/one': '1\n',
  'skills/a/two': '2\n',
  'skills/a/three': '3\n',
}

test('status tells how each file differs, and passes over line ends and litter', async ({
  box,
}) => {
  box.entry({ ...A, 'skills/b/SKILL.md': skill('b'), 'skills/c/SKILL.md': skill('c') })
  await sync(box)
  box.edit({
    'kit/a/one': 'mine\n',
    'kit/a/two': null,
    'kit/a/deep/four': '4\n',
    'kit/b/SKILL.md': `\uFEFF${skill('b').replaceAll('\n', '\r\n')}`,
    'kit/b/.DS_Store': 'x',
    'kit/b/scripts/__pycache__/x.pyc': 'x',
    'kit/c': null,
    'own/SKILL.md': skill('My Own'),
  })
  chmodSync(path.join(box.home.skills, 'kit/a/three'), 0o755)
  expect(await readStatus(box.home)).toMatchObject([
    {
      name: 'a',
      path: path.join(box.home.skills, 'kit', 'a'),
      state: 'modified',
      files: [
        { path: 'deep/four', change: 'added' },
        { path: 'one', change: 'changed' },
        ...(process.platform === 'win32' ? [] : [{ path: 'three', change: 'mode' }]),
        { path: 'two', change: 'deleted' },
      ],
    },
    { name: 'b', state: 'clean', files: [] },
    { name: 'c', state: 'missing' },
    { name: 'My Own', state: 'unmanaged' },
  ])
})

test('status sees an edit that keeps the size and the time', async ({ box }) => {
  box.entry(A)
  await sync(box)
  const file = path.join(box.home.skills, 'kit/a/one')
  utimesSync(file, 1000, 1000)
  // Long enough for the skill to be known by its stamp.
  await sleep(50)
  expect(await states(box)).toEqual({ 'kit/a': 'clean' })
  writeFileSync(file, '9\n')
  utimesSync(file, 1000, 1000)
  await sleep(50)
  expect(await states(box)).toEqual({ 'kit/a': 'modified' })
})

test('a view that was opened before an edit cannot overwrite it', async ({ box }) => {
  box.entry(A)
  await sync(box)
  box.edit({ 'kit/a/one': 'first\n' })
  const view = openSkill(box.home, 'kit/a')
  box.edit({ 'kit/a/one': 'second\n' })
  expect(() => requireUnchanged(openSkill(box.home, 'kit/a'), view.digest)).toThrow('changed after')
  await expect(applyOnce(box.home, planRevert(view))).rejects.toMatchObject({ code: 'stale' })
  expect(box.read('kit/a/one')).toBe('second\n')
})

test('each file is listed with the side that changed it', async ({ box }) => {
  const upstream = box.entry(A)
  await sync(box)
  box.edit({ 'kit/a/one': 'mine\n', 'kit/a/my-file': 'x' })
  upstream.commit({ 'skills/a/one': 'theirs\n', 'skills/a/their-file': 'x', 'skills/a/two': null })
  await sync(box)
  expect(describeChanges(openSkill(box.home, 'kit/a')).files).toEqual([
    { path: 'my-file', mine: 'added', conflicts: [] },
    { path: 'one', mine: 'changed', theirs: 'changed', conflicts: [expect.any(String)] },
    { path: 'their-file', theirs: 'added', conflicts: [] },
    { path: 'two', theirs: 'deleted', conflicts: [] },
  ])
})

test('one file is reverted, or the whole skill', async ({ box }) => {
  box.entry(A)
  await sync(box)
  box.edit({
    'kit/a/one': 'mine\n',
    'kit/a/two': null,
    'kit/a/two/inner': 'x',
    'kit/a/four': '4\n',
  })
  await applyOnce(box.home, planRevert(openSkill(box.home, 'kit/a'), 'two'))
  expect(box.skills()).toMatchObject({
    'kit/a/one': 'mine\n',
    'kit/a/two': '2\n',
    'kit/a/four': '4\n',
  })
  await applyOnce(box.home, planRevert(openSkill(box.home, 'kit/a')))
  expect(await states(box)).toEqual({ 'kit/a': 'clean' })
})

test("a patch applies to upstream's own files, without Satchel's adaptations", async ({ box }) => {
  const adapted = { 2: 'Use $ARGUMENTS.' }
  const upstream = box.entry(
    {
      'p/skills/a/SKILL.md': longSkill('a', adapted),
      'p/skills/a/crlf.txt': 'a\r\nb\r\n',
      'p/skills/a/old name.txt': 'no newline',
      'p/agents/b.md': agent('b'),
    },
    { subdir: 'p' },
  )
  await sync(box)
  box.edit({
    'kit/a/SKILL.md': box
      .read('kit/a/SKILL.md')
      .replace('Step 3 of a.', 'Mine.')
      .replace('Step 9 of a.\n', 'End.\n'),
    'kit/a/crlf.txt': 'a\nB\n',
    'kit/a/old name.txt': null,
    'kit/a/scripts/new.sh': { executable: 'true' },
    'kit/agents/b/SKILL.md': `${box.read('kit/agents/b/SKILL.md')}Be kind.\n`,
  })
  const patch = ['kit/a', 'kit/agents/b']
    .map((key) => patchForUpstream(openSkill(box.home, key)))
    .join('')
  writeFiles(box.folder, { 'my.patch': patch })
  upstream.git('apply', box.path('my.patch'))
  expect(readFiles(path.join(upstream.folder, 'p'))).toEqual({
    'skills/a/SKILL.md': longSkill('a', { ...adapted, 3: 'Mine.', 9: 'End.' }),
    'skills/a/crlf.txt': 'a\r\nB\r\n',
    'skills/a/scripts/new.sh': 'true',
    'agents/b.md': `${agent('b')}Be kind.\n`,
  })
})
