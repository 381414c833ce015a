import { chmodSync, existsSync } from 'node:fs'
import path from 'node:path'
import { describe, expect } from 'vitest'
import {
  agent,
  longSkill,
  readFiles,
  skill,
  writeFiles,
  type Files,
} from '../../../testing/files.ts'
import { Hermes } from '../../../testing/hermes.ts'
import type { Sandbox } from '../../../testing/sandbox.ts'
import { test } from '../../../testing/in-process.ts'
import { perform, resolve, states, sync } from '../../../testing/test.ts'
import { describeChanges, openSkill } from '../changes/edited-skill.ts'

const MANIFEST = '.plugin_sync_manifest.json'
const OTHERS = { 'skills/x/SKILL.md': skill('x'), 'skills/y/SKILL.md': skill('y') }
const under = (folder: string, files: Files): Files =>
  Object.fromEntries(Object.entries(files).map(([file, content]) => [`${folder}/${file}`, content]))
const filesOf = (box: Sandbox, key = 'kit/a') => readFiles(path.join(box.home.skills, key))

/** Installs the skill `a`, and changes it on both sides. */
async function diverge(box: Sandbox, base: Files, mine: Files, theirs: Files) {
  const upstream = box.entry({
    ...OTHERS,
    ...under('skills/a', { 'SKILL.md': longSkill('a'), ...base }),
  })
  await sync(box)
  box.edit(under('kit/a', mine))
  upstream.commit(under('skills/a', theirs))
  return upstream
}

describe('a clean merge', () => {
  test('combines both sides file by file, and says so', async ({ box }) => {
    await diverge(
      box,
      { 'go.sh': 'old\n', 'mine-drops': 'x', 'they-drop': 'x' },
      { 'SKILL.md': longSkill('a', { 1: 'Mine.' }), 'notes.txt': 'Mine.', 'mine-drops': null },
      { 'SKILL.md': longSkill('a', { 9: 'Theirs.' }), 'go.sh': 'new\n', 'they-drop': null },
    )
    chmodSync(path.join(box.home.skills, 'kit/a/go.sh'), 0o755)
    expect((await box.satchel('sync')).stdout).toMatch(
      /1 merged[^]*MERGE +skill +a\n +Your changes to SKILL\.md/,
    )
    expect(filesOf(box)).toEqual({
      'SKILL.md': longSkill('a', { 1: 'Mine.', 9: 'Theirs.' }),
      'go.sh': 'new\n',
      'notes.txt': 'Mine.',
    })
    if (process.platform !== 'win32') expect(box.stat('kit/a/go.sh').mode & 0o777).toBe(0o755)
    expect((await sync(box)).operation).toBeNull()
  })

  test('leaves no edit once upstream has taken it over', async ({ box }) => {
    const change = { 'SKILL.md': longSkill('a', { 1: 'Better.' }) }
    await diverge(box, {}, change, { ...change, 'new.txt': 'x' })
    await sync(box)
    expect((await states(box))['kit/a']).toBe('clean')
  })

  test("keeps an edit made by the real Hermes' skill_manage", async ({ box, needs }) => {
    needs('hermes')
    await diverge(box, {}, {}, { 'SKILL.md': longSkill('a', { 9: 'Theirs.' }) })
    const hermes = new Hermes(box)
    for (const call of [
      { action: 'patch', name: 'a', old_string: 'Step 2 of a.', new_string: 'Learned.' },
      {
        action: 'write_file',
        name: 'a',
        file_path: 'references/pitfalls.md',
        file_content: 'Careful.\n',
      },
    ])
      expect(await hermes.probe('manage_skill', call)).toMatchObject({ success: true })
    await sync(box)
    expect((await hermes.view(['a'])).a.content).toBe(
      longSkill('a', { 2: 'Learned.', 9: 'Theirs.' }),
    )
    expect(box.read('kit/a/references/pitfalls.md')).toBe('Careful.\n')
  })

  test("keeps an agent's edited persona under a new header", async ({ box }) => {
    const upstream = box.entry({ 'agents/a.md': agent('a', 'tools: Read\n') })
    await sync(box)
    box.edit({
      'kit/agents/a/SKILL.md': box
        .read('kit/agents/a/SKILL.md')
        .replace('You are a.', 'You are kind.'),
    })
    upstream.commit({ 'agents/a.md': agent('a', 'tools: Bash, Figma\n') })
    await sync(box)
    expect(box.read('kit/agents/a/SKILL.md')).toMatch(
      /- terminal[^]*Figma[^]*## Persona\n\nYou are kind\.\n$/,
    )
  })
})

describe('a conflict', () => {
  const binary = (byte: number) => Buffer.from([0, byte])
  test.for<[string, Files, Files, Files]>([
    [
      'edit against edit',
      {},
      { 'SKILL.md': longSkill('a', { 1: 'Mine.' }) },
      { 'SKILL.md': longSkill('a', { 1: 'Theirs.' }) },
    ],
    ['edit against delete', { f: 'old\n' }, { f: 'mine\n' }, { f: null }],
    ['delete against edit', { f: 'old\n' }, { f: null }, { f: 'theirs\n' }],
    ['add against add', {}, { f: 'same\nmine\n' }, { f: 'same\ntheirs\n' }],
    ['binary files', { f: binary(1) }, { f: binary(2) }, { f: binary(3) }],
    ['a file against a folder', {}, { f: 'mine\n' }, { 'f/inner': 'theirs\n' }],
    [
      'a link against a change inside it',
      { 'f/inner': 'old\n' },
      { f: { link: 'elsewhere' } },
      { 'f/inner': 'theirs\n' },
    ],
  ])(
    '%s waits, can go either way, and does not come back',
    async ([, base, mine, theirs], { box }) => {
      const upstream = await diverge(
        box,
        base,
        { ...mine, 'my-note': 'm' },
        { ...theirs, 'their-note': 't' },
      )
      const before = filesOf(box)
      expect((await sync(box)).actions['kit/a']).toBe('conflict')
      expect((await sync(box)).operation).toBeNull()
      expect(filesOf(box)).toEqual(before)

      await resolve(box, 'kit/a', 'theirs')
      expect(filesOf(box)).toEqual({
        ...readFiles(path.join(upstream.folder, 'skills/a')),
        'my-note': 'm',
      })
      await box.satchel('undo')
      await resolve(box, 'kit/a', 'mine')
      expect(filesOf(box)).toEqual({ ...before, 'their-note': 't' })
      upstream.commit({ 'README.md': 'A new commit.' })
      expect((await sync(box)).actions['kit/a']).toBe('skip')
    },
  )

  test('follows upstream while it waits, and goes when upstream backs off', async ({ box }) => {
    const upstream = await diverge(
      box,
      {},
      { 'SKILL.md': longSkill('a', { 1: 'Mine.' }) },
      { 'SKILL.md': longSkill('a', { 1: 'Theirs.' }) },
    )
    await sync(box)
    upstream.commit({ 'skills/a/SKILL.md': longSkill('a') })
    await sync(box)
    expect((await states(box))['kit/a']).toBe('modified')
  })

  test('is not resolved in part, nor into broken frontmatter', async ({ box }) => {
    const described = (text: string) => ({ 'SKILL.md': longSkill('a').replace('About a.', text) })
    await diverge(box, {}, described('Mine.'), described('Theirs.'))
    await sync(box)
    const [id] = describeChanges(openSkill(box.home, 'kit/a')).files[0].conflicts
    expect(() => resolve(box, 'kit/a', {})).toThrow('still has 1 conflict')
    expect(() => resolve(box, 'kit/a', { [id]: { text: 'description: a: b' } })).toThrow(
      'valid YAML',
    )
    await resolve(box, 'kit/a', { [id]: { text: 'description: Both.' } })
    expect(filesOf(box)).toEqual(described('Both.'))
  })
})

describe('edits follow', () => {
  const MINE = { 'SKILL.md': longSkill('a', { 1: 'Mine.' }) }

  test('a skill that moves', async ({ box }) => {
    const upstream = await diverge(box, {}, MINE, {})
    upstream.commit({
      'skills/a': null,
      'skills/group/a/SKILL.md': longSkill('a', { 9: 'Theirs.' }),
    })
    await sync(box)
    expect(box.read('kit/a/SKILL.md')).toBe(longSkill('a', { 1: 'Mine.', 9: 'Theirs.' }))
  })

  test('a skill that gets a new name and folder', async ({ box }) => {
    const upstream = await diverge(box, {}, MINE, {})
    upstream.commit({
      'skills/a': null,
      'skills/b/SKILL.md': longSkill('b', { 9: 'Theirs.' }, 'a'),
    })
    await sync(box)
    expect(box.read('kit/b/SKILL.md')).toBe(longSkill('b', { 1: 'Mine.', 9: 'Theirs.' }, 'a'))
    expect(existsSync(path.join(box.home.skills, 'kit/a'))).toBe(false)
  })

  test('such a skill only once its conflict is resolved', async ({ box }) => {
    const upstream = await diverge(box, {}, MINE, {})
    upstream.commit({
      'skills/a': null,
      'skills/b/SKILL.md': longSkill('b', { 1: 'Theirs.' }, 'a'),
    })
    await sync(box)
    expect((await sync(box)).actions).toMatchObject({ 'kit/a': 'conflict' })
    await resolve(box, 'kit/a', 'mine')
    expect(await states(box)).toEqual({ 'kit/b': 'modified', 'kit/x': 'clean', 'kit/y': 'clean' })
  })

  test('a skill whose old place goes to another', async ({ box }) => {
    const upstream = await diverge(box, {}, MINE, {
      'SKILL.md': longSkill('a', {}, 'something else'),
    })
    upstream.commit({ 'skills/old/SKILL.md': longSkill('old', {}, 'a') })
    await sync(box)
    expect(box.read('kit/old/SKILL.md')).toBe(longSkill('old', { 1: 'Mine.' }, 'a'))
    expect(Object.values(await states(box)).toSorted()).toEqual([
      'clean',
      'clean',
      'clean',
      'modified',
    ])
  })

  test('a file that is renamed', async ({ box }) => {
    await diverge(
      box,
      { 'old.txt': longSkill('f') },
      { 'old.txt': longSkill('f', { 1: 'Mine.' }) },
      { 'old.txt': null, 'docs/new.txt': longSkill('f', { 9: 'Theirs.' }) },
    )
    await sync(box)
    expect(filesOf(box)).toEqual({
      'SKILL.md': longSkill('a'),
      'docs/new.txt': longSkill('f', { 1: 'Mine.', 9: 'Theirs.' }),
    })
  })

  test('but not to a look-alike that is merely ticked in its place', async ({ box }) => {
    box.entry(
      { 'skills/a/SKILL.md': longSkill('a'), 'skills/b/SKILL.md': longSkill('b', {}, 'a') },
      { include: ['a'] },
    )
    await sync(box)
    box.edit(under('kit/a', MINE))
    await perform(box, { type: 'select', name: 'kit', paths: ['skills/b'] })
    expect(await states(box)).toEqual({ 'kit/a': 'no-upstream', 'kit/b': 'clean' })
  })
})

test('a removed skill with edits stays without an upstream, until it returns or is let go', async ({
  box,
}) => {
  const upstream = await diverge(box, {}, { 'notes.txt': 'Mine.' }, { 'SKILL.md': null })
  await sync(box)
  expect((await states(box))['kit/a']).toBe('no-upstream')
  upstream.commit({ 'skills/a/SKILL.md': longSkill('a') })
  await sync(box)
  expect((await states(box))['kit/a']).toBe('modified')

  upstream.commit({ 'skills/a': null })
  await sync(box)
  await resolve(box, 'kit/a', 'mine')
  expect((await sync(box)).actions).not.toHaveProperty('kit/a')
  expect((await states(box))['kit/a']).toBe('unmanaged')
})

describe('with no base', () => {
  const MERGED = longSkill('a', { 1: 'Mine.', 5: 'Earlier.', 9: 'Theirs.' })

  /** The installed version is neither the first nor the last that upstream has had. */
  async function loseRecords(box: Sandbox, lost: Files) {
    const upstream = box.entry({ ...OTHERS, 'skills/a/SKILL.md': longSkill('a') })
    upstream.commit({ 'skills/a/SKILL.md': longSkill('a', { 5: 'Earlier.' }) })
    await sync(box)
    box.edit({ ...lost, 'kit/a/SKILL.md': longSkill('a', { 1: 'Mine.', 5: 'Earlier.' }) })
    upstream.commit({
      'skills/a/SKILL.md': longSkill('a', { 5: 'Earlier.', 9: 'Theirs.' }),
      'skills/x/new': 'x',
    })
    return upstream
  }

  test.for<[string, Files]>([
    ["Satchel's folder", { '../satchel': null }],
    ['the manifest too', { '../satchel': null, [MANIFEST]: null }],
  ])("it is found in the source's history when %s is lost", async ([, lost], { box }) => {
    await loseRecords(box, lost)
    expect((await sync(box)).actions).toMatchObject({ 'kit/a': 'merge', 'kit/x': 'update' })
    expect(box.read('kit/a/SKILL.md')).toBe(MERGED)
  })

  test('and no history, the two versions are shown and nothing is overwritten', async ({ box }) => {
    const upstream = await loseRecords(box, { '../satchel': null })
    upstream.git('checkout', '--orphan', 'rewritten')
    upstream.commit()
    upstream.git('branch', '-M', 'main')
    const before = filesOf(box)
    expect((await sync(box)).actions['kit/a']).toBe('conflict')
    expect(filesOf(box)).toEqual(before)

    const changes = describeChanges(openSkill(box.home, 'kit/a'))
    expect(changes.status.hasBase).toBe(false)
    const [first, last] = changes.files[0].conflicts
    await resolve(box, 'kit/a', { [first]: 'mine', [last]: 'theirs' })
    expect(box.read('kit/a/SKILL.md')).toBe(MERGED)
  })

  test('an unedited skill that upstream has dropped is recognised, and pruned', async ({ box }) => {
    const upstream = await diverge(
      box,
      { 'references/r.md': 'R.' },
      { '../../../satchel': null },
      {},
    )
    upstream.commit({ 'skills/a': null })
    expect((await sync(box)).actions['kit/a']).toBe('remove')
  })

  test('a skill that stayed when its plugin went can be merged when it is imported again', async ({
    box,
  }) => {
    const upstream = await diverge(
      box,
      {},
      { 'SKILL.md': longSkill('a', { 1: 'Mine.' }) },
      { 'SKILL.md': longSkill('a', { 9: 'Theirs.' }) },
    )
    await perform(box, { type: 'remove', name: 'kit' })
    expect((await box.satchel('add', upstream.url, '--allow-community')).stderr).toContain(
      '--merge-unmanaged',
    )
    expect((await box.satchel('sync', '--merge-unmanaged', '--allow-community')).code).toBe(0)
    expect(box.read('kit/a/SKILL.md')).toBe(longSkill('a', { 1: 'Mine.', 9: 'Theirs.' }))
  })

  test('lost contents of a base are fetched again', async ({ box }) => {
    await diverge(
      box,
      {},
      { 'SKILL.md': longSkill('a', { 1: 'Mine.' }) },
      { 'SKILL.md': longSkill('a', { 9: 'Theirs.' }) },
    )
    writeFiles(box.home.satchel, { objects: null })
    await sync(box)
    expect(box.read('kit/a/SKILL.md')).toBe(longSkill('a', { 1: 'Mine.', 9: 'Theirs.' }))
  })

  test("an edit that takes back upstream's last change is not taken for an old version", async ({
    box,
  }) => {
    process.env.GIT_COMMITTER_DATE = '2020-01-01T00:00:00Z'
    const upstream = box.entry({
      ...OTHERS,
      'skills/a/SKILL.md': longSkill('a'),
      'skills/a/go.sh': 'safe\n',
    })
    upstream.commit({ 'skills/a/go.sh': 'risky\n' })
    await sync(box)
    box.edit({ 'kit/a/go.sh': 'safe\n', '../satchel': null })
    expect((await sync(box)).actions['kit/a']).toBe('skip')
  })
})

test('a folder that the user moved or made a link is left alone, with the reason', async ({
  box,
}) => {
  await diverge(box, {}, {}, { new: 'x' })
  box.edit({
    'kit/a': null,
    'mine/a/SKILL.md': longSkill('a'),
    'kit/x': { link: box.path('dotfiles') },
  })
  const { actions, notes } = await sync(box)
  expect(actions).toMatchObject({ 'kit/a': 'skip', 'kit/x': 'skip' })
  expect(notes).toMatch(/another skill has its name[^]*is a link/)
})
