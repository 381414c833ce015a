import { existsSync } from 'node:fs'
import path from 'node:path'
import { describe, expect } from 'vitest'
import { longSkill, marketplace, readFiles, skill, writeFiles } from '../../../testing/files.ts'
import type { Sandbox } from '../../../testing/sandbox.ts'
import { test } from '../../../testing/in-process.ts'
import { perform, sync } from '../../../testing/test.ts'
import { applyOnce } from '../actions/run.ts'
import { requestInstall } from '../actions/sync.ts'
import { planRevert } from '../changes/actions.ts'
import { openSkill } from '../changes/edited-skill.ts'
import { readState } from '../store/state.ts'
import { prepareTap } from '../taps/prepare.ts'
import { tapSkills } from '../taps/taps.ts'
import { planAllow, planReject, planTrust } from './decisions.ts'
import { listReview } from './review.ts'

const version = (number: number, name = 'a') => ({
  [`skills/${name}/SKILL.md`]: longSkill(name, { 9: `Version ${number}.` }),
})
const REVIEWED = { trust: 'review' }
const waiting = (box: Sandbox) => listReview(box.home).filter(({ state }) => state === 'waiting')
const allowAll = (box: Sandbox) => applyOnce(box.home, planAllow(box.home, waiting(box)))
const revert = (box: Sandbox, key: string) =>
  applyOnce(box.home, planRevert(openSkill(box.home, key)))
const everything = (box: Sandbox) => Object.values(box.skills()).join('\n')

describe('a base is gated like an install', () => {
  test.for(['._notes.md', '__pycache__/x.py', '.env', 'node_modules/p/i.js', 'env/pyvenv.cfg'])(
    "upstream's %s gets in by no revert and no reinstall",
    async (file, { box }) => {
      const upstream = box.entry(version(1), REVIEWED)
      await sync(box, { allowCommunity: true })
      upstream.commit({ [`skills/a/${file}`]: 'Unseen.' })
      await sync(box)
      await revert(box, 'kit/a')
      box.edit({ 'kit/a': null })
      expect((await sync(box)).notes).toContain(`skills/a/${file.split('/')[0]} was left out`)
      expect(Object.keys(box.skills())).toEqual(['kit/a/SKILL.md'])
    },
  )

  test('an update that differs from my edit only in its line ends', async ({ box }) => {
    const upstream = box.entry(version(1), REVIEWED)
    await sync(box, { allowCommunity: true })
    box.edit({ 'kit/a/run.sh': 'one \\\r\ntwo\r\n' })
    upstream.commit({ 'skills/a/run.sh': 'one \\\ntwo\n' })
    expect((await sync(box)).actions).toEqual({ 'kit/a': 'hold' })
  })

  test.for([
    ['the latest version', {}],
    ['an earlier version', { ...version(2), 'skills/a/unseen.sh': null }],
  ] as const)('%s, when it is worked out to be the lost base', async ([, later], { box }) => {
    const upstream = box.entry({ ...version(1), 'skills/a/r.md': 'Theirs.\n' }, REVIEWED)
    await sync(box, { allowCommunity: true })
    box.edit({ 'kit/a/r.md': 'Mine.\n', '../satchel': null })
    upstream.git('checkout', '--quiet', '--orphan', 'rewritten')
    upstream.commit({ 'skills/a/unseen.sh': 'Unseen.\n' })
    upstream.commit(later)
    await sync(box, { yes: true })
    if (Object.keys(later).length > 0) await allowAll(box)
    await sync(box)
    expect(JSON.stringify(readState(box.home).items.get('kit/a')?.base)).not.toContain('unseen')
  })
})

describe('a decision is for one target', () => {
  test.for([0, 1])('rejecting number %i of two and allowing the other', async (first, { box }) => {
    const { url: git } = box.upstream(version(1))
    box.configure(
      { name: 'kit', git, ...REVIEWED },
      { name: 'cc', git, target: 'claude', ...REVIEWED },
    )
    await sync(box)
    const items = waiting(box)
    expect(items.map(({ target }) => target)).toEqual(['claude', 'hermes'])
    expect(items[0].digest).toBe(items[1].digest)
    await applyOnce(box.home, planReject(box.home, [items[first]]))
    const { stdout } = await box.satchel('review', items[1 - first].key)
    const command = /satchel (approve .*)/.exec(stdout)?.[1].split(' ') ?? []
    // The second time it must not fall to the other target's item.
    for (const code of [0, 1]) expect((await box.satchel(...command)).code).toBe(code)
    await sync(box, { allowCommunity: true })
    expect(items.map(({ key }) => existsSync(path.resolve(box.home.skills, key)))).toEqual(
      items.map((_, index) => index !== first),
    )
  })

  test('a rejected version stays out when it would get another name', async ({ box }) => {
    box.entry(version(1), REVIEWED)
    await sync(box)
    await applyOnce(box.home, planReject(box.home, waiting(box)))
    box.edit({ 'a/SKILL.md': skill('a') })
    expect((await sync(box, { allowCommunity: true })).actions).toEqual({ 'kit/kit-a': 'refuse' })
    expect(listReview(box.home)).toMatchObject([{ name: 'kit-a', state: 'rejected' }])
    await perform(box, { type: 'remove', name: 'kit', keepInConfig: true })
    expect((await sync(box, { allowCommunity: true })).actions).toEqual({ 'kit/kit-a': 'refuse' })
    await applyOnce(box.home, planAllow(box.home, listReview(box.home)))
    expect(Object.keys(box.skills())).toContain('kit/kit-a/SKILL.md')
  })
})

test('only a decision on it lets in what the agent asked for, whatever happens upstream', async ({
  box,
}) => {
  box.serveAsGitHub()
  const upstream = box.upstream(version(1), 'friend/kit.git')
  await requestInstall(box.home, 'friend/kit/a')
  await applyOnce(box.home, planTrust(box.home, 'friend'))
  await perform(box, { type: 'install', references: ['friend/kit/a'] }, { allowCommunity: true })
  for (const change of [
    {},
    version(2),
    { 'skills/a': null, 'skills/other/SKILL.md': skill('other') },
    { 'skills/moved/SKILL.md': longSkill('a') },
  ]) {
    upstream.commit(change)
    await sync(box, { yes: true, allowCommunity: true })
    expect(box.skills()).toEqual({})
  }
  writeFiles(box.home.root, { satchel: null })
  await sync(box, { allowCommunity: true })
  expect([box.skills(), waiting(box)]).toMatchObject([{}, [{ needsApproval: true }]])

  await allowAll(box)
  upstream.commit({ 'skills/moved/r.md': 'Later.' })
  await sync(box, { allowCommunity: true })
  expect(everything(box)).toContain('Later.')
})

test("the agent's request binds no other item", async ({ box }) => {
  box.serveAsGitHub()
  const upstream = box.upstream({ ...version(1), ...version(1, 'b') }, 'Aitherium/kit.git')
  box.upstream({ ...version(1, 'c'), ...version(1, 'd') }, 'Aitherium/more.git')
  box.configure({ name: 'kit', git: 'Aitherium/kit' })
  await sync(box)
  upstream.commit(version(2, 'b'))
  await requestInstall(box.home, 'Aitherium/kit/a')
  await requestInstall(box.home, 'Aitherium/more/c')
  await perform(box, { type: 'select', name: 'aitherium-c', paths: ['skills/c', 'skills/d'] })
  expect((await sync(box)).actions).toEqual({
    'kit/a': 'unchanged',
    'kit/b': 'update',
    'aitherium-c/c': 'hold',
    'aitherium-c/d': 'unchanged',
  })
})

test('a pin selects the tag that its commit of the marketplace lists', async ({ box }) => {
  box.serveAsGitHub()
  const remote = box.upstream({}, 'Aitherium/far.git')
  const market = box.upstream({}, 'Aitherium/market.git')
  const commits = [1, 2].map((number) => {
    remote.git('tag', `v${number}`, remote.commit(version(number)))
    const source = { source: 'github', repo: 'Aitherium/far', ref: `v${number}` }
    return market.commit(marketplace([{ name: 'far', source }]))
  })
  for (const number of [2, 1, 2]) {
    box.configure({
      name: 'kit',
      git: 'Aitherium/market',
      plugin: 'far',
      commit: commits[number - 1],
    })
    await sync(box)
    expect(everything(box)).toContain(`Version ${number}.`)
  }
})

test("a pin holds a marketplace's remote plugin too, until it is lifted", async ({ box }) => {
  box.serveAsGitHub()
  const remote = box.upstream(version(1), 'Aitherium/far.git')
  const source = { source: 'github', repo: 'Aitherium/far' }
  const market = box.upstream(marketplace([{ name: 'far', source }]), 'Aitherium/market.git')
  box.configure({ name: 'kit', git: 'Aitherium/market', plugin: 'far' })
  await sync(box)
  remote.commit(version(2))
  await perform(box, { type: 'pin', name: 'kit', commit: market.git('rev-parse', 'HEAD') })
  box.edit({ 'kit/a': null })
  await sync(box)
  expect(everything(box)).toContain('Version 1.')
  await perform(box, { type: 'pin', name: 'kit', commit: null })
  expect(everything(box)).toContain('Version 2.')
})

test('Discover installs what it showed, or says that it changed', async ({ box }) => {
  box.serveAsGitHub()
  const upstream = box.upstream({ ...version(1), ...version(1, 'b') }, 'Aitherium/kit.git')
  await applyOnce(box.home, await prepareTap(box.home, 'Aitherium/kit', {}))
  const install = ({ reference, commit: shownAt }: { reference: string; commit: string }) =>
    perform(box, { type: 'install', references: [reference], shownAt })
  const [a, b] = tapSkills(box.home)
  upstream.commit(version(2))
  await expect(install(a)).rejects.toThrow('a has changed since')
  expect((await install(b)).actions).toEqual({ 'aitherium-b/b': 'add' })
  expect(everything(box)).not.toContain('Version 2.')
  await install(tapSkills(box.home)[0])
  expect(everything(box)).toContain('Version 2.')
})

describe('what waits claims its names', () => {
  test('against a later import', async ({ box }) => {
    const first = { ...version(1), 'skills/b/SKILL.md': skill('b'), 'skills/b/c.md': 'Loose.' }
    const second = { ...version(2), 'skills/c/SKILL.md': skill('c') }
    for (const [name, files] of Object.entries({ first, second }))
      await box.satchel('add', writeFiles(box.path(name), files))
    const before = waiting(box)
    expect(before.map(({ name }) => name)).toEqual(['a', 'b', 'second-a', 'second-c'])
    await sync(box)
    expect(waiting(box)).toEqual(before)
    expect((await allowAll(box)).missed).toEqual([])
    expect(readState(box.home).items.size).toBe(4)
  })

  test('and an approval that installs nothing says so', async ({ box }) => {
    box.entry(version(1), REVIEWED)
    await sync(box)
    box.edit({ 'a/SKILL.md': skill('a') })
    const { code, stdout, stderr } = await box.satchel(
      'approve',
      'a',
      '--digest',
      waiting(box)[0].digest,
    )
    expect([code, stdout]).toEqual([1, 'Not done: Allow a\n'])
    expect(stderr).toContain('has taken the name of a')
    expect([readFiles(path.join(box.home.skills, 'kit')), waiting(box).length]).toEqual([{}, 1])
  })
})
