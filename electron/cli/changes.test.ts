import { expect } from 'vitest'
import { longSkill, readFiles } from '../../testing/files.ts'
import type { Sandbox } from '../../testing/sandbox.ts'
import { test } from '../../testing/in-process.ts'
import { sync } from '../../testing/test.ts'

async function conflict(box: Sandbox) {
  const upstream = box.entry({ 'skills/a/SKILL.md': longSkill('a') })
  await sync(box)
  box.edit({ 'kit/a/SKILL.md': longSkill('a', { 1: 'Mine.', 5: 'Mine alone.' }) })
  upstream.commit({ 'skills/a/SKILL.md': longSkill('a', { 1: 'Theirs.', 9: 'Theirs alone.' }) })
  return box.satchel('sync')
}

test('a conflict is a warning, and is seen, resolved and undone', async ({ box }) => {
  expect(await conflict(box)).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('satchel diff kit/a'),
  })
  expect((await box.satchel('status')).stdout).toBe(
    'Conflict    a  (kit/a)\n  changed   SKILL.md\nConflict: 1\n',
  )
  expect((await box.satchel('diff', 'a')).stdout).toMatch(
    /^# Your edits\n[^]*\n\+Mine\.\n[^]*# Upstream's changes\n[^]*\n\+Theirs\.\n/,
  )

  expect((await box.satchel('resolve', 'a')).code).toBe(2)
  expect((await box.satchel('resolve', 'a', '--theirs')).code).toBe(0)
  expect(box.read('kit/a/SKILL.md')).toBe(
    longSkill('a', { 1: 'Theirs.', 5: 'Mine alone.', 9: 'Theirs alone.' }),
  )
  expect(
    (await box.satchel('history', '--json')).json.map(({ title }: { title: string }) => title),
  ).toEqual(['Resolve a', 'Sync kit', 'Edited: a', 'Sync kit'])
  expect((await box.satchel('history', '--show', '4')).stdout).toMatch(
    /Changed: a\n[^]*\n-Mine\.\n\+Theirs\.\n/,
  )
  await box.satchel('undo')
  expect((await box.satchel('status', '--json')).json).toMatchObject([
    { name: 'a', state: 'conflict' },
  ])
})

test('without a terminal, later edits are shown and are replaced only with --yes', async ({
  box,
}) => {
  await conflict(box)
  for (const args of [
    ['undo', '1'],
    ['restore', 'a', '1'],
  ])
    expect(await box.satchel(...args)).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/\+Mine alone\.[^]*--yes/),
    })
  expect(box.read('kit/a/SKILL.md')).toContain('Mine.')
  expect((await box.satchel('undo', '1', '--yes')).code).toBe(0)
  expect((await box.satchel('restore', 'a', '2')).code).toBe(0)
  expect(box.read('kit/a/SKILL.md')).toContain('Mine.')
})

test('dry runs write nothing', async ({ box }) => {
  await conflict(box)
  box.edit({ 'kit/a/unseen': 'x' })
  const before = readFiles(box.user)
  for (const args of [
    'resolve a --mine',
    'revert a',
    'undo',
    'restore a 1 --yes',
    'prune --days 0 --drop-edits',
  ])
    expect(await box.satchel(...args.split(' '), '--dry-run', '--json')).toMatchObject({
      code: 0,
      json: { dryRun: true },
    })
  expect(readFiles(box.user)).toEqual(before)
})

test('an unknown skill or entry is named in the error', async ({ box }) => {
  expect(await box.satchel('diff', 'nope')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('no skill "nope"'),
  })
  expect(await box.satchel('undo', '7')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('no entry 7'),
  })
  expect((await box.satchel('undo', 'last')).code).toBe(2)
})
