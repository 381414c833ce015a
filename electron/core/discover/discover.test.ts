import { cpSync, existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { assert, describe, expect } from 'vitest'
import type { TapEntry } from '../../../shared/taps.ts'
import { commitArchive } from '../../../testing/corpus.ts'
import { skill, writeFiles, type Files } from '../../../testing/files.ts'
import { test } from '../../../testing/in-process.ts'
import { Repository } from '../../../testing/repository.ts'
import type { Sandbox } from '../../../testing/sandbox.ts'
import { serve } from '../../../testing/server.ts'
import { listingFile } from '../taps/listing.ts'
import { readTapSkill } from '../taps/reading.ts'
import { lookInside } from './complete.ts'
import { EntrySearch } from './search.ts'

const SHOP: Files = {
  LICENSE: 'MIT License',
  '.claude-plugin/marketplace.json': JSON.stringify({
    name: 'shop',
    plugins: [
      { name: 'tea-room', description: 'Hot drinks', source: './tea' },
      {
        name: 'db-doctor',
        description: 'Tunes a slow query',
        category: 'database',
        tags: ['postgres'],
        source: { source: 'github', repo: 'far/doctor' },
      },
      { name: 'gone', source: './nowhere' },
    ],
  }),
  'tea/skills/brew/SKILL.md': skill('brew'),
  'tea/commands/pour.md': '---\ndescription: Fills a samovar\n---\nPour.\n',
}

async function search(box: Sandbox, ...words: string[]): Promise<TapEntry[]> {
  return (await box.satchel('search', ...words, '--json')).json
}

const namesOf = (rows: readonly { name: string }[]): string[] => rows.map(({ name }) => name)

describe('a marketplace', () => {
  test('is searched offline, by what it says of remote plugins too', async ({ box }) => {
    box.serveAsGitHub()
    box.upstream(SHOP, 'Aitherium/shop.git')
    const added = await box.satchel('tap', 'add', '/plugin marketplace add Aitherium/shop')
    expect(added.stderr).toContain('The plugin gone: Its source ./nowhere does not exist.')
    renameSync(box.path('upstream'), box.path('offline'))

    expect(await search(box, 'samovar')).toMatchObject([
      {
        kind: 'plugin',
        name: 'tea-room',
        license: 'MIT',
        trust: 'trusted',
        contents: [{ name: 'brew' }, { name: 'pour' }],
        tokens: expect.any(Number),
        compatibility: { state: 'works' },
        installed: false,
      },
    ])
    for (const words of ['my postgres queries are slow', 'databases', 'db-doc'])
      expect(await search(box, words)).toMatchObject([
        { name: 'db-doctor', trust: 'community', contents: null, tokens: null },
      ])

    box.upstream({ 'skills/explain/SKILL.md': skill('explain') }, 'far/doctor.git')
    await lookInside(box.home, { source: 'Aitherium/shop', name: 'db-doctor' }, {})
    expect(await search(box, 'explain')).toMatchObject([
      { name: 'db-doctor', contents: [{ name: 'explain' }], compatibility: { state: 'works' } },
    ])
  })

  const places: Record<string, (box: Sandbox) => string> = {
    GitHub: (box) => box.upstream(SHOP, 'o/shop.git') && 'o/shop',
    'another git host': (box) => box.upstream(SHOP, 'shop').url,
    'a folder': (box) => {
      writeFiles(box.path("Ann's shop"), SHOP)
      return "Ann's shop"
    },
  }
  for (const [place, make] of Object.entries(places))
    test(`in ${place} gives references that install takes`, async ({ box }) => {
      box.serveAsGitHub()
      box.upstream({ 'skills/explain/SKILL.md': skill('explain') }, 'far/doctor.git')
      const address = make(box)
      expect((await box.satchel('tap', 'add', address)).code).toBe(0)
      expect(existsSync(path.join(box.home.skills, '.hub/taps.json'))).toBe(place === 'GitHub')
      const [brew, doctor] = await search(box)

      await box.satchel('install', brew?.reference ?? '', '--allow-community')
      await box.satchel('install', doctor?.reference ?? '')
      expect(await search(box)).toMatchObject([
        { name: 'brew', installed: true },
        { name: 'db-doctor', installed: false, held: true },
        { name: 'tea-room', installed: false, held: false },
      ])
      await box.satchel('sync', '--allow-community')
      expect(await search(box, 'db-doctor')).toMatchObject([{ installed: true, held: false }])

      expect((await box.satchel('tap', 'remove', address)).code).toBe(0)
      expect((await box.satchel('tap', 'list', '--json')).json).toEqual([])
      expect((await box.satchel('tap', 'list', '--all', '--json')).json).toMatchObject([
        { origin: 'imported' },
      ])
    })

  test('that is imported from is searched as last synced, with no fetch', async ({ box }) => {
    const shop = box.upstream(SHOP, 'shop')
    box.configure({ name: 'tea', git: shop.url, plugin: 'tea-room' })
    await box.satchel('sync')
    shop.commit({ 'tea/skills/steep/SKILL.md': skill('steep') })
    expect(namesOf(await search(box))).toEqual(['brew', 'db-doctor', 'tea-room'])
    await box.satchel('sync')
    expect(await search(box, 'steep')).toMatchObject([
      { name: 'steep', installed: true },
      { name: 'tea-room', installed: true, entry: 'tea' },
    ])
    expect((await box.satchel('tap', 'remove', shop.url)).stderr).toContain('you import from it')
  })

  test('that is imported from, and cached in part, is searched without its server', async ({
    box,
  }) => {
    const heavy = {
      'other/skills/film/SKILL.md': skill('film'),
      'other/skills/film/reel.txt': 'x'.repeat(1_100_000),
    }
    const plugins = ['tea', 'other'].map((name) => ({ name, source: `./${name}` }))
    const shop = box.upstream(
      { ...SHOP, ...heavy, '.claude-plugin/marketplace.json': JSON.stringify({ plugins }) },
      'shop',
    )
    writeFiles(box.user, {
      '.gitconfig': '[uploadpack]\nallowFilter = true\nallowAnySHA1InWant = true\n',
    })
    box.configure({ name: 'tea', git: shop.url, plugin: 'tea' })
    await box.satchel('sync')
    const { json } = await box.satchel('search', 'film', '--kind', 'skill', '--json')
    expect(json).toMatchObject([{ name: 'film', compatibility: null }])
    await box.satchel('tap', 'update')
    expect((await search(box, 'film'))[0]?.compatibility).toMatchObject({ state: 'works' })
  })

  test('gives a plugin by its name, at the cost that it has shown', async ({ box }) => {
    writeFiles(box.path('shop'), { ...SHOP, 'tea/agents/taster.md': skill('taster') })
    await box.satchel('tap', 'add', 'shop')
    const [shown] = await search(box, 'tea-room@shop')
    for (const name of ['tea-room', 'tea-room@shop'])
      expect((await box.satchel('install', name, '--dry-run')).stdout).toContain(
        `Adds about ${shown?.tokens} tokens`,
      )
    cpSync(box.path('shop'), box.path('mall'), { recursive: true })
    await box.satchel('tap', 'add', 'mall')
    expect((await box.satchel('install', 'tea-room')).stderr).toContain('more than one place')
  })

  test("gets its plugins into an earlier release's listing", async ({ box }) => {
    box.serveAsGitHub()
    box.upstream(SHOP, 'o/shop.git')
    await box.satchel('tap', 'add', 'o/shop')
    const file = listingFile(box.home, { repo: 'o/shop', path: '' })
    const { commit, fetchedAt, skills } = JSON.parse(readFileSync(file, 'utf8'))
    writeFileSync(file, JSON.stringify({ commit, fetchedAt, skills }))
    expect(namesOf(await search(box))).toEqual(['brew', 'db-doctor', 'tea-room'])
  })

  test('that is broken still gives its skills, and says so', async ({ box }) => {
    writeFiles(box.path('shop'), { ...SHOP, '.claude-plugin/marketplace.json': '{' })
    expect((await box.satchel('tap', 'add', 'shop')).stderr).toContain('cannot be read')
    expect(namesOf(await search(box))).toEqual(['brew'])
  })

  test('the official one answers a name and a need', async ({ box, needs }) => {
    needs('corpus')
    box.serveAsGitHub()
    const repo = 'anthropics/claude-plugins-official'
    commitArchive('claude-plugins-official', new Repository(box.path('upstream', `${repo}.git`)))
    await box.satchel('tap', 'add', repo)
    expect((await search(box, 'commit-commands'))[0]?.name).toBe('commit-commands')
    expect(namesOf(await search(box, 'my postgres queries are slow')).slice(0, 5)).toEqual(
      expect.arrayContaining(['planetscale', 'cloud-sql-postgresql']),
    )
  })
})

test('a site is a tap, whose skills are read offline and installed one by one', async ({ box }) => {
  const index = '/.well-known/skills/index.json'
  const skills = ['tea', 'toast'].map((name) => ({ name, files: ['SKILL.md'] }))
  const asked: string[] = []
  await using site = await serve(({ url = '' }, response) => {
    asked.push(url)
    response.end(url === index ? JSON.stringify({ skills }) : skill(url.split('/')[3] ?? ''))
  })
  await box.satchel('tap', 'add', site.url)
  asked.length = 0
  const [tea] = await search(box, 'tea')
  assert(tea)
  expect(tea).toMatchObject({ source: site.url + index, compatibility: { state: 'works' } })
  expect((await readTapSkill(box.home, tea, {})).files).toMatchObject([{ path: 'SKILL.md' }])
  expect(asked).toEqual([])

  await box.satchel('install', tea.reference, '--allow-community')
  expect(await search(box)).toMatchObject([{ installed: true }, { installed: false }])
  await box.satchel('tap', 'remove', site.url)
  expect(await search(box)).toEqual([])
})

test('packages and archives are remote plugins, and none is fetched', async ({ box }) => {
  const asked: unknown[] = []
  await using server = await serve(({ url }, response) => response.end(String(asked.push(url))))
  const plugins = [
    { name: 'packed', source: { source: 'archive', url: `${server.url}/packed.zip` } },
    { name: 'published', source: { source: 'npm', package: 'published', registry: server.url } },
  ]
  writeFiles(box.path('shop'), { '.claude-plugin/marketplace.json': JSON.stringify({ plugins }) })
  await box.satchel('tap', 'add', 'shop')
  expect(await search(box)).toMatchObject([
    { remote: `${server.url}/packed.zip`, contents: null },
    { remote: expect.stringContaining('npm:published'), contents: null },
  ])
  expect(asked).toEqual([])
})

test('the very name leads, then begun names, the ranking, and parts of words', () => {
  const entries = Object.entries({
    'a-preview': 'Shows a page',
    critic: 'Reviews a review of reviews',
    'review-kit': 'A kit',
    review: 'Looks',
    tea: 'Brews for CI/CD',
    'ci-cd': 'Ships',
  }).map(([name, description]) => ({
    kind: 'skill' as const,
    name,
    description,
    reference: `o/r/${name}`,
  }))
  const index = new EntrySearch(entries)
  expect(namesOf(index.find('Review'))).toEqual(['review', 'review-kit', 'critic', 'a-preview'])
  expect(namesOf(index.find('rev ki'))).toEqual(['review-kit'])
  expect(namesOf(index.find('o/r/tea'))).toEqual(['tea'])
  expect(namesOf(index.find('ci/cd'))).toEqual(['tea', 'ci-cd'])
  expect(index.find('https://example.com/review.git')).toEqual([])
})

test('a skill leads the plugin of its name, unless a marketplace is named', () => {
  const index = new EntrySearch(
    (['plugin', 'skill'] as const).map((kind) => ({
      kind,
      name: 'tea',
      description: '',
      reference: kind,
    })),
  )
  expect(index.find('tea')[0]?.kind).toBe('skill')
  expect(index.find('tea@shop')[0]?.kind).toBe('plugin')
})
