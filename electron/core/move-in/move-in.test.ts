import { readFileSync } from 'node:fs'
import path from 'node:path'
import { describe, expect } from 'vitest'
import { parse } from 'yaml'
import { serveSite, within, zipOf } from '../../../testing/archives.ts'
import { claudeCode } from '../../../testing/claude-code.ts'
import { agent, marketplace, readFiles, skill, writeFiles } from '../../../testing/files.ts'
import { test } from '../../../testing/in-process.ts'
import { LaterHermes } from '../../../testing/later-hermes.ts'
import type { Sandbox } from '../../../testing/sandbox.ts'
import type { Survey } from '../../../shared/move-in.ts'

const KEY = 'ghp_Zx81kQp0aLm3Vb7Nc2Rt5Yw9Hd4Fg6Js1Ue0'
const json = (value: object): string => JSON.stringify(value)
const look = async (box: Sandbox): Promise<Survey> =>
  (await box.satchel('move-in', '--list', '--json')).json
const states = async (box: Sandbox) =>
  Object.fromEntries((await look(box)).belongings.map(({ id, state }) => [id, state]))
const servers = (box: Sandbox) => parse(box.homeFile('config.yaml')).mcp_servers

test('plugins, own skills and a server come in one operation, once, and go with one undo', async ({
  box,
}) => {
  const { url } = claudeCode(box, ['tea', 'jam'])
  writeFiles(box.user, {
    '.claude/skills/notes/SKILL.md': skill('notes'),
    '.claude.json': json({ mcpServers: { hub: { command: 'hub', args: ['--token', KEY] } } }),
  })
  const before = readFiles(path.join(box.user, '.claude'))

  expect((await box.satchel('move-in')).code).toBe(1)
  const dry = await box.satchel('move-in', '--dry-run')
  expect(box.skills()).toEqual({})
  const done = await box.satchel('move-in', '--yes', '--json')
  expect(dry.stdout + dry.stderr + done.stdout + done.stderr).not.toContain(KEY)
  expect(Object.keys(box.skills())).toEqual(['personal/notes/SKILL.md'])
  expect((await box.satchel('review', '--json')).json).toHaveLength(2)
  expect(parse(box.homeFile('plugin-sync.yaml'))).toEqual([
    { name: 'jam', git: url, plugin: 'jam', trust: 'review' },
    { name: 'tea', git: url, plugin: 'tea', trust: 'review' },
    { name: 'personal', path: path.join('~', '.claude'), only: 'personal' },
  ])
  const holders = Object.entries(readFiles(box.home.root)).filter(([, text]) => text.includes(KEY))
  expect(holders.map(([file]) => file)).toEqual(['.env'])

  expect(new Set(Object.values(await states(box)))).toEqual(new Set(['here']))
  expect((await box.satchel('move-in', '--yes', '--json')).json.outcome).toBeNull()
  await box.satchel('undo')
  expect(box.skills()).toEqual({})
  expect(new Set(Object.values(await states(box)))).toEqual(new Set(['suggested']))
  expect(readFiles(path.join(box.user, '.claude'))).toEqual(before)
})

describe('plugins', () => {
  test('an entry for the cache folder is tied to the marketplace, with its edits', async ({
    box,
  }) => {
    const { url, folderOf } = claudeCode(box, ['tea'])
    box.configure({ name: 'drinks', path: folderOf('tea') })
    await box.satchel('sync')
    box.edit({ 'drinks/tea/notes.txt': 'Mine.' })
    const before = box.skills()

    expect((await box.satchel('move-in', '--yes')).code).toBe(0)
    expect(parse(box.homeFile('plugin-sync.yaml'))).toEqual([
      { name: 'drinks', git: url, plugin: 'tea', trust: 'review' },
    ])
    expect(box.skills()).toEqual(before)
  })

  test('what is off or for one project is not ticked, and a lost source stops nothing', async ({
    box,
  }) => {
    const { url } = claudeCode(box, ['tea', 'jam', 'oat'])
    const plugins = {
      'tea@pantry': { installPath: 'x' },
      'jam@pantry': [{ scope: 'user' }],
      'oat@pantry': [{ scope: 'project', projectPath: box.path('shop') }],
      'old@gone': [{}],
      'far@broken': [{}],
    }
    writeFiles(box.user, {
      '.claude/settings.json': `\uFEFF{ // mine\r\n"enabledPlugins": {"jam@pantry": false,}, "hooks": {"Stop": []} }`,
      '.claude/CLAUDE.md': 'Be brief.',
      '.claude/plugins/installed_plugins.json': json({ plugins }),
      '.claude/plugins/known_marketplaces.json': json({
        pantry: { source: { source: 'git', url } },
        broken: { source: { source: 'git', url: `${url}-none` } },
      }),
      '.codex/config.toml': '[mcp_servers.docs]\ncommand = "x"\n[mcp_servers.docs.env]\n',
    })
    expect(await states(box)).toEqual({
      'plugin:far@broken': 'suggested',
      'plugin:jam@pantry': 'optional',
      'plugin:oat@pantry': 'optional',
      'plugin:tea@pantry': 'suggested',
    })
    expect((await look(box)).staying.map(({ what }) => what)).toEqual([
      'The plugin old',
      expect.stringContaining('CLAUDE.md'),
      expect.stringContaining('Hooks in'),
      "Codex's MCP servers docs",
    ])
    expect((await box.satchel('move-in', '--yes', '--allow-community')).code).toBe(1)
    expect(Object.keys(box.skills())).toEqual(['tea/tea/SKILL.md'])
  })

  test('those of a bare list and of a subfolder come from their sources, also when pasted', async ({
    box,
  }) => {
    await using site = await serveSite({
      '/tea.zip': zipOf({ 'skills/tea/SKILL.md': skill('tea') }),
    })
    const archive = `${site.url}/tea.zip`
    const { url } = box.upstream({
      ...within('deep', marketplace([{ name: 'jam', source: './jam' }])),
      'deep/jam/skills/jam/SKILL.md': skill('jam'),
    })
    writeFiles(path.join(box.user, '.claude/plugins'), {
      'list.json': json({
        plugins: [{ name: 'tea', source: { source: 'archive', url: archive } }],
      }),
      'installed_plugins.json': json({ plugins: { 'tea@bare': [{}], 'jam@nested': [{}] } }),
      'known_marketplaces.json': json({
        bare: {
          source: { source: 'url', url: `${site.url}/marketplace.json` },
          installLocation: path.join(box.user, '.claude/plugins/list.json'),
        },
        nested: { source: { source: 'git', url, path: 'deep/.claude-plugin/marketplace.json' } },
      }),
    })
    const sourceOf = async (id: string) =>
      (await box.satchel('discover', `/plugin install ${id}`, '--json')).json.source
    expect(await sourceOf('tea@bare')).toEqual({ archive })
    expect(await sourceOf('jam@nested')).toEqual({ git: url, subdir: 'deep' })

    await box.satchel('move-in', '--yes', '--allow-community')
    expect(Object.keys(box.skills()).toSorted()).toEqual(['jam/jam/SKILL.md', 'tea/tea/SKILL.md'])
    expect(Object.values(await states(box))).toEqual(['here', 'here'])
  })

  test('options come along', async ({ box }) => {
    const userConfig = { pot: { type: 'number', title: 'Pot' } }
    claudeCode(box, ['tea'], { userConfig })
    const pluginConfigs = { 'tea@pantry': { options: { old: 'x', pot: 2 } } }
    writeFiles(box.user, { '.claude/settings.json': json({ pluginConfigs }) })
    const { stderr } = await box.satchel('move-in', 'tea')
    expect(parse(box.homeFile('plugin-sync.yaml'))[0].options).toEqual({ pot: '2' })
    expect(stderr).toContain('does not take the value that Claude Code has for "old"')
  })
})

test("own items follow their links and edits, and no stranger's content comes with them", async ({
  box,
}) => {
  const { folderOf } = claudeCode(box, ['tea'])
  const upstream = box.upstream({ 'skills/far/SKILL.md': skill('far') }, 'far-kit')
  const at = (file: string) => ({ link: path.join(box.user, file) })
  const lock = { source: upstream.url, sourceType: 'git', skillPath: 'skills/far/SKILL.md' }
  writeFiles(box.user, {
    'dotfiles/notes/SKILL.md': skill('notes'),
    'dotfiles/notes/key': at('.claude/.credentials.json'),
    'dotfiles/notes/loop': at('dotfiles'),
    'dotfiles/agents/team/critic.md': agent('critic'),
    '.claude/.credentials.json': KEY,
    '.claude/projects/p/skills/log/SKILL.md': skill('log'),
    '.claude/agents': at('dotfiles/agents'),
    '.claude/commands/test/unit.md': 'Run the unit tests.\n',
    '.claude/skills/notes': at('dotfiles/notes'),
    '.claude/skills/work/deep/SKILL.md': skill('deep'),
    '.claude/skills/tea': { link: path.join(folderOf('tea'), 'skills/tea') },
    '.claude/skills/cloned/SKILL.md': skill('cloned'),
    '.claude/skills/cloned/.git/config': '[remote "origin"]\n',
    'dotfiles/notes/.git/config': '[core]\n',
    '.claude/skills/far': at('.agents/skills/far'),
    '.agents/skills/far/SKILL.md': skill('far'),
    '.agents/.skill-lock.json': json({ version: 3, skills: { far: lock } }),
    '.codex/skills/dex/SKILL.md': skill('dex'),
    '.codex/skills/notes/SKILL.md': skill('notes'),
  })
  await box.satchel('move-in', '--yes', '--skip', 'plugins')
  const own = [
    'personal/agents/critic/SKILL.md',
    'personal/commands/unit/SKILL.md',
    'personal/deep/SKILL.md',
    'personal/notes/SKILL.md',
  ]
  expect(Object.keys(box.skills()).toSorted()).toEqual(own)
  const waiting: { name: string }[] = (await box.satchel('review', '--json')).json
  expect(waiting.map(({ name }) => name).toSorted()).toEqual(['cloned', 'dex', 'far'])
  expect((await look(box)).belongings.filter(({ state }) => state !== 'here')).toMatchObject([
    { id: 'plugin:tea@pantry' },
  ])

  const other = box.upstream({ 'skills/guest/SKILL.md': skill('guest') }, 'guests')
  await box.satchel('install', other.url, '--target', 'claude', '--allow-community')
  writeFiles(box.user, { 'dotfiles/notes/SKILL.md': skill('notes', 'Edited.\n') })
  await box.satchel('sync')
  expect(readFileSync(path.join(box.user, '.claude/skills/guest/SKILL.md'), 'utf8')).toBeTruthy()
  expect(Object.keys(box.skills()).toSorted()).toEqual(own)
  expect(box.read('personal/notes/SKILL.md')).toContain('Edited.')
})

test('an entry says itself whether it takes only what is personal', async ({ box }) => {
  const files = { 'skills/notes/SKILL.md': skill('notes'), 'kept/far/SKILL.md': skill('far') }
  const whole = writeFiles(path.join(box.user, '.claude'), files)
  const own = writeFiles(box.path('work-claude'), {
    'skills/work/SKILL.md': skill('work'),
    'plugins/cache/m/p/1/skills/guest/SKILL.md': skill('guest'),
  })
  box.configure({ name: 'whole', path: whole }, { name: 'own', path: own, only: 'personal' })
  await box.satchel('sync')
  expect(Object.keys(box.skills()).toSorted()).toEqual([
    'own/work/SKILL.md',
    'whole/far/SKILL.md',
    'whole/notes/SKILL.md',
  ])
  expect((await look(box)).belongings).toEqual([])
})

test('an own skill that Hermes reads already, or a broken link, is named and left out', async ({
  box,
}) => {
  writeFiles(box.user, {
    '.claude/skills/notes/SKILL.md': skill('notes'),
    '.claude/skills/fresh/SKILL.md': skill('fresh'),
    '.claude/skills/lost': { link: 'nowhere' },
    '.hermes/skills/notes': { link: path.join(box.user, '.claude/skills/notes') },
  })
  const { entries, staying } = (await box.satchel('move-in', '--yes', '--json')).json
  expect(entries[0].items).toMatchObject([{ name: 'fresh' }])
  expect(staying).toMatchObject([{ what: 'Your skill lost' }, { what: 'Your skill notes' }])
})

test("a skill that is sent to Claude Code stays Hermes' own, and one that is sent back stays too", async ({
  box,
}) => {
  writeFiles(box.user, { '.claude/skills/notes/SKILL.md': skill('notes') })
  box.edit({ 'learned/SKILL.md': skill('learned') })
  await box.satchel('move-in', '--yes')
  expect(
    (await box.satchel('send', 'learned', 'notes', '--target', 'claude', '--replace')).code,
  ).toBe(0)
  const { entries } = (await box.satchel('sync', '--json')).json
  expect(entries[0].items.map(({ name }: { name: string }) => name)).toEqual(['notes'])
  expect(Object.keys(box.skills()).toSorted()).toEqual([
    'learned/SKILL.md',
    'personal/notes/SKILL.md',
  ])
})

test('a skill that npx skills linked into Hermes is adopted', async ({ box }) => {
  const { url } = box.upstream({ 'skills/far/SKILL.md': skill('far') })
  const far = { source: url, sourceType: 'git', skillPath: 'skills/far/SKILL.md' }
  writeFiles(box.user, {
    '.agents/skills/far/SKILL.md': skill('far'),
    '.agents/.skill-lock.json': json({ version: 3, skills: { far } }),
    '.hermes/skills/far': { link: '../../.agents/skills/far' },
  })
  await box.satchel('move-in', '--yes', '--allow-community')
  expect((await box.satchel('status', '--all', '--json')).json).toMatchObject([
    { name: 'far', state: 'clean' },
  ])
  expect(Object.values(await states(box))).toEqual(['here'])
})

test("a skill that npx skills took from a site is tied to the site's index", async ({ box }) => {
  await using site = await serveSite({
    '/.well-known/skills/index.json': json({ skills: [{ name: 'far' }, { name: 'other' }] }),
    '/.well-known/skills/far/SKILL.md': skill('far', 'Newer.\n'),
    '/.well-known/skills/other/SKILL.md': skill('other'),
  })
  const sourceUrl = `${site.url}/.well-known/skills/far/SKILL.md`
  const far = { source: 'site', sourceType: 'well-known', sourceUrl }
  writeFiles(box.user, {
    '.agents/skills/far/SKILL.md': skill('far'),
    '.agents/.skill-lock.json': json({ version: 3, skills: { far } }),
  })
  await box.satchel('move-in', '--yes', '--allow-community')
  expect(Object.values(box.skills())).toEqual([skill('far', 'Newer.\n')])
  expect(Object.values(await states(box))).toEqual(['here'])
})

test("servers come once each, and a project's only when named", async ({ box }) => {
  const docs = { type: 'http', url: 'https://docs.example/mcp' }
  writeFiles(box.folder, {
    'shop/.mcp.json': json({ mcpServers: { db: { command: './db.sh' } } }),
    'shop/db.sh': '',
  })
  writeFiles(box.home.root, { 'config.yaml': 'mcp_servers:\n  mine: { command: other }\n' })
  writeFiles(box.user, {
    '.claude/settings.json': json({ mcpServers: { astray: { command: 'astray' } } }),
    '.claude.json': json({
      mcpServers: {
        'My Docs': docs,
        db: { command: 'db' },
        mine: { command: 'mine' },
        socket: { type: 'ws', url: 'wss://a.example' },
      },
      projects: { [box.path('shop')]: { mcpServers: { docs } }, [box.path('gone')]: {} },
    }),
  })
  expect((await look(box)).staying.map(({ why }) => why)).toEqual([
    expect.stringContaining('other settings'),
    expect.stringContaining('"ws"'),
  ])
  await box.satchel('move-in', '--yes')
  expect(Object.keys(servers(box))).toEqual(['mine', 'My-Docs', 'db'])
  expect(await states(box)).toMatchObject({ 'server:astray': 'optional' })
  await box.satchel('move-in', 'db-shop')
  expect(servers(box)['db-shop']).toEqual({ command: box.path('shop/db.sh') })
  expect((await box.satchel('move-in', 'nothing')).code).toBe(2)
})

test('skills that come in off and a server share the one write of the config', async ({ box }) => {
  box.edit({ 'old/SKILL.md': skill('old') })
  await box.satchel('sets', 'create', 'quiet', '--rest', 'off')
  await box.satchel('sets', 'use', 'quiet')
  writeFiles(box.user, {
    '.claude/skills/notes/SKILL.md': skill('notes'),
    '.claude.json': json({ mcpServers: { db: { command: 'db' } } }),
  })
  await box.satchel('move-in', '--yes')
  expect(parse(box.homeFile('config.yaml'))).toEqual({
    skills: { disabled: expect.arrayContaining(['notes']) },
    mcp_servers: { db: { command: 'db' } },
  })
})

test("a project's skills stay with it, or are named", async ({ box, needs }) => {
  needs('hermes')
  writeFiles(box.folder, { 'shop/.claude/skills/till/SKILL.md': skill('till') })
  writeFiles(box.user, { '.claude.json': json({ projects: { [box.path('shop')]: {} } }) })
  expect(await look(box)).toMatchObject({
    belongings: [],
    staying: [{ what: `1 skill of ${box.path('shop')}` }],
  })

  const hermes = new LaterHermes(box)
  expect(Object.values(await states(box))).toEqual(['optional'])
  expect(hermes.starts).toBe(1)
  await box.satchel('move-in', 'shop', '--allow-community')
  expect(readFiles(box.path('shop/.hermes'))).toEqual({ 'skills/till/SKILL.md': skill('till') })
  expect(parse(box.homeFile('config.yaml')).skills.trusted_project_dirs).toEqual([box.path('shop')])
  expect(box.skills()).toEqual({})
  expect(Object.values(await states(box))).toEqual(['here'])
})
