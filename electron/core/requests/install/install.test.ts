import { existsSync, readFileSync, renameSync } from 'node:fs'
import path from 'node:path'
import { describe, expect } from 'vitest'
import { longSkill, readFiles, skill, writeFiles } from '../../../../testing/files.ts'
import { Hermes } from '../../../../testing/hermes.ts'
import { test } from '../../../../testing/in-process.ts'
import type { Sandbox } from '../../../../testing/sandbox.ts'
import { serve } from '../../../../testing/server.ts'
import { perform, states, sync } from '../../../../testing/test.ts'
import { listInstalled } from './install.ts'

const TEA = {
  'skills/tea/SKILL.md': longSkill('tea'),
  'skills/tea/scripts/go.sh': 'true\n',
  'skills/other/SKILL.md': skill('other'),
}
const install = (box: Sandbox, reference: string) =>
  perform(box, { type: 'install', references: [reference] })
const tapsFile = (box: Sandbox) => path.join(box.home.skills, '.hub', 'taps.json')

function trustedRepository(box: Sandbox) {
  box.serveAsGitHub()
  return box.upstream(TEA, 'Aitherium/kit.git')
}

describe('references', () => {
  test.for([
    'hermes://Aitherium/kit/tea',
    'hermes:Aitherium/kit/tea',
    'agentskills://Aitherium/kit/skills/tea',
    'agentskills:https://github.com/Aitherium/kit/blob/main/skills/tea/SKILL.md',
    'Aitherium/kit/tea',
    'Aitherium/kit/skills/tea',
    'https://raw.githubusercontent.com/Aitherium/kit/HEAD/skills/tea/SKILL.md',
    'github.com/Aitherium/kit/tree/main/skills/tea',
  ])('%s gets the whole folder, at a recorded commit', async (reference, { box }) => {
    const upstream = trustedRepository(box)
    await install(box, reference)
    expect(Object.keys(box.skills())).toEqual([
      'aitherium-tea/tea/SKILL.md',
      'aitherium-tea/tea/scripts/go.sh',
    ])
    expect(listInstalled(box.home)).toMatchObject([
      {
        name: 'tea',
        target: 'hermes',
        trust: 'trusted',
        commit: upstream.git('rev-parse', 'HEAD'),
      },
    ])
  })

  test("a skill is tied to its source, and another author's namesake never replaces it", async ({
    box,
  }) => {
    const upstream = trustedRepository(box)
    box.upstream({ 'skills/tea/SKILL.md': skill('tea', 'Another.') }, 'stranger/kit.git')
    await install(box, 'Aitherium/kit/tea')
    expect((await install(box, 'hermes:Aitherium/kit/tea')).operation).toBeNull()
    await box.satchel('install', 'stranger/kit/tea', '--allow-community')
    upstream.commit({ 'skills/tea/SKILL.md': longSkill('tea', { 1: 'New.' }) })
    await sync(box)
    expect(box.read('aitherium-tea/tea/SKILL.md')).toContain('New.')
    expect(new Set(listInstalled(box.home).map(({ name }) => name)).size).toBe(2)
  })

  test('a folder is community, and waits', async ({ box }) => {
    const folder = writeFiles(box.path('tea'), { 'SKILL.md': skill('tea') })
    const refused = await box.satchel('install', folder)
    expect(refused).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/satchel approve tea --digest \w{64}/),
    })
    expect(box.skills()).toEqual({})
    const [{ name, digest }] = (await box.satchel('review', '--json')).json
    expect((await box.satchel('approve', name, '--digest', digest)).code).toBe(0)
    expect(Object.values(box.skills())).toEqual([skill('tea')])
  })

  test('a lone SKILL.md says which files are missing, and is updated from its URL', async ({
    box,
  }) => {
    let body = 'See [times](references/times.md), and run scripts/go.sh.'
    await using server = await serve((_, response) => response.end(skill('tea', body)))
    const { stdout } = await box.satchel(
      'install',
      `${server.url}/tea/SKILL.md`,
      '--allow-community',
    )
    expect(stdout).toContain(
      'missing, because only its SKILL.md was fetched: references/times.md, scripts/go.sh',
    )
    body = 'New.'
    expect(Object.values((await sync(box)).actions)).toEqual(['hold'])
  })

  test('bad ones are explained, and nothing is written', async ({ box }) => {
    trustedRepository(box)
    await using server = await serve(({ url }, response) =>
      url === '/big/SKILL.md'
        ? response.end(Buffer.alloc(5_000_000, 'x'))
        : url === '/page/SKILL.md'
          ? response.end('<!DOCTYPE html>')
          : response.writeHead(404).end(),
    )
    for (const [reference, cause] of [
      ['hermes://Aitherium/kit', 'does not name a skill'],
      ['hermes:a/b/c/d', 'does not name a skill'],
      ['agentskills:a/b/../c', 'does not name a skill'],
      ['two words', 'does not name a skill'],
      ['Aitherium/kit/coffee', 'has no skill "coffee"'],
      ['Aitherium/kit', 'more than one'],
      ['Aitherium/gone/tea', 'no git repository'],
      ['coffee', 'No tap has a skill'],
      [
        'https://github.com.example.invalid/Aitherium/kit/tree/main/skills/tea',
        'looks like github.com',
      ],
      ['https://github.com@example.invalid/Aitherium/kit', 'looks like github.com'],
      [
        'https://raw.githubusercontent.com.example.invalid/a/b/main/SKILL.md',
        'looks like raw.githubusercontent.com',
      ],
      ['http://example.invalid/SKILL.md', 'not encrypted'],
      [`${server.url}/big/SKILL.md`, 'larger than the limit'],
      [`${server.url}/page/SKILL.md`, 'is a web page'],
      [`${server.url}/gone/SKILL.md`, 'status 404'],
    ])
      await expect(install(box, reference), reference).rejects.toThrow(cause)
    expect([box.skills(), existsSync(box.configFile)]).toEqual([{}, false])
  })
})

describe('taps', () => {
  test('are shared with Hermes, searched offline, and give bare names', async ({ box, needs }) => {
    needs('hermes')
    const upstream = trustedRepository(box)
    upstream.commit({ LICENSE: 'Apache License\nVersion 2.0', 'skills/tea.md': skill('tea') })
    box.upstream({ 'skills/other/SKILL.md': skill('other') }, 'stranger/kit.git')
    box.edit({
      '.hub/taps.json': '{"taps": [{"repo": "stranger/kit", "path": "skills/", "note": "mine"}]}',
    })
    await box.satchel('tap', 'add', 'Aitherium/kit')
    expect(await new Hermes(box).probe('list_taps')).toEqual([
      { repo: 'stranger/kit', path: 'skills/', note: 'mine' },
      { repo: 'Aitherium/kit', path: 'skills/' },
    ])
    await expect(install(box, 'other')).rejects.toMatchObject({
      hint: expect.stringMatching(/stranger\/kit\/skills\/other.*Aitherium/),
    })
    await install(box, 'tea')

    renameSync(box.path('upstream'), box.path('offline'))
    expect((await box.satchel('search', 'TEA', '--json')).json).toMatchObject([
      {
        name: 'tea',
        source: 'Aitherium/kit',
        trust: 'trusted',
        license: 'Apache-2.0',
        installed: true,
      },
    ])
    expect((await box.satchel('tap', 'update')).code).toBe(1)
    await box.satchel('tap', 'remove', 'aitherium/KIT')
    expect((await box.satchel('tap', 'list', '--json')).json).toMatchObject([
      { repo: 'stranger/kit', skillCount: 1 },
    ])
  })

  test('a corrupt taps.json is reported and left as it is', async ({ box }) => {
    trustedRepository(box)
    box.edit({ '.hub/taps.json': '{"taps": [' })
    for (const args of [
      ['tap', 'add', 'Aitherium/kit'],
      ['search', 'tea'],
    ])
      expect(await box.satchel(...args)).toMatchObject({
        code: 1,
        stderr: expect.stringContaining(`${tapsFile(box)} is corrupt`),
      })
    expect(readFileSync(tapsFile(box), 'utf8')).toBe('{"taps": [')
  })
})

describe('targets', () => {
  test.for([
    ['claude', 'user/.claude'],
    ['adk', 'user/.aither'],
    ['project', '.claude'],
  ])('%s gets a plain copy, merged updates and an uninstall', async ([target, root], { box }) => {
    const upstream = trustedRepository(box)
    const original = { 2: 'Use $ARGUMENTS.' }
    upstream.commit({ 'skills/tea/SKILL.md': longSkill('tea', original) })
    const skills = box.path(root, 'skills')
    expect((await box.satchel('install', 'Aitherium/kit/tea', '--target', target)).code).toBe(0)
    expect(readFiles(skills)).toEqual({
      'tea/SKILL.md': longSkill('tea', original),
      'tea/scripts/go.sh': 'true\n',
    })
    expect(readFiles(box.home.skills)).toEqual({})
    expect((await box.satchel('installed', '--target', target, '--json')).json).toMatchObject([
      { name: 'tea', target },
    ])

    writeFiles(skills, { 'tea/note': 'Mine.' })
    upstream.commit({ 'skills/tea/scripts/go.sh': 'new\n' })
    await sync(box)
    expect(readFiles(skills)).toMatchObject({ 'tea/note': 'Mine.', 'tea/scripts/go.sh': 'new\n' })
    await box.satchel('revert', 'tea')
    expect((await box.satchel('uninstall', 'tea')).code).toBe(0)
    expect([readFiles(skills), listInstalled(box.home)]).toEqual([{}, []])
  })

  test('what Satchel did not install is never overwritten', async ({ box }) => {
    trustedRepository(box)
    writeFiles(box.user, { '.claude/skills/tea/SKILL.md': 'Mine.' })
    expect(
      (
        await box.satchel(
          'install',
          'Aitherium/kit/tea',
          '--target',
          'claude',
          '--yes',
          '--replace-unmanaged',
        )
      ).code,
    ).toBe(1)
    expect((await box.satchel('uninstall', 'tea', '--target', 'claude')).code).toBe(1)
    expect(readFiles(box.path('user/.claude'))).toEqual({ 'skills/tea/SKILL.md': 'Mine.' })
  })

  test('uninstalling one skill of a plugin keeps it out', async ({ box }) => {
    box.entry(TEA)
    await sync(box)
    await box.satchel('uninstall', 'tea')
    expect((await sync(box)).names).toEqual(['other'])
  })
})

test("a skill from Hermes' hub is taken over with its edits, and moves out of the hub's reach", async ({
  box,
  needs,
}) => {
  needs('hermes')
  const upstream = trustedRepository(box)
  box.edit({ 'tea/SKILL.md': longSkill('tea') })
  const entry = {
    source: 'github',
    identifier: 'Aitherium/kit/skills/tea',
    install_path: 'tea',
    files: ['SKILL.md'],
    content_hash: await new Hermes(box).probe('content_hash', path.join(box.home.skills, 'tea')),
    metadata: { source_revision: upstream.git('rev-parse', 'HEAD') },
  }
  const lock = JSON.stringify({ version: 1, installed: { tea: entry } })
  box.edit({ '.hub/lock.json': lock, 'tea/SKILL.md': longSkill('tea', { 1: 'Mine.' }) })
  upstream.commit({ 'skills/tea/SKILL.md': longSkill('tea', { 9: 'Theirs.' }) })
  const before = box.skills()

  expect((await box.satchel('take-over', 'tea')).code).toBe(0)
  expect(box.skills()).toEqual({
    '.hub/lock.json': lock,
    'aitherium-tea/tea/SKILL.md': longSkill('tea', { 1: 'Mine.', 9: 'Theirs.' }),
    'aitherium-tea/tea/scripts/go.sh': 'true\n',
  })
  await box.satchel('undo')
  expect([box.skills(), await states(box)]).toEqual([before, { tea: 'unmanaged' }])
})

describe('an install does just what was asked', () => {
  const stranger = (box: Sandbox, owner = 'stranger') => {
    box.serveAsGitHub()
    return box.upstream({ ...TEA, 'skills/café/SKILL.md': skill('cafe') }, `${owner}/kit.git`)
  }

  test('it approves only the named skill of a pack that waits', async ({ box }) => {
    stranger(box)
    await box.satchel('add', 'stranger/kit')
    const dry = await box.satchel('install', 'stranger/kit/tea', '--dry-run')
    expect(dry.stdout).toContain(': 1 waiting')
    const run = await box.satchel('install', 'stranger/kit/skills/café', '--allow-community')
    expect(listInstalled(box.home).map(({ name }) => name)).toEqual(['cafe'])
    expect(run.code).toBe(0)
    expect((await box.satchel('review')).stdout).toContain('tea')
  })

  test('the command that it prints approves it for its own target', async ({ box }) => {
    stranger(box)
    stranger(box, 'rival')
    await box.satchel('install', 'stranger/kit/tea', '--target', 'adk')
    const { stderr } = await box.satchel('install', 'stranger/kit/tea')
    await box.satchel(...(/satchel (approve .*)/.exec(stderr)?.[1] ?? '').split(' '))
    expect(listInstalled(box.home).map(({ target }) => target)).toEqual(['hermes'])
    expect((await box.satchel('install', 'rival/kit/tea', '--target', 'adk')).stderr).toContain(
      'from another source waits',
    )
  })

  test('a file in a folder of another name comes alone', async ({ box }) => {
    writeFiles(box.path('Downloads'), { 'SKILL.md': skill('lone'), 'tax.txt': 'private' })
    await box.satchel('install', box.path('Downloads/SKILL.md'), '--allow-community')
    expect((await sync(box)).problems).toEqual([])
    expect(Object.keys(box.skills())).toEqual(['lone-skill/lone/SKILL.md'])
  })

  test('another branch, or a version that was turned down, is an error', async ({ box }) => {
    stranger(box).git('branch', 'dev')
    await install(box, 'stranger/kit/tea')
    await expect(install(box, 'github.com/stranger/kit/tree/dev/skills/tea')).rejects.toThrow(
      'another branch',
    )
    await box.satchel('reject', 'tea')
    await expect(install(box, 'stranger/kit/tea')).rejects.toThrow('turned down')
  })

  test('a deleted project is not made again', async ({ box }) => {
    trustedRepository(box)
    const project = writeFiles(box.path('project'), { README: '' })
    await perform(box, {
      type: 'install',
      references: ['Aitherium/kit/tea'],
      target: 'project',
      project,
    })
    renameSync(project, box.path('moved'))
    expect((await sync(box)).problems).toMatchObject([{ code: 'not-found' }])
    expect(existsSync(project)).toBe(false)
  })
})
