// A step that cannot finish is reported and set aside.
import { existsSync, readdirSync } from 'node:fs'
import path from 'node:path'
import { expect } from 'vitest'
import { readFiles, skill, writeFiles } from '../../../testing/files.ts'
import { satchelHere } from '../../../testing/in-process.ts'
import { OPERATIONS } from '../../../testing/operations.ts'
import type { Sandbox } from '../../../testing/sandbox.ts'
import { test } from '../../../testing/test.ts'
import { interceptWrites, type Write } from '../../../testing/write-faults.ts'

const findings = async () =>
  (await satchelHere('doctor', '--json')).json.filter(
    ({ code }: { code: string }) => code === 'unfinished-change',
  )
const writesInto = (box: Sandbox, key: string, { paths }: Write) =>
  paths.at(-1)?.startsWith(path.join(box.home.skills, key))

test('a skill that cannot be put back is kept, told of, and put back when it can be', async ({
  box,
}) => {
  const args = await OPERATIONS.revert(box)
  const before = box.skills()
  {
    using _ = interceptWrites((write) => writesInto(box, 'kit/a', write) && write.fail('EPERM'))
    const { code, stderr } = await satchelHere(...args)
    expect([code, stderr]).toEqual([1, expect.stringContaining('kit/a could not be put back')])
    expect(await findings()).toMatchObject([{ severity: 'error', name: 'a' }])
    expect((await satchelHere('disable', 'own')).code).toBe(0)
    expect((await satchelHere('history')).stdout).not.toContain('Deleted')
  }
  expect(await findings()).toEqual([])
  expect(box.skills()).toEqual(before)
})

/** Writes `config.yaml` anew just before Satchel does, so many times. */
function racing(box, times: number): Disposable {
  let wins = 0
  return interceptWrites(({ call, paths }) => {
    if (call === 'writeFileSync' && paths[0].includes('config.yaml.') && wins < times)
      writeFiles(box.home.root, { 'config.yaml': `model: m${(wins += 1)}\n` })
  })
}

test("an edit of the config that loses a race is made again, on the winner's text", async ({
  box,
}) => {
  const args = await OPERATIONS.secret(box)
  using _ = racing(box, 1)
  expect((await satchelHere(...args)).code).toBe(0)
  expect(box.homeFile('config.yaml')).toMatch(/^model: m1\nmcp_servers:\n {2}demo:/)
  expect((await satchelHere('history')).stdout.match(/demo/g)).toHaveLength(1)
})

test('one that keeps losing fails, and the winner stays', async ({ box }) => {
  const args = await OPERATIONS.secret(box)
  using _ = racing(box, Infinity)
  const { code, stdout, stderr } = await satchelHere(...args)
  expect([code, stdout, stderr]).toEqual([1, '', expect.stringContaining('changed after the plan')])
  expect(box.homeFile('config.yaml')).toMatch(/^model: m\d+\n$/)
  expect(box.homeFile('.env')).toBe('OTHER=1\n')
  expect((await satchelHere('history')).stdout).not.toContain('demo')
})

test('an export onto a file changes nothing, and blocks nothing', async ({ box }) => {
  const args = await OPERATIONS.export(box)
  const out = writeFiles(path.join(box.user, 'out'), { '.claude-plugin': 'A file.' })
  const { code, stderr } = await satchelHere(...args, '--plugin')
  expect([code, stderr]).toEqual([1, expect.stringContaining('.claude-plugin')])
  expect(readFiles(out)).toEqual({ '.claude-plugin': 'A file.' })
  expect((await satchelHere('disable', 'own')).code).toBe(0)
})

test('a change that fails only when it is resumed is told of', async ({ box }) => {
  const args = await OPERATIONS['edit of the config'](box)
  let isDead = false
  {
    using _ = interceptWrites(
      ({ paths, fail }) => (isDead ||= paths[0].includes('config.yaml.')) && fail('EIO'),
    )
    expect((await satchelHere(...args)).stderr).toContain('Satchel finishes it at its next run')
    expect((await satchelHere('status')).code).toBe(0)
    expect(await findings()).toMatchObject([{ severity: 'error' }])
  }
  writeFiles(box.home.root, { 'config.yaml': 'model: two\n' })
  expect((await satchelHere('status')).stderr).toContain(
    '"Disable a" was interrupted, and then failed',
  )
  expect(await findings()).toMatchObject([{ severity: 'warning', name: 'config.yaml' }])
  expect((await satchelHere(...args)).code).toBe(0)
  expect(await findings()).toEqual([])
})

test('what is set aside from another file system is copied there, and back', async ({ box }) => {
  const args = await OPERATIONS["doctor's fix"](box)
  const before = box.skills()
  using _ = interceptWrites(({ call, paths, fail }) => {
    const crosses = paths.filter((one) => one.includes('set-aside')).length === 1
    if (crosses && (call === 'renameSync' || call === 'linkSync')) fail('EXDEV')
  })
  for (const command of [args, ['uninstall', 'a']])
    expect((await satchelHere(...command)).code).toBe(0)
  expect(Object.keys(box.skills())).toEqual(['misnamed/SKILL.md', 'own/SKILL.md'])
  for (const { id } of (await satchelHere('history', '--json')).json.filter(
    ({ title }: { title: string }) => /^(Fix|Unins)/.test(title),
  ))
    expect((await satchelHere('undo', String(id))).code).toBe(0)
  expect(box.skills()).toEqual(before)
})

test('a skill whose files cannot exist on this disk fails alone', async ({ box }) => {
  const source = writeFiles(box.path('kit'), {
    'skills/a/SKILL.md': skill('a'),
    'skills/a/references/Notes.md': 'One.',
    'skills/b/SKILL.md': skill('b'),
  })
  using _ = interceptWrites(({ paths, fail }) => paths[0].endsWith('Notes.md') && fail('EEXIST'))
  const { code, stdout, stderr } = await satchelHere('add', source, '--allow-community')
  expect([code, stdout.split('\n')[0]]).toEqual([1, 'kit: 1 added, 1 failed'])
  expect(stderr).toContain('differs only in case')
  expect(readdirSync(path.join(box.home.skills, 'kit'))).toEqual(['b'])
  expect(existsSync(path.join(box.home.satchel, 'staging'))).toBe(false)
})
