import { renameSync, utimesSync } from 'node:fs'
import path from 'node:path'
import { describe, expect, onTestFinished, vi } from 'vitest'
import type { Budget } from '../../../shared/budget.ts'
import type { ModeChoice } from '../../../shared/modes.ts'
import { skill, writeFiles, type Files } from '../../../testing/files.ts'
import { SATCHEL, type Sandbox } from '../../../testing/sandbox.ts'
import { test } from '../../../testing/in-process.ts'
import { forceReversal, sync } from '../../../testing/test.ts'
import { applyChange } from '../actions/run.ts'
import { compose } from '../compose/composer.ts'
import { logUse } from '../compose/log.ts'
import { keepLesson } from '../hermes/facts.ts'
import { planInstall } from '../hooks/installer.ts'
import { refreshLauncher } from '../hooks/launcher.ts'
import { Library } from '../library/library.ts'
import { planModes } from '../library/modes.ts'
import { observe } from '../store/observe.ts'
import { readBudget } from './budget.ts'
import { reachOf } from './reach.ts'

const DAY_MS = 86_400_000
const USED = { use_count: 1, last_used_at: new Date().toISOString() }
const LONG_AGO = '2020-01-01T00:00:00+00:00'

const read = (box: Sandbox): Promise<Budget> => readBudget(box.home, new Library(box.home).list())

const idle = async (box: Sandbox): Promise<string[]> =>
  (await read(box)).skills.flatMap(({ name, isIdle }) => (isIdle ? name : [])).toSorted()

const setModes = (box: Sandbox, choices: readonly ModeChoice[]) =>
  applyChange(box.home, () => planModes(box.home, new Library(box.home), choices))

const skills = (names: readonly string[], folder = ''): Files =>
  Object.fromEntries(names.map((name) => [`${folder}${name}/SKILL.md`, skill(name)]))

const withField = (name: string, field: string): Files => ({
  [`${name}/SKILL.md`]: `---\nname: ${name}\n${field}\n---\n`,
})
const USERS_ONLY = 'disable-model-invocation: true'

const numbered = (stem: string, length: number): string[] =>
  Array.from({ length }, (_, n) => `${stem}-${n}`)

async function installComposer(box: Sandbox): Promise<void> {
  await applyChange(box.home, () => planInstall(box.home, 'composer'))
  refreshLauncher(box.home, SATCHEL)
}

async function atDay<T>(offset: number, work: () => Promise<T>): Promise<T> {
  onTestFinished(() => void vi.useRealTimers())
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + offset * DAY_MS })
  const result = await work()
  vi.useRealTimers()
  return result
}

describe('idle skills', () => {
  test('are those without a recent use, once Hermes has used any', async ({ box }) => {
    box.edit(skills(['logged', 'old', 'pinned', 'unused', 'used']))
    expect(await atDay(15, () => idle(box))).toEqual([])
    logUse(box.home, 'logged', {})
    const old = { use_count: 9, last_used_at: LONG_AGO }
    box.edit({ '.usage.json': JSON.stringify({ old, pinned: { pinned: true }, used: USED }) })
    // Hermes' record shows that `old` was here long before its folder last changed.
    expect(await idle(box)).toEqual(['old'])
    expect(await atDay(15, () => idle(box))).toEqual(['old', 'unused'])
    expect((await read(box)).sources).toMatchObject([{ uses: 11, idleSkills: 1 }])
  })

  test('include none that has just arrived, and an update or a rename is no arrival', async ({
    box,
  }) => {
    const upstream = box.entry(skills(['updated'], 'skills/'))
    const usage = { used: USED, back: { use_count: 1, last_used_at: LONG_AGO } }
    box.edit({
      ...skills(['back', 'edited', 'plain', 'used']),
      '.usage.json': JSON.stringify(usage),
    })
    await atDay(-30, async () => {
      await sync(box)
      box.edit({ back: null })
      await observe(box.home)
    })
    await box.satchel('rename', 'plain', 'renamed')
    upstream.commit({
      ...skills(['imported'], 'skills/'),
      'skills/updated/SKILL.md': skill('updated', 'New.'),
    })
    await sync(box)
    box.edit({ ...skills(['back', 'written']), 'edited/SKILL.md': skill('edited', 'New.') })
    const copy = writeFiles(box.path('copy'), { 'SKILL.md': skill('copied') })
    for (const file of [path.join(copy, 'SKILL.md'), copy]) utimesSync(file, 0, 0)
    renameSync(copy, path.join(box.home.skills, 'copied'))

    const old = ['edited', 'renamed', 'updated']
    expect(await idle(box)).toEqual(old)
    await observe(box.home)
    expect(await idle(box)).toEqual(old)
    expect(await atDay(15, () => idle(box))).toEqual(
      [...old, 'back', 'copied', 'imported', 'written'].toSorted(),
    )
  })
})

describe('the cost', () => {
  test('falls only where on-demand takes effect, and its parts add up', async ({ box }) => {
    box.edit({ ...skills(['kept', 'off']), ...skills(numbered('tea', 30), 'drinks/') })
    await setModes(box, [{ mode: 'off', skills: ['off'] }])
    const listed = await read(box)
    await setModes(box, [{ mode: 'on-demand', skills: numbered('tea', 30) }])
    expect(await read(box)).toMatchObject({
      tokens: listed.tokens,
      now: listed.full,
      onDemand: { cause: 'not-installed' },
      off: [{ name: 'off' }],
    })

    await installComposer(box)
    const { tokens, overhead, skills: costs, full, now, hintsMeasured } = await read(box)
    expect([full, hintsMeasured]).toEqual([listed.full, 0])
    expect(overhead).toBeLessThan(listed.overhead)
    expect(costs.filter((one) => one.tokens > 0)).toMatchObject([
      { name: 'kept', tokens: tokens - overhead },
    ])
    expect(Math.min(now.tools, now.line, now.hint)).toBeGreaterThan(20)
    expect(now.total).toBe(tokens + now.tools + now.line + now.hint)

    const { hintTokens } = await compose(box.home, 'tea-1', { origin: 'hermes' })
    await compose(box.home, 'thanks', { origin: 'hermes' })
    await compose(box.home, 'tea-2', { origin: 'playground' })
    expect(await read(box)).toMatchObject({
      hintsMeasured: 2,
      now: { hint: Math.round(hintTokens / 2) },
    })

    writeFiles(box.home.root, { '.env': 'SKILL_RETRIEVER_DISABLE=1\n' })
    expect((await read(box)).now).toMatchObject({
      index: full.index,
      tools: now.tools,
      line: 0,
      hint: 0,
    })
  })

  test('accounts for every skill, and for what leads to it on demand', async ({ box }) => {
    box.edit({
      ...skills(['plain']),
      ...withField('manual', USERS_ONLY),
      ...withField('help', USERS_ONLY),
      ...withField('elsewhere', 'platforms: [plan9]'),
    })
    expect(await read(box)).toMatchObject({
      skills: { length: 3 },
      unlisted: [{ name: 'elsewhere', mode: 'always' }],
    })
    const library = new Library(box.home).list()
    expect(
      Object.fromEntries(
        library.map((one) => [one.name, reachOf(box.home, library, one.directory)]),
      ),
    ).toEqual({ plain: 'hint', manual: 'command', help: 'index', elsewhere: 'unlisted' })
  })

  test('follows an edit', async ({ box }) => {
    box.edit(skills(['tea']))
    const before = await read(box)
    box.edit({ 'tea/SKILL.md': skill('tea').replace('About tea', 'About green and black tea') })
    expect((await read(box)).tokens).toBe(before.tokens + 3)
  })

  test('of the tools follows tool_search, which an MCP server brings anyway', async ({ box }) => {
    await installComposer(box)
    const plain = (await read(box)).now.tools
    const toolSearch = { isDefault: true, tools: 'word '.repeat(400), hasList: true }
    keepLesson(box.home, { stamp: '', answer: { toolSearch, gaps: {}, files: [] } })
    const config = box.homeFile('config.yaml')
    const toolsWith = async (setting: string): Promise<number> => {
      writeFiles(box.home.root, { 'config.yaml': `${config}\n${setting}\n` })
      return (await read(box)).now.tools
    }
    const list = await toolsWith('mcp_servers: {a: {command: a}}')
    expect(list).toBeGreaterThan(40)
    expect((await toolsWith('')) - list).toBeCloseTo(400, -1)
    expect(await toolsWith('tools: {tool_search: {enabled: off}}')).toBe(plain)
  })
})

describe('the split', () => {
  test('keeps what is needed, says why, and costs what it promised', async ({ box }) => {
    box.entry(skills(numbered('tool', 40), 'skills/'))
    box.edit({
      ...skills(['chosen', 'hermes-agent', 'manners', 'pinned', 'unused', 'used']),
      ...withField('manual', USERS_ONLY),
      ...withField('help', USERS_ONLY),
      '.usage.json': JSON.stringify({ pinned: { pinned: true }, used: USED, manual: USED }),
    })
    writeFiles(box.home.root, { 'config.yaml': 'skills: {auto_load: [manners]}\n' })
    await atDay(-30, () => observe(box.home))
    await sync(box)
    box.edit(skills(['fresh']))
    await installComposer(box)
    writeFiles(box.home.satchel, { 'modes.json': '{"version": 1, "skills": {"chosen": "always"}}' })

    const { split, now } = await read(box)
    expect(
      Object.fromEntries(split?.stays.map(({ name, reason }) => [name, reason]) ?? []),
    ).toEqual({
      chosen: 'chosen',
      fresh: 'new',
      'hermes-agent': 'essential',
      manners: 'auto-loaded',
      help: 'unreachable',
      pinned: 'pinned',
      used: 'used',
    })
    expect(split?.choices).toEqual([
      {
        mode: 'on-demand',
        plugins: ['kit'],
        skills: ['manual', 'unused'].map((name) => path.join(box.home.skills, name)),
      },
    ])
    await setModes(box, split?.choices ?? [])
    expect(await read(box)).toMatchObject({
      now: { ...split?.cost, total: now.total - (split?.saving ?? 0) },
      split: null,
    })
  })

  test('has to pay for the plugin, turns nothing on, and needs no usage', async ({ box }) => {
    box.entry(skills(numbered('tool', 60), 'skills/'))
    await sync(box)
    await setModes(box, [{ mode: 'off', skills: ['tool-0'] }])
    expect((await read(box)).split).toBeNull()
    await installComposer(box)
    await setModes(box, (await read(box)).split?.choices ?? [])
    expect(await read(box)).toMatchObject({
      sources: [{ onDemandSkills: 59 }],
      off: [{ name: 'tool-0' }],
    })
  })

  test('is not offered while the modes cannot be read, and the command says why', async ({
    box,
  }) => {
    box.edit(skills(numbered('tool', 150)))
    writeFiles(box.home.satchel, { 'modes.json': '{oops' })
    const { json, stderr } = await box.satchel('budget', '--json')
    expect(json).toMatchObject({ split: null, onDemand: { cause: 'damaged-modes' } })
    expect(stderr).toContain('modes.json')
  })

  test('is made by the command once the plugin is there, and can be undone', async ({ box }) => {
    box.edit(skills(numbered('tool', 150)))
    const tried = await box.satchel('budget', '--split', '--dry-run')
    expect([tried.code, tried.stdout]).toEqual([
      0,
      expect.stringContaining('Putting 150 skills on demand saves'),
    ])
    expect(await box.satchel('budget', '--split')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('satchel hook install composer'),
    })
    await installComposer(box)
    const { now, split } = await read(box)
    const { changes } = (await box.satchel('budget', '--split', '--json')).json
    expect([changes.length, (await read(box)).now]).toEqual([150, split?.cost])
    await forceReversal(box, { type: 'undo' })
    expect((await read(box)).now).toEqual(now)
  })
})
