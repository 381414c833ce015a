import { randomBytes } from 'node:crypto'
import { existsSync, readdirSync, readFileSync } from 'node:fs'
import path from 'node:path'
import { describe, expect } from 'vitest'
import { pluginManifest, readFiles, skill, type Files } from '../../../../testing/files.ts'
import { serveGit } from '../../../../testing/git-server.ts'
import { test } from '../../../../testing/in-process.ts'
import { cacheContents } from '../../../../testing/interruptions.ts'
import type { Sandbox } from '../../../../testing/sandbox.ts'
import { sync } from '../../../../testing/test.ts'
import { cacheBytes } from '../../requests/cache-upkeep.ts'
import { makePlan } from '../../requests/make-plan.ts'
import { forecast } from '../../requests/preview.ts'
import { readState } from '../../store/state.ts'
import { cacheRoot, Fetcher } from '../fetcher.ts'
import { repositoryIn } from './cache-folder.ts'
import { isBlob, listCommit } from './commit-file-system.ts'

const MB = 1024 ** 2
const LONG = 'A line that makes its file too long to pass for a link.\n'.repeat(4)
const FAR = `${'far/'.repeat(45)}notes.md`

const PLUGIN: Files = {
  ...pluginManifest({ name: 'kit', description: LONG }, 'kit'),
  LICENSE: `MIT License\n${LONG}`,
  'kit/skills/a/SKILL.md': skill('a', `Run \${CLAUDE_PLUGIN_ROOT}/scripts/go.sh\n${LONG}`),
  'kit/skills/a/references/linked.md': { link: `../../../../${FAR}` },
  'kit/skills/b/SKILL.md': skill('b', `Go to \${CLAUDE_PLUGIN_ROOT} and look.\n${LONG}`),
  'kit/scripts/go.sh': { executable: `#!/bin/sh\n# ${LONG.replaceAll('\n', ' ')}\n` },
  [FAR]: LONG,
}

function ballast(folder: string, count: number, bytes: number, extension = 'bin'): Files {
  return Object.fromEntries(
    Array.from({ length: count }, (_, index) => [
      `${folder}/${index}.${extension}`,
      randomBytes(bytes),
    ]),
  )
}

async function served(box: Sandbox, files: Files, settings = ['uploadpack.allowFilter=true']) {
  const upstream = box.upstream({})
  for (const setting of ['core.compression=0', 'pack.window=0', ...settings])
    upstream.git('config', ...setting.split('='))
  upstream.commit(files)
  const server = await serveGit(box.path('upstream'))
  const git = `${server.url}/kit`
  box.configure({ name: 'kit', git, subdir: 'kit' })
  return Object.assign(server, { upstream, git })
}

function sourcePath(box: Sandbox, key: string): string {
  return readState(box.home).items.get(key)?.sourcePath ?? ''
}

describe('a large repository', () => {
  test('gives what its folder gives, for little cache, and then needs no network', async ({
    box,
  }) => {
    await using server = await served(box, { ...PLUGIN, ...ballast('data', 24, MB / 2) })
    box.configure({ name: 'kit', path: server.upstream.folder, subdir: 'kit' })
    await sync(box)
    const fromFolder = box.skills()
    box.configure({ name: 'kit', git: server.git, subdir: 'kit' })
    await box.satchel('undo', '--yes')
    expect((await sync(box)).actions).toEqual({ 'kit/a': 'add', 'kit/b': 'add' })
    expect(box.skills()).toEqual(fromFolder)
    expect(cacheBytes(box.home)).toBeLessThan(MB)

    const copy = path.join(sourcePath(box, 'kit/a'), '../../..')
    expect(Object.keys(readFiles(copy))).toEqual(
      expect.arrayContaining(['LICENSE', 'kit/skills/a/SKILL.md', 'kit/scripts/go.sh']),
    )
    expect(existsSync(path.join(copy, 'data'))).toBe(false)

    await box.satchel('prune')
    server.isDown = true
    server.requests = 0
    expect(await box.satchel('rename', 'a', 'renamed')).toMatchObject({ code: 0 })
    expect(server.requests).toBe(0)
  })

  test('is looked at without its heavy items, and a file is fetched once it is read', async ({
    box,
  }) => {
    const heavy = { 'skills/heavy/SKILL.md': skill('heavy'), ...ballast('skills/heavy', 2, 6 * MB) }
    await using server = await served(box, {
      'skills/a/SKILL.md': skill('a'),
      ...ballast('skills/a', 1, 1.1 * MB, 'md'),
      ...heavy,
    })
    await using fetcher = new Fetcher(box.home)
    const { items } = await forecast(box.home, fetcher, { git: server.git })
    expect(Object.keys(items)).toEqual(['skills/a'])
    expect(cacheBytes(box.home)).toBeLessThan(2 * MB)

    const { fileSystem } = await fetcher.open({ git: server.git })
    const file = fileSystem.resolve('skills/heavy/0.bin')
    const content = readFileSync(path.join(server.upstream.folder, 'skills/heavy/0.bin'))
    expect(file.type === 'file' && content.equals(await file.read())).toBe(true)
  })

  test('names the Markdown that it does not search for agents, unless an entry asks for it', async ({
    box,
  }) => {
    const agent = (name: string): string =>
      `---\nname: ${name}\ndescription: Helps.\nmodel: sonnet\n---\n${LONG}`
    await using server = await served(box, {
      'kit/skills/a/SKILL.md': skill('a'),
      'kit/team/near.md': agent('near'),
      'kit/content/staff/far.md': agent('far'),
      ...ballast('kit/content/pages', 24, MB / 2, 'md'),
    })
    const [entry] = (await makePlan(box.home, { type: 'sync' })).plan.entries
    expect(entry?.items.map(({ name }) => name).join()).toBe('a,kit/agent/near')
    expect(entry?.leftOut).toMatchObject([{ what: '25 Markdown files in kit/content' }])

    box.configure({
      name: 'kit',
      git: server.git,
      subdir: 'kit',
      include: ['content/staff/far.md'],
    })
    const [named] = (await makePlan(box.home, { type: 'sync' })).plan.entries
    expect(named?.items.map(({ name }) => name)).toEqual(['kit/agent/far'])
    expect(cacheBytes(box.home)).toBeLessThan(MB)
  })

  test('keeps its items when their files cannot be fetched, or the fetch is cancelled', async ({
    box,
  }) => {
    await using server = await served(box, { ...PLUGIN, ...ballast('kit/skills/a', 1, 2 * MB) })
    await sync(box)
    const installed = box.skills()
    server.upstream.commit(ballast('kit/skills/a', 1, 2 * MB))
    await using fetcher = new Fetcher(box.home)
    const controller = new AbortController()
    const { fileSystem } = await fetcher.open({ git: server.git }, { signal: controller.signal })
    const before = cacheContents(box)
    const file = fileSystem.resolve('kit/skills/a/0.bin')
    const fetching = file.type === 'file' && file.fetch?.()
    setTimeout(() => controller.abort())
    await expect(fetching).rejects.toMatchObject({ name: 'AbortError' })
    expect(cacheContents(box)).toEqual(before)

    server.isDown = true
    const commit = server.upstream.git('rev-parse', 'HEAD')
    box.configure({ name: 'kit', git: server.git, subdir: 'kit', commit })
    expect((await box.satchel('sync')).stderr).toContain('Cannot reach')
    expect(box.skills()).toEqual(installed)
  })
})

test("a plugin's root that is too large to copy is not kept in order to measure it", async ({
  box,
}) => {
  await using _ = await served(box, { ...PLUGIN, ...ballast('kit/data', 1, 32 * MB) })
  const { plan } = await makePlan(box.home, { type: 'sync' })
  expect(plan.entries[0]?.items.map(({ action }) => action)).toEqual(['add', 'add'])
  expect(cacheBytes(box.home)).toBeLessThan(MB)
})

test('earlier versions of a file are fetched together', async ({ box }) => {
  await using server = await served(box, ballast('a', 1, 1.1 * MB))
  for (let round = 0; round < 2; round += 1) server.upstream.commit(ballast('a', 1, 1.1 * MB))
  await using fetcher = new Fetcher(box.home)
  const snapshot = await fetcher.open({ git: server.git })
  const files = (await Array.fromAsync(snapshot.versions(['a'], {}))).map(({ fileSystem }) =>
    fileSystem.resolve('a/0.bin'),
  )
  server.isDown = true
  const contents = await Promise.all(
    files.flatMap((file) => (file.type === 'file' ? file.read() : [])),
  )
  expect(new Set(contents.map((data) => data.toString('hex', 0, 16))).size).toBe(3)
})

test('an ordinary repository takes one download', async ({ box }) => {
  await using server = await served(box, PLUGIN)
  await sync(box)
  // Two to list the branches, and three to fetch.
  expect(server.requests).toBe(5)
})

test.for([
  { server: 'ignores filters', settings: [], protocol: 2 },
  {
    server: 'refuses filters',
    settings: ['uploadpack.allowFilter=true', 'uploadpackfilter.allow=false'],
    protocol: 2,
  },
  { server: 'hands out no single file', settings: ['uploadpack.allowFilter=true'], protocol: 0 },
] as const)(
  'a server that $server serves all, also after a prune',
  async ({ settings, protocol }, { box }) => {
    const files = {
      ...PLUGIN,
      ...ballast('kit/skills/a', 1, 1.1 * MB),
      ...ballast('data', 1, 1.1 * MB),
    }
    await using server = await served(box, files, [...settings])
    server.protocol = protocol
    expect(await sync(box)).toMatchObject({ problems: [], actions: { 'kit/a': 'add' } })
    expect((await box.satchel('prune', '--json')).json.cache.freed).toBeGreaterThan(MB)

    server.upstream.git('mv', 'data/0.bin', 'kit/skills/a/1.bin')
    server.upstream.commit()
    expect(await sync(box)).toMatchObject({ problems: [], actions: { 'kit/a': 'update' } })
    expect(box.stat('kit/a/1.bin').size).toBe(Math.floor(1.1 * MB))
  },
)

describe('prune', () => {
  test('frees old commits, unused copies and unused caches, as its dry run says', async ({
    box,
  }) => {
    const upstream = box.entry({ ...PLUGIN, ...ballast('data', 1, MB) }, { subdir: 'kit' })
    await sync(box)
    upstream.commit(ballast('data', 1, MB))
    box.configure({
      name: 'kit',
      git: upstream.url,
      subdir: 'kit',
      branch: 'main',
      trust: 'review',
    })
    upstream.commit({ 'kit/skills/a/SKILL.md': skill('a', `New.\n${LONG}`) })
    await sync(box)
    {
      await using fetcher = new Fetcher(box.home)
      await fetcher.open({ git: box.upstream(PLUGIN, 'looked-at').url })
    }

    const [before, contents] = [cacheBytes(box.home), cacheContents(box)]
    const planned = (await box.satchel('prune', '--dry-run', '--json')).json.cache
    expect(cacheContents(box)).toEqual(contents)
    const { freed, bytes } = (await box.satchel('prune', '--json')).json.cache
    expect(freed).toBeGreaterThan(2 * MB)
    expect(bytes).toBe(cacheBytes(box.home))
    for (const told of [freed, planned.freed])
      expect(Math.abs(before - bytes - told)).toBeLessThan(2000)
    expect(cacheContents(box).join()).not.toContain('looked-at')
    expect((await box.satchel('prune')).stdout).toContain('nothing to free')
    expect((await sync(box, { allowCommunity: true })).actions['kit/a']).toBe('update')
  })

  test('keeps what hooks run, and not the data beside their plugin', async ({ box }) => {
    const command = 'node ${CLAUDE_PLUGIN_ROOT}/lib/0.js'
    const hooks = { PreToolUse: [{ hooks: [{ type: 'command', command }] }] }
    const upstream = box.entry({
      ...pluginManifest({ name: 'kit', hooks }, 'kit'),
      'kit/skills/a/SKILL.md': skill('a'),
      'kit/lib/0.js': 'run()\n',
      ...ballast('kit/lib', 1, MB / 8),
      ...ballast('data', 1, MB / 8),
    })
    await sync(box)
    const commit = upstream.git('rev-parse', 'HEAD')
    const [folder = ''] = readdirSync(cacheRoot(box.home))
    await box.satchel('prune')
    const cache = repositoryIn(path.join(cacheRoot(box.home), folder))
    const absent = (await listCommit(cache, commit)).filter((one) => isBlob(one) && !one.size)
    expect(absent.map((file) => file.path)).toEqual(['data/0.bin'])
  })

  test('leaves a source that is open able to fetch what it took', async ({ box }) => {
    const upstream = box.entry(
      { ...PLUGIN, 'other.txt': LONG.repeat(2) + randomBytes(4000).toString('hex') },
      { subdir: 'kit' },
    )
    await sync(box)
    await using fetcher = new Fetcher(box.home)
    const file = (await fetcher.open({ git: upstream.url })).fileSystem.resolve('other.txt')
    expect((await box.satchel('prune', '--json')).json.cache.freed).toBeGreaterThan(0)
    expect(file.type === 'file' && String(await file.read())).toContain(LONG)
  })
})

test('a cache that has grown is trimmed by the sync', async ({ box }) => {
  await using server = await served(box, PLUGIN, [])
  for (let round = 0; round < 3; round += 1) {
    server.upstream.commit(ballast('data', 1, 4 * MB))
    await sync(box)
  }
  // The last commit, and its plain copy.
  expect(cacheBytes(box.home)).toBeLessThan(9 * MB)
})
