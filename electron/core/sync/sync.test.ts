import { chmodSync, existsSync, readdirSync, readFileSync } from 'node:fs'
import path from 'node:path'
import { describe, expect } from 'vitest'
import {
  agent,
  marketplace,
  pluginManifest,
  readFiles,
  skill,
  writeFiles,
} from '../../../testing/files.ts'
import { discover, perform, sync, test } from '../../../testing/test.ts'
import { applyPlan } from '../actions/sync.ts'
import { toProblem } from '../base/errors.ts'
import { LIMITS } from '../base/limits.ts'
import { readConfig } from '../config/file.ts'
import { makePlan } from '../requests/make-plan.ts'
import { readState } from '../store/state.ts'

const ABC = Object.fromEntries(
  ['a', 'b', 'c'].map((name) => [`skills/${name}/SKILL.md`, skill(name)]),
)

describe('a sync', () => {
  test('copies a skill byte for byte', async ({ box }) => {
    const files = {
      'SKILL.md': skill('a').replaceAll('\n', '\r\n'),
      'assets/logo.png': Buffer.from([0x89, 0, 0xff, 13, 10]),
      'références/日本語 notes.txt': 'no final newline',
    }
    const upstream = box.entry({})
    writeFiles(box.user, { '.gitconfig': '[core]\nautocrlf = true\n' })
    writeFiles(path.join(upstream.folder, 'skills/a'), files)
    upstream.commit()
    await sync(box)
    expect(readFiles(path.join(box.home.skills, 'kit/a'))).toEqual(
      readFiles(path.join(upstream.folder, 'skills/a')),
    )
  })

  test('does not touch what has not changed', async ({ box }) => {
    const upstream = box.entry(ABC)
    await sync(box)
    const { mtimeMs, ino } = box.stat('kit/a/SKILL.md')
    upstream.commit({ 'skills/b/SKILL.md': skill('b', 'New.\n'), 'skills/c': null })
    expect((await sync(box)).actions).toEqual({
      'kit/a': 'unchanged',
      'kit/b': 'update',
      'kit/c': 'remove',
    })
    expect(box.stat('kit/a/SKILL.md')).toMatchObject({ mtimeMs, ino })
    expect((await sync(box)).operation).toBeNull()
  })

  test('takes neither line ends nor litter for an edit', async ({ box }) => {
    const upstream = box.entry(ABC)
    await sync(box)
    box.edit({
      'kit/a/SKILL.md': `\uFEFF${skill('a').replaceAll('\n', '\r\n')}`,
      'kit/a/.DS_Store': 'x',
    })
    upstream.commit({ 'skills/a/SKILL.md': skill('a', 'New.\n') })
    expect((await sync(box)).actions['kit/a']).toBe('update')
  })

  test('carries on past an entry that fails', async ({ box }) => {
    box.configure(
      { name: 'gone', git: box.path('nowhere') },
      { name: 'kit', git: box.upstream(ABC).url },
    )
    const { problems, names } = await sync(box)
    expect(problems).toMatchObject([{ code: 'not-found' }])
    expect(names).toEqual(['a', 'b', 'c'])
  })

  test('asks when it finds nothing', async ({ box }) => {
    const upstream = box.entry(ABC)
    await sync(box)
    upstream.commit({ skills: null })
    expect((await sync(box)).held).toMatchObject([{ kind: 'nothing-found' }])
    expect(Object.keys(box.skills())).toHaveLength(3)
  })

  test('removes nothing while a manifest is broken', async ({ box }) => {
    const upstream = box.entry({
      ...marketplace([{ name: 'p', source: './p' }]),
      'p/skills/a/SKILL.md': skill('a'),
    })
    await sync(box)
    upstream.commit({ 'p/.claude-plugin/plugin.json': '{ "name": ' })
    expect((await sync(box, { yes: true })).problems[0].message).toContain(
      'p/.claude-plugin/plugin.json',
    )
    expect(Object.keys(box.skills())).toEqual(['kit/a/SKILL.md'])
  })

  test('keeps one cache for entries that share a URL', async ({ box }) => {
    const { url } = box.upstream({
      'p/skills/a/SKILL.md': skill('a'),
      'q/skills/b/SKILL.md': skill('b'),
    })
    box.configure({ name: 'p', git: url, subdir: 'p' }, { name: 'q', git: `${url}/`, subdir: 'q' })
    await sync(box)
    const caches = readdirSync(path.join(box.home.satchel, 'cache'), { withFileTypes: true })
    expect(caches.filter((entry) => entry.isDirectory())).toHaveLength(1)
  })

  test('follows a plugin that its marketplace renames', async ({ box }) => {
    const upstream = box.entry(
      { ...marketplace([{ name: 'old', source: './old' }]), 'old/skills/a/SKILL.md': skill('a') },
      { plugin: 'old' },
    )
    await sync(box)
    upstream.commit({
      old: null,
      ...marketplace([{ name: 'new', source: './new' }], { renames: { old: 'new' } }),
      'new/skills/a/SKILL.md': skill('a', 'New.\n'),
    })
    expect((await sync(box)).actions).toEqual({ 'kit/a': 'update' })
  })

  test('reads a local folder, relative to the config file', async ({ box }) => {
    writeFiles(box.path('user/work'), ABC)
    box.configure({ name: 'kit', path: '../work', exclude: ['b'] })
    expect((await sync(box)).names).toEqual(['a', 'c'])
  })
})

describe('a plan', () => {
  test('is refused once a skill has changed', async ({ box }) => {
    const upstream = box.entry(ABC)
    await sync(box)
    upstream.commit({ 'skills/a/SKILL.md': skill('a', 'Theirs.\n') })
    const prepared = await makePlan(box.home, { type: 'sync' })
    box.edit({ 'kit/a/SKILL.md': 'Mine.\n' })
    await expect(applyPlan(prepared)).rejects.toMatchObject({ code: 'stale' })
    expect(box.read('kit/a/SKILL.md')).toBe('Mine.\n')
  })

  test('is refused once the config has changed', async ({ box }) => {
    box.entry(ABC)
    const prepared = await makePlan(box.home, { type: 'sync' })
    box.configure()
    await expect(applyPlan(prepared)).rejects.toMatchObject({ code: 'stale' })
    expect(box.skills()).toEqual({})
  })
})

describe('choosing items', () => {
  test('writes one entry for each plugin, and later ticks change it', async ({ box }) => {
    const { url } = box.upstream({
      ...marketplace([
        { name: 'p', source: './p' },
        { name: 'q', source: './q' },
      ]),
      'p/skills/a/SKILL.md': skill('a'),
      'p/skills/b/SKILL.md': skill('b'),
      'p/agents/c.md': agent('c'),
      'q/skills/d/SKILL.md': skill('d'),
    })
    const [p, q] = (await discover(box, { git: url })).plugins
    const choices = [
      { plugin: 'p', source: p.source, paths: ['p/skills/a', 'p/agents/c.md'] },
      { plugin: 'q', source: q.source, paths: ['q/skills/d'] },
    ]
    expect(
      (await perform(box, { type: 'import', choices }, { allowCommunity: true })).names,
    ).toEqual(['a', 'd', 'p/agent/c'])
    expect(readConfig(box.configFile).entries).toMatchObject([
      { name: 'p', exclude: ['b'] },
      { name: 'q' },
    ])

    const select = { type: 'select', name: 'p', paths: ['p/skills/b'] } as const
    expect((await perform(box, select)).held).toMatchObject([{ kind: 'mass-removal' }])
    expect(box.skills()).toHaveProperty(['p/a/SKILL.md'])
    await perform(box, select, { allowCommunity: true, yes: true })
    expect(Object.keys(box.skills())).toEqual(['p/b/SKILL.md', 'q/d/SKILL.md'])
    expect((await sync(box)).operation).toBeNull()
  })

  test("a change of ticks keeps the user's own patterns and comments", async ({ box }) => {
    const { url } = box.upstream({ ...ABC, 'skills/lang-x/SKILL.md': skill('lang-x') })
    const config = `- name: kit\n  git: ${url}\n  exclude:\n    - lang-* # never these\n`
    writeFiles(box.home.root, { 'plugin-sync.yaml': `${config}    - b\n` })
    await box.satchel('add', url)
    expect(Object.keys(box.skills())).toEqual(['kit/a/SKILL.md', 'kit/c/SKILL.md'])
    await perform(box, { type: 'select', name: 'kit', paths: ['skills/a', 'skills/b'] })
    expect(readFileSync(box.configFile, 'utf8')).toBe(`${config}    - c\n`)
  })

  test('a plugin that shares its skills with another can be added alone', async ({ box }) => {
    const { url } = box.upstream({
      ...ABC,
      ...marketplace([
        { name: 'all', source: './' },
        { name: 'one', source: './', skills: ['./skills/a'] },
      ]),
    })
    expect((await discover(box, { git: url })).plugins[1].shared).toEqual(['skills/a'])
    expect(
      (await box.satchel('add', url, '--plugin', 'one', '--dry-run', '--allow-community')).code,
    ).toBe(0)
    await box.satchel('add', url, '--plugin', 'one', '--allow-community')
    expect(Object.keys(box.skills())).toEqual(['one/a/SKILL.md'])
  })

  test('include brings in what no manifest declares', async ({ box }) => {
    box.entry(
      { ...pluginManifest({ name: 'kit' }), ...ABC, 'drafts/d/SKILL.md': skill('d') },
      { include: ['a', 'drafts/*', 'typo'] },
    )
    const { names, notes } = await sync(box)
    expect(names).toEqual(['a', 'd'])
    expect(notes).toContain('Nothing matches "typo"')
  })

  test('a pin holds until it is lifted', async ({ box }) => {
    const upstream = box.entry(ABC)
    const first = upstream.git('rev-parse', 'HEAD')
    upstream.commit({ 'skills/a/SKILL.md': skill('a', 'New.\n') })
    await perform(box, { type: 'pin', name: 'kit', commit: first.slice(0, 8) })
    expect(box.read('kit/a/SKILL.md')).toBe(skill('a'))
    expect(readState(box.home).entries.get('kit')?.commit).toBe(first)
    await perform(box, { type: 'pin', name: 'kit', commit: null })
    expect(box.read('kit/a/SKILL.md')).toBe(skill('a', 'New.\n'))
    expect(readFileSync(box.configFile, 'utf8')).not.toContain('commit')
  })
})

describe('limits', () => {
  const aliases = `a: &a [x, x]\n${Array.from({ length: 30 }, (_, n) => `k${n}: &k${n} [*${n ? `k${n - 1}` : 'a'}, *${n ? `k${n - 1}` : 'a'}]\n`).join('')}`
  const manyFiles = Array.from({ length: LIMITS.itemFiles + 1 }, (_, n) => [
    `skills/big/f/${n}`,
    '',
  ])

  test.for([
    ['a large file', { 'skills/big/data': Buffer.alloc(LIMITS.fileBytes + 1) }, '25 MB'],
    ['a large SKILL.md', { 'skills/big/SKILL.md': 'x'.repeat(LIMITS.documentBytes + 1) }, '4 MB'],
    ['many files', Object.fromEntries(manyFiles), '10000 files'],
    ['deep folders', { [`skills/big/${'d/'.repeat(LIMITS.depth + 2)}f`]: '' }, '32 deep'],
    ['YAML aliases', { 'skills/big/SKILL.md': `---\n${aliases}---\n` }, '100 aliases'],
  ])('%s refuses that item alone', async ([, files, limit], { box }) => {
    writeFiles(box.path('source'), { ...ABC, 'skills/big/SKILL.md': skill('big'), ...files })
    box.configure({ name: 'kit', path: box.path('source') })
    const { problems } = await sync(box)
    expect(problems).toMatchObject([{ code: 'limit', message: expect.stringContaining(limit) }])
    expect(Object.keys(box.skills())).toEqual([
      'kit/a/SKILL.md',
      'kit/b/SKILL.md',
      'kit/c/SKILL.md',
    ])
  })
})

describe('a home that cannot be written', () => {
  test('is reported, and stays as it is', async ({ box }) => {
    writeFiles(box.path('source'), ABC)
    box.configure({ name: 'kit', path: box.path('source') })
    // Root ignores permissions, so a root test run continues as the user "nobody".
    const isRoot = process.geteuid?.() === 0
    chmodSync(box.folder, 0o755)
    chmodSync(box.home.root, 0o555)
    readState(box.home)
    if (isRoot) process.seteuid?.(65_534)
    const failure = await sync(box).catch((error: unknown) => error)
    if (isRoot) process.seteuid?.(0)
    chmodSync(box.home.root, 0o755)

    expect(toProblem(failure)).toMatchObject({
      code: 'disk',
      message: `Cannot use ${box.home.satchel}: permission denied.`,
    })
    expect(existsSync(box.home.skills)).toBe(false)
  })

  test('is not written through a link', async ({ box }) => {
    box.entry(ABC)
    writeFiles(box.folder, { 'elsewhere/keep': 'x' })
    box.edit({ kit: { link: box.path('elsewhere') } })
    expect((await sync(box)).problems).toMatchObject([{ code: 'in-the-way' }])
    expect(readFiles(box.path('elsewhere'))).toEqual({ keep: 'x' })
  })
})
