import { existsSync } from 'node:fs'
import { expect } from 'vitest'
import { ROOT } from '../../scripts/setup/paths.ts'
import { marketplace, readFiles, skill, writeFiles } from '../../testing/files.ts'
import { test } from '../../testing/test.ts'

const KIT = { 'skills/a/SKILL.md': skill('a') }

test('global flags work on either side of the command, and the home is named', async ({ box }) => {
  box.entry(KIT)
  const other = box.path('other home')
  const { stdout, stderr } = await box.satchel(
    'sync',
    '--config',
    box.configFile,
    '--hermes-home',
    other,
  )
  expect(stderr).toContain(`Hermes home: ${other}`)
  expect(stdout).toContain('1 added')
  expect(
    (await box.satchel('--hermes-home', other, '--log-level', 'error', 'list', '--json')).json,
  ).toMatchObject([{ name: 'kit', skill_count: 1 }])
  expect((await box.satchel('list')).stdout).toBe('No plugins installed.\n')
})

test.for([
  [[]],
  [['snyc']],
  [['list', '--nope']],
  [['inspect']],
  [['sync']],
  [['sync', '--config', 'gone.yaml']],
  [['--log-level', 'loud', 'list']],
])('%j is bad usage', async ([args], { box }) => {
  expect(await box.satchel(...args)).toMatchObject({
    code: 2,
    stdout: '',
    stderr: expect.stringMatching(/\w/),
  })
})

test('an unknown plugin is reported as hermetic reports it', async ({ box }) => {
  expect(await box.satchel('inspect', 'x', '--json')).toMatchObject({
    code: 1,
    json: { error: 'plugin not found', installed: [] },
  })
})

test('a dry run shows the plan and writes nothing', async ({ box }) => {
  box.entry(KIT)
  const before = readFiles(box.user)
  expect((await box.satchel('sync', '--dry-run', '--json')).json).toMatchObject({
    dryRun: true,
    entries: [{ name: 'kit', items: [{ action: 'add', name: 'a' }] }],
    outcome: { operation: null },
  })
  expect(readFiles(box.user)).toEqual(before)
})

test('add writes the entry and installs it, and undo takes both back', async ({ box }) => {
  const { url } = box.upstream({
    ...marketplace([
      { name: 'p', source: './p' },
      { name: 'q', source: './q' },
    ]),
    'p/skills/a/SKILL.md': skill('a'),
    'q/skills/b/SKILL.md': skill('b'),
  })
  expect((await box.satchel('add', url, '--plugin', 'q', '--allow-community')).code).toBe(0)
  expect(Object.keys(box.skills())).toEqual(['q/b/SKILL.md'])
  await box.satchel('undo')
  expect(box.skills()).toEqual({})
  expect(existsSync(box.configFile)).toBe(false)
})

test("a repository's text cannot steer the terminal", async ({ box }) => {
  const { url } = box.upstream({ 'skills/a/SKILL.md': '---\nname: "a\\e[2Jb"\n---\n' })
  const { stdout } = await box.satchel('discover', url)
  expect(stdout).toContain('a\\u001b[2Jb')
})

test('other programs can plan and apply', async ({ box }) => {
  box.entry(KIT)
  writeFiles(box.folder, {
    'node_modules/satchel': { link: ROOT },
    'use.mjs':
      "import { apply, plan, resolveHome } from 'satchel'\nawait apply(await plan(resolveHome(), { type: 'sync' }))",
  })
  expect((await box.run(process.execPath, ['use.mjs'])).stderr).toBe('')
  expect(box.read('kit/a/SKILL.md')).toBe(skill('a'))
})
