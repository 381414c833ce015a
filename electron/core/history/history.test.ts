import { mkdirSync, readdirSync, readFileSync } from 'node:fs'
import path from 'node:path'
import { afterEach, describe, expect, vi } from 'vitest'
import { longSkill, skill, writeFiles } from '../../../testing/files.ts'
import type { Sandbox } from '../../../testing/sandbox.ts'
import { forceReversal, perform, resolve, states, sync, test } from '../../../testing/test.ts'
import { prune } from '../actions/prune.ts'
import { reverse } from '../actions/reverse.ts'
import { applyOnce } from '../actions/run.ts'
import { sha256 } from '../base/hash.ts'
import { readConfig } from '../config/file.ts'
import { Objects } from '../store/objects.ts'
import { listHistory, readOperation } from './operations.ts'
import { planKeepDays, readStorage } from './retention.ts'

const version = (number: number) => ({
  'skills/a/SKILL.md': longSkill('a', { 9: `Version ${number}.` }),
})
const titles = (box: Sandbox, key?: string) => listHistory(box.home, key).map(({ title }) => title)
const undo = (box: Sandbox, id?: number | null) =>
  reverse(box.home, { type: 'undo', id: id ?? undefined })

describe('entries', () => {
  test('say what happened, from which commit, with its diff', async ({ box }) => {
    const upstream = box.entry(version(1))
    const from = upstream.git('rev-parse', 'HEAD')
    await sync(box)
    const to = upstream.commit(version(2))
    const { operation } = await sync(box)
    upstream.commit({ 'README.md': 'No skill changes.' })
    await sync(box)

    expect(titles(box)).toEqual(['Sync kit', 'Sync kit'])
    const [before, after] = [1, 2].map((number) => sha256(version(number)['skills/a/SKILL.md']))
    expect(readOperation(box.home, operation ?? 0)).toMatchObject({
      commits: [{ entry: 'kit', from, to }],
      skills: [{ name: 'a', files: [{ path: 'SKILL.md', before, after }] }],
    })
  })

  test('record each version of an unmanaged skill, with each content stored once', async ({
    box,
  }) => {
    for (const text of ['One.', 'Two.', 'Two.', 'One.', null]) {
      box.edit({ 'own/SKILL.md': text && skill('own', text), 'own/copy': skill('own', 'One.') })
      await states(box)
    }
    expect(titles(box)).toEqual(['Deleted: own', 'Edited: own', 'Edited: own', 'First seen: own'])
    expect(readdirSync(path.join(box.home.satchel, 'objects'))).toHaveLength(2)

    await forceReversal(box, { type: 'restore', id: 2, key: 'own', side: 'after' })
    expect(box.read('own/SKILL.md')).toBe(skill('own', 'Two.'))
    await expect(undo(box, 1)).rejects.toThrow('first seen')
  })

  test('of one skill follow it through a move', async ({ box }) => {
    const upstream = box.entry({ ...version(1), 'skills/other/SKILL.md': skill('other') })
    await sync(box)
    box.edit({ 'kit/a/note': 'x', 'kit/other/note': 'x' })
    upstream.commit({ 'skills/a': null, 'skills/moved/SKILL.md': longSkill('a') })
    await sync(box)
    expect(titles(box, 'kit/moved')).toEqual(['Sync kit', 'Edited: a', 'Sync kit'])
  })
})

describe('undo', () => {
  test('gives back the exact folder, and can be undone', async ({ box }) => {
    const upstream = box.entry(version(1))
    await sync(box)
    box.edit({ 'kit/a/.DS_Store': 'litter', 'kit/a/link': { link: 'SKILL.md' } })
    mkdirSync(path.join(box.home.skills, 'kit/a/empty'))
    const before = box.skills()
    upstream.commit(version(2))
    await sync(box)
    const after = box.skills()

    await undo(box)
    expect(box.skills()).toEqual(before)
    expect(box.stat('kit/a/empty').isDirectory()).toBe(true)
    await undo(box)
    expect(box.skills()).toEqual(after)
    expect(titles(box).slice(0, 2)).toEqual(['Redo: Sync kit', 'Undo: Sync kit'])
  })

  test('of an old import leaves later imports and comments alone', async ({ box }) => {
    for (const name of ['one', 'two'])
      await box.satchel(
        'add',
        box.upstream({ [`skills/${name}-a/SKILL.md`]: skill(`${name}-a`) }, name).url,
        '--allow-community',
      )
    writeFiles(box.home.root, {
      'plugin-sync.yaml': `${readFileSync(box.configFile, 'utf8')}# Mine\n`,
    })
    expect(await undo(box, 1)).toMatchObject({ inTheWay: [] })
    expect(await states(box)).toEqual({ 'two/two-a': 'clean' })
    expect(readConfig(box.configFile)).toMatchObject({
      entries: [{ name: 'two' }],
      text: expect.stringContaining('# Mine'),
    })
  })

  test('shows later edits, and replaces only those that were shown', async ({ box }) => {
    box.entry(version(1))
    const { operation } = await sync(box)
    box.edit({ 'kit/a/note': 'First.' })
    const asked = await undo(box, operation)
    expect(asked).toMatchObject({
      outcome: undefined,
      inTheWay: [{ name: 'a', files: [{ path: 'note', change: 'added' }] }],
    })

    box.edit({ 'kit/a/note': 'Second.' })
    expect((await reverse(box.home, { type: 'undo' }, asked.digest)).outcome).toBeUndefined()
    await forceReversal(box, { type: 'undo' })
    expect(box.skills()).toEqual({})
    await undo(box)
    expect(box.read('kit/a/note')).toBe('Second.')
  })

  test('of an edit keeps the update that came after it', async ({ box }) => {
    const upstream = box.entry(version(1))
    await sync(box)
    box.edit({ 'kit/a/SKILL.md': longSkill('a', { 1: 'Mine.', 9: 'Version 1.' }) })
    upstream.commit(version(2))
    await sync(box)
    expect((await undo(box, 2)).inTheWay).toEqual([])
    expect(await states(box)).toEqual({ 'kit/a': 'clean' })
  })

  test('of a sync whose conflict was resolved since asks first', async ({ box }) => {
    const upstream = box.entry(version(1))
    await sync(box)
    box.edit({ 'kit/a/SKILL.md': longSkill('a', { 9: 'Mine.' }) })
    upstream.commit(version(2))
    const { operation } = await sync(box)
    await resolve(box, 'kit/a', 'theirs')
    expect((await undo(box, operation)).inTheWay).toMatchObject([{ name: 'a' }])
  })

  test('of a removal does not overwrite a skill that took the place', async ({ box }) => {
    box.entry(version(1))
    await sync(box)
    await perform(box, { type: 'remove', name: 'kit' })
    box.edit({ 'kit/a/SKILL.md': skill('a', 'Another.') })
    expect((await undo(box)).inTheWay).toHaveLength(1)
    expect(box.read('kit/a/SKILL.md')).toContain('Another.')
  })
})

test('a restored version outlasts a sync, and later updates merge into it', async ({ box }) => {
  const upstream = box.entry(version(1))
  await sync(box)
  upstream.commit(version(2))
  await sync(box)
  await reverse(box.home, { type: 'restore', id: 2, key: 'kit/a', side: 'before' })
  upstream.commit({ 'skills/a/SKILL.md': longSkill('a', { 1: 'New.', 9: 'Version 2.' }) })
  await sync(box)
  expect(box.read('kit/a/SKILL.md')).toBe(longSkill('a', { 1: 'New.', 9: 'Version 1.' }))
})

describe('retention', () => {
  afterEach(() => void vi.useRealTimers())
  const later = (days: number) =>
    vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + days * 86_400_000 })
  const kept = (box: Sandbox) =>
    [1, 2, 3].filter((number) =>
      new Objects(box.home).has(sha256(version(number)['skills/a/SKILL.md'])),
    )

  /** Three versions from upstream. The second had an edit, which was deleted afterwards. */
  async function age(box: Sandbox) {
    const upstream = box.entry({ ...version(1), 'skills/b/SKILL.md': skill('b') })
    await sync(box)
    upstream.commit(version(2))
    await sync(box)
    for (const note of ['Only copy.', null]) {
      box.edit({ 'kit/a/note': note })
      await states(box)
    }
    upstream.commit(version(3))
    await sync(box)
    box.edit({ 'kit/a/SKILL.md': 'Not the base.' })
    await states(box)
    return upstream
  }

  test('drops old upstream versions by itself, but no base and no only copy', async ({ box }) => {
    const upstream = await age(box)
    await prune(box.home)
    expect(kept(box)).toEqual([1, 2, 3])

    later(91)
    upstream.commit({ 'skills/b/new': 'x' })
    await sync(box)
    expect(kept(box)).toEqual([2, 3])
    await expect(undo(box, 2)).rejects.toThrow('no longer kept')
    await forceReversal(box, { type: 'restore', id: 3, key: 'kit/a', side: 'after' })
    expect(box.read('kit/a/note')).toBe('Only copy.')
  })

  test('drops an only copy when told to, and nothing when told to keep all', async ({ box }) => {
    await age(box)
    await applyOnce(box.home, planKeepDays(box.home, null))
    later(1000)
    expect(await prune(box.home, { dropEdits: true })).toEqual({ files: 0, bytes: 0 })
    await applyOnce(box.home, planKeepDays(box.home, 30))
    expect(readStorage(box.home).onlyCopies.files).toBe(2)
    await prune(box.home, { dropEdits: true })
    expect(kept(box)).toEqual([3])
    expect(new Objects(box.home).has(sha256('Not the base.'))).toBe(true)
  })
})
