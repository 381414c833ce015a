import { chmodSync, copyFileSync, existsSync, rmSync } from 'node:fs'
import path from 'node:path'
import { expect } from 'vitest'
import { parse, stringify } from 'yaml'
import { zipOf } from '../../../testing/archives.ts'
import { backUp, elsewhere, handToNobody, openBackup } from '../../../testing/backups.ts'
import { BundlingHermes } from '../../../testing/bundled.ts'
import { longSkill, pluginManifest, skill, writeFiles } from '../../../testing/files.ts'
import { Hermes } from '../../../testing/hermes.ts'
import { hermeticHome } from '../../../testing/hermetic-home.ts'
import { test } from '../../../testing/in-process.ts'
import { states } from '../../../testing/test.ts'

const KEY = 'ghp_Zx81kQp0aLm3Vb7Nc2Rt5Yw9Hd4Fg6Js1Ue0'
const TEA = 'kit/tea/SKILL.md'

test('under another path and user, the real Hermes sees the same skills, and updates merge', async ({
  box,
  needs,
  annotate,
}) => {
  needs('hermes')
  const shipped = box.path('hermes', 'skills')
  const bundling = new BundlingHermes(box, shipped)
  await bundling.upgrade({
    'office/mail/SKILL.md': longSkill('mail'),
    'office/fax/SKILL.md': skill('fax'),
  })
  const upstream = box.entry({
    ...pluginManifest({ name: 'kit' }),
    'skills/tea/SKILL.md': longSkill('tea'),
    'skills/tea/brew.py': 'POT = "${CLAUDE_PLUGIN_ROOT}/skills/tea/pot.txt"\nCUPS = 1\n',
    'skills/tea/pot.txt': 'A pot.\n',
    'skills/jam/SKILL.md': skill('jam'),
    'skills/bun/SKILL.md': skill('bun'),
  })
  await box.satchel('sync')
  await box.satchel('rename', 'jam', 'marmalade')
  box.edit({
    [TEA]: box.read(TEA).replace('Step 1 of tea.', 'Warm the pot.'),
    'kit/tea/brew.py': box.read('kit/tea/brew.py').replace('1\n', '2\n'),
    'office/mail/SKILL.md': longSkill('mail', { 1: 'Be brief.' }),
    'office/fax': null,
    'own/notes/SKILL.md': skill('notes', `Notes lie in ${box.home.root}/notes.\n`),
    'own/notes/run.sh': { executable: 'echo notes\n' },
    'own/notes/.env': `TOKEN=${KEY}\n`,
  })
  await box.satchel('mode', 'on-demand', 'notes')
  await box.satchel('disable', 'bun')
  await box.satchel('mcp', 'add', 'hub', '--', 'hub', '--token', KEY)
  const { file, text } = await backUp(box)
  expect(text).not.toContain(KEY)
  upstream.commit({ 'skills/tea/SKILL.md': longSkill('tea', { 9: 'Serve.' }) })

  using other = elsewhere()
  const there = new BundlingHermes(other, shipped)
  copyFileSync(file, other.path('mailed'))
  // The other user may read the repository and Hermes' installation, and nothing of the old home.
  chmodSync(box.folder, 0o755)
  chmodSync(box.user, 0o700)
  writeFiles(other.user, { '.gitconfig': '[safe]\ndirectory = *\n' })
  if (!handToNobody(other)) await annotate('Under the same Unix user, since no other can be had.')
  const opened = await openBackup(other, other.path('mailed'), '--mine')
  expect(opened.code).toBe(0)
  expect(opened.json.backup.secrets).toEqual([
    { variable: 'MCP_HUB_TOKEN', neededBy: 'the MCP server hub' },
  ])
  expect((await there.start()).copied).toEqual([])
  const seen = await new Hermes(other).list()
  expect(seen.map(({ name }) => name).toSorted()).toEqual(['mail', 'marmalade', 'notes', 'tea'])
  for (const name of [TEA, 'kit/marmalade/SKILL.md', 'office/mail/SKILL.md'])
    expect(other.read(name)).toBe(box.read(name))
  expect(other.read('kit/tea/brew.py')).toBe(
    `POT = "${other.home.skills}/kit/tea/pot.txt"\nCUPS = 2\n`,
  )
  expect(other.read('own/notes/SKILL.md')).toContain(`${other.home.root}/notes.`)
  expect(other.stat('own/notes/run.sh').mode & 0o100).toBe(0o100)
  expect(other.homeFile('satchel/modes.json')).toBe(box.homeFile('satchel/modes.json'))
  expect(parse(other.homeFile('config.yaml'))).toEqual(parse(box.homeFile('config.yaml')))

  there.install({ 'office/mail/SKILL.md': longSkill('mail', { 9: 'Sign it.' }) })
  await other.satchel('sync')
  await other.satchel('sync', '--bundled')
  expect(other.read(TEA)).toBe(longSkill('tea', { 1: 'Warm the pot.', 9: 'Serve.' }))
  expect(other.read('office/mail/SKILL.md')).toBe(
    longSkill('mail', { 1: 'Be brief.', 9: 'Sign it.' }),
  )
})

test('all of it is one operation, which a second opening leaves alone and an undo takes back', async ({
  box,
}) => {
  box.entry({ 'skills/tea/SKILL.md': longSkill('tea') })
  await box.satchel('sync')
  box.edit({ [TEA]: longSkill('tea', { 1: 'Mine.' }), 'notes/SKILL.md': skill('notes') })
  await box.satchel('mode', 'on-demand', '--plugin', 'kit')
  await box.satchel('sets', 'create', 'Quiet', '--plugin', 'kit')
  await box.satchel('checks', 'add', 'make tea', '--expect', 'tea')
  await box.satchel('bundles', 'create', 'break', 'tea', 'notes')
  await box.satchel('mcp', 'add', 'hub', '--', 'hub')
  const { file } = await backUp(box)
  const files = [
    'satchel/modes.json',
    'satchel/sets.json',
    'skill-checks.yaml',
    'skill-bundles/break.yaml',
  ]

  using other = elsewhere()
  const dry = await openBackup(other, file, '--mine', '--dry-run')
  expect(existsSync(other.home.satchel)).toBe(false)
  const { actions } = await openBackup(other, file, '--mine')
  expect(actions).toEqual(dry.actions)
  expect(other.skills()).toEqual(box.skills())
  for (const name of files) expect(other.homeFile(name)).toBe(box.homeFile(name))

  const again = await openBackup(other, file, '--mine')
  expect(new Set(Object.values(again.actions))).toEqual(new Set(['same']))
  expect(again.json.outcome.operation).toBeNull()
  expect((await other.satchel('undo')).code).toBe(0)
  expect(other.skills()).toEqual({})
  const all = [...files, 'config.yaml', 'plugin-sync.yaml']
  expect(all.filter((name) => existsSync(path.join(other.home.root, name)))).toEqual([])
})

test('an import that was deleted, archived or moved by hand is not put back beside its copy', async ({
  box,
}) => {
  const names = ['tea', 'jam', 'bun', 'pie']
  box.entry(Object.fromEntries(names.map((name) => [`skills/${name}/SKILL.md`, skill(name)])))
  await box.satchel('sync')
  box.edit({ 'kit/jam': null, 'kit/bun': null, 'kit/pie': null })
  box.edit({ 'food/jam/SKILL.md': skill('jam'), '.archive/bun/SKILL.md': skill('bun') })
  const { file, saved } = await backUp(box)
  expect(saved.leftOut).toHaveLength(3)

  using other = elsewhere()
  expect((await openBackup(other, file, '--mine')).code).toBe(0)
  expect(Object.keys(other.skills()).toSorted()).toEqual(['food/jam/SKILL.md', TEA])
})

test('a new home keeps a lock if the old one did, until the opening is undone', async ({ box }) => {
  box.entry({ 'skills/tea/SKILL.md': skill('tea') })
  await box.satchel('sync')
  await box.satchel('lock')
  const { file } = await backUp(box)

  using other = elsewhere()
  await openBackup(other, file, '--mine')
  expect(other.homeFile('plugin-sync.lock')).toBe(box.homeFile('plugin-sync.lock'))
  expect((await other.satchel('sync', '--frozen')).code).toBe(0)
  expect((await other.satchel('undo')).code).toBe(0)
  expect(existsSync(path.join(other.home.root, 'plugin-sync.lock'))).toBe(false)
})

test('an open conflict is open there too, from the same base', async ({ box }) => {
  const upstream = box.entry({ 'skills/tea/SKILL.md': longSkill('tea') })
  await box.satchel('sync')
  box.edit({ [TEA]: longSkill('tea', { 1: 'Mine.' }) })
  upstream.commit({ 'skills/tea/SKILL.md': longSkill('tea', { 1: 'Theirs.', 9: 'Serve.' }) })
  await box.satchel('sync')
  const { file } = await backUp(box)

  using other = elsewhere()
  await openBackup(other, file, '--mine')
  expect(other.skills()).toEqual(box.skills())
  expect(await states(other)).toEqual({ 'kit/tea': 'conflict' })
  await other.satchel('resolve', 'tea', '--mine')
  expect(other.read(TEA)).toBe(longSkill('tea', { 1: 'Mine.', 9: 'Serve.' }))
})

test('sources that only that computer had arrive as copies, without the rest of their folders', async ({
  box,
}) => {
  const folder = writeFiles(box.path('project'), {
    ...pluginManifest({ name: 'project' }),
    'skills/tea/SKILL.md': longSkill('tea', { 5: 'Read ${CLAUDE_PLUGIN_ROOT}/shared/pots.md' }),
    'shared/pots.md': 'Pots.\n',
    '.claude-plugin/marketplace.json': JSON.stringify({
      name: 'all',
      plugins: [
        { name: 'project', source: './' },
        { name: 'far', source: { source: 'url', url: 'https://me:l0gin@git.example.com/far.git' } },
      ],
    }),
    'diary.txt': 'Dear diary',
  })
  writeFiles(box.folder, {
    'jam.zip': zipOf({ 'jam/SKILL.md': skill('jam'), 'jam/.env': 'Dear diary' }),
  })
  writeFiles(box.user, { '.claude/skills/notes/SKILL.md': skill('notes') })
  const repository = box.upstream({ 'skills/bun/SKILL.md': skill('bun') })
  box.configure(
    { name: 'project', path: folder, plugin: 'project' },
    { name: 'jam', archive: box.path('jam.zip') },
    { name: 'personal', path: '~/.claude', only: 'personal' },
    { name: 'kit', git: repository.url },
  )
  await box.satchel('sync')
  rmSync(box.path('jam.zip'))
  const { file, text } = await backUp(box)
  expect(text).not.toMatch(/Dear diary|l0gin|jam\/\.env/)
  for (const gone of [folder, repository.folder, path.join(box.user, '.claude')])
    rmSync(gone, { recursive: true })

  using other = elsewhere()
  expect((await openBackup(other, file, '--mine', '--dry-run')).code).toBe(0)
  expect((await openBackup(other, file, '--mine')).code).toBe(0)
  expect(other.skills()).toEqual(box.skills())
  expect((await other.satchel('sync', '--json')).json.outcome.operation).toBeNull()
  expect(new Set(Object.values((await openBackup(other, file)).actions))).toEqual(new Set(['same']))
})

test('what is here under the same name is kept, and said to be', async ({ box }) => {
  const upstream = box.entry({
    'skills/tea/SKILL.md': longSkill('tea'),
    'skills/jam/SKILL.md': longSkill('jam'),
  })
  await box.satchel('sync')
  const setUp = async (home: typeof box, word: string, step: number): Promise<void> => {
    home.edit({
      [TEA]: longSkill('tea', { 1: word }),
      'kit/jam/SKILL.md': longSkill('jam', { [step]: word }),
      [`${word}/notes/SKILL.md`]: skill('notes', word),
    })
    writeFiles(home.home.root, {
      'config.yaml': stringify({ mcp_servers: { hub: { command: word } } }),
      'skill-bundles/break.yaml': stringify({ name: 'break', skills: [word] }),
    })
  }
  await setUp(box, 'there', 1)
  const { file } = await backUp(box)

  using other = elsewhere()
  other.configure({ name: 'kit', git: upstream.url })
  await other.satchel('sync')
  await setUp(other, 'here', 9)
  const [skills, config] = [other.skills(), other.homeFile('config.yaml')]
  expect((await openBackup(other, file, '--mine')).actions).toEqual({
    'plugin kit': 'same',
    'edit tea': 'keep',
    'edit jam': 'merge',
    'skill notes': 'keep',
    'bundle /break': 'keep',
    'server hub': 'keep',
  })
  const jam = longSkill('jam', { 1: 'there', 9: 'here' })
  expect(other.skills()).toEqual({ ...skills, 'kit/jam/SKILL.md': jam })
  expect(other.homeFile('config.yaml')).toBe(config)
})

test('a home that only hermetic has synced arrives whole, though it has no bases', async ({
  box,
  needs,
}) => {
  needs('corpus')
  hermeticHome(box)
  const { file } = await backUp(box)
  using other = elsewhere()
  await openBackup(other, file, '--mine')
  expect(other.skills()).toEqual(box.skills())
})

test('an edit to a bundled skill that Hermes has since rewritten becomes a conflict', async ({
  box,
  needs,
}) => {
  needs('hermes')
  const [shipped, mail] = [box.path('hermes', 'skills'), 'office/mail/SKILL.md']
  await new BundlingHermes(box, shipped).upgrade({ [mail]: longSkill('mail') })
  box.edit({ [mail]: longSkill('mail', { 1: 'Mine.' }) })
  const { file } = await backUp(box)

  using other = elsewhere()
  await new BundlingHermes(other, shipped).upgrade({ [mail]: longSkill('mail', { 1: 'Theirs.' }) })
  const before = other.skills()
  expect((await openBackup(other, file)).actions).toEqual({ 'edit mail': 'hold' })
  expect(other.skills()).toEqual(before)
  expect((await openBackup(other, file, '--mine')).actions).toEqual({ 'edit mail': 'conflict' })
  expect(await states(other)).toEqual({ 'office/mail': 'conflict' })
  await other.satchel('undo')
  expect(other.skills()).toEqual(before)
})

test('a profile is made like another, and goes on getting updates from the same folder', async ({
  box,
}) => {
  const folder = writeFiles(box.path('kit'), { 'skills/tea/SKILL.md': longSkill('tea') })
  box.configure({ name: 'kit', path: folder, trust: 'review' })
  await box.satchel('sync', '--allow-community')
  box.edit({ [TEA]: longSkill('tea', { 1: 'Mine.' }) })
  const work = writeFiles(path.join(box.home.root, 'profiles/work'), { 'config.yaml': '' })

  expect((await openBackup(box, '--from', 'default', '--hermes-home', work)).code).toBe(0)
  writeFiles(folder, { 'skills/tea/SKILL.md': longSkill('tea', { 9: 'Serve.' }) })
  await box.satchel('sync', '--allow-community', '--hermes-home', work)
  expect(box.homeFile(`profiles/work/skills/${TEA}`)).toBe(
    longSkill('tea', { 1: 'Mine.', 9: 'Serve.' }),
  )
  expect((await openBackup(box, '--from', 'default')).stderr).toContain('is this very home')
  expect((await openBackup(box, '--from', 'ssh://server')).stderr).toContain('backup create')
})
