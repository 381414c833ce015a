import { readlinkSync } from 'node:fs'
import path from 'node:path'
import { describe, expect } from 'vitest'
import { readFiles, writeFiles, type Files } from '../../../../testing/files.ts'
import { Hermes } from '../../../../testing/hermes.ts'
import { test } from '../../../../testing/in-process.ts'
import type { Repository } from '../../../../testing/repository.ts'
import type { Sandbox } from '../../../../testing/sandbox.ts'
import { sha256 } from '../../base/hash.ts'

const LINK = '../../.agents/skills/check'
const SHARED = '.agents/skills/check/SKILL.md'
const LINKED = 'check/SKILL.md'
const IMPORTED = 'kit/check/SKILL.md'

const text = (first = 'Read the diff.', last = 'Report.'): string =>
  `---\nname: check\ndescription: Checks a pull request.\n---\n\n${first}\n\nRun all of the tests twice.\n\nLook for missing documentation.\n\n${last}\n`
const OTHER = '---\nname: check\ndescription: Plays chess.\n---\n\nMove the queen.\n'

function upstream(box: Sandbox): Repository {
  box.serveAsGitHub()
  const files = { 'skills/check/SKILL.md': text(), 'skills/check/metadata.json': '{}' }
  return box.upstream(files, 'acme/kit.git')
}

function lock(source = 'acme/kit'): Files {
  const check = { source, sourceType: 'github', skillPath: 'skills/check/SKILL.md' }
  return { '.agents/.skill-lock.json': JSON.stringify({ version: 3, skills: { check } }) }
}

function linked(box: Sandbox, content = text(), record = lock()): void {
  writeFiles(box.user, { [SHARED]: content, ...record })
  box.edit({ check: { link: LINK } })
}

const add = (box: Sandbox, ...flags: string[]) => box.satchel('add', 'acme/kit', '--json', ...flags)
const sync = (box: Sandbox) => box.satchel('sync', '--allow-community')
const skillFiles = (box: Sandbox): string[] =>
  Object.keys(box.skills()).filter((file) => file.endsWith('SKILL.md'))
const agents = (box: Sandbox) => readFiles(path.join(box.user, '.agents'))

async function approve(box: Sandbox): Promise<void> {
  const [{ digest }] = (await box.satchel('review', '--json')).json
  expect((await box.satchel('approve', 'check', '--digest', digest)).code).toBe(0)
}

describe('a skill that Hermes has from elsewhere', () => {
  test('is adopted with its edits, gets updates, and an undo puts its link back', async ({
    box,
  }) => {
    const repository = upstream(box)
    linked(box, text(undefined, 'Report to me.'))
    repository.commit({ 'skills/check/SKILL.md': text('Read it all.') })
    const before = agents(box)

    const { json } = await add(box, '--allow-community')
    expect(json.entries[0].items).toMatchObject([
      { action: 'merge', name: 'check', adopts: 'check' },
    ])
    expect(skillFiles(box)).toEqual([IMPORTED])
    expect((await new Hermes(box).view(['check'])).check?.content).toBe(
      text('Read it all.', 'Report to me.'),
    )

    repository.commit({ 'skills/check/SKILL.md': text('Read it twice.') })
    await sync(box)
    expect(box.read(IMPORTED)).toBe(text('Read it twice.', 'Report to me.'))
    for (const { id } of (await box.satchel('history', '--json')).json.slice(0, 2))
      await box.satchel('undo', String(id))
    expect(skillFiles(box)).toEqual([LINKED])
    expect(readlinkSync(path.join(box.home.skills, 'check'))).toBe(LINK)
    expect(agents(box)).toEqual(before)
  })

  test('stays while it waits or is turned down, and an approval takes later edits along', async ({
    box,
  }) => {
    upstream(box).commit({ 'skills/check/SKILL.md': text('Read it all.') })
    linked(box)
    expect((await add(box)).json.entries[0].items).toMatchObject([
      { action: 'hold', name: 'check' },
    ])
    await box.satchel('reject', 'check')
    await sync(box)
    expect(skillFiles(box)).toEqual([LINKED])

    writeFiles(box.user, { [SHARED]: text(undefined, 'Report to me.') })
    const [{ digest }] = (await box.satchel('review', '--all', '--json')).json
    await box.satchel('approve', 'check', '--digest', digest)
    expect(skillFiles(box)).toEqual([IMPORTED])
    expect(box.read(IMPORTED)).toBe(text('Read it all.', 'Report to me.'))
  })

  test('stays off, whatever mode the import has', async ({ box }) => {
    upstream(box)
    linked(box)
    writeFiles(box.home.root, { 'config.yaml': 'skills:\n  disabled: [check]\n' })
    expect((await add(box, '--allow-community', '--mode', 'always')).code).toBe(0)
    expect(box.homeFile('config.yaml')).toContain('disabled: [check]')
  })

  test('keeps the edited text in a conflict', async ({ box }) => {
    upstream(box).commit({ 'skills/check/SKILL.md': text('Theirs.') })
    linked(box, text('Mine.'))
    await add(box)
    await approve(box)
    expect([skillFiles(box), box.read(IMPORTED)]).toEqual([[IMPORTED], text('Mine.')])
    await box.satchel('resolve', 'check', '--theirs')
    expect(box.read(IMPORTED)).toBe(text('Theirs.'))
  })

  test('from a folder, which has no history, is merged by the hash on record', async ({ box }) => {
    const source = writeFiles(box.path('kit'), { 'skills/check/SKILL.md': text() })
    const skillFolderHash = sha256(`SKILL.md${text()}`)
    const skills = { check: { source, sourceType: 'local', skillFolderHash } }
    linked(box, text('Mine.'), {
      '.agents/.skill-lock.json': JSON.stringify({ version: 3, skills }),
    })
    await box.satchel('add', source, '--allow-community')
    writeFiles(source, { 'skills/check/SKILL.md': text(undefined, 'Theirs.') })
    await sync(box)
    expect(box.skills()).toEqual({ [IMPORTED]: text('Mine.', 'Theirs.') })
  })

  test('is known without a record, as a copy of an old version', async ({ box }) => {
    upstream(box).commit({ 'skills/check/SKILL.md': text('Read it all.') })
    box.edit({ 'check/SKILL.md': text(), 'check/.env': 'KEY=1' })
    await box.satchel('install', 'acme/kit/check', '--allow-community')
    expect(box.skills()).toEqual({
      'acme-check/check/SKILL.md': text('Read it all.'),
      'acme-check/check/metadata.json': '{}',
      'acme-check/check/.env': 'KEY=1',
    })
  })

  test("is taken from Hermes' hub, whose lock file stays", async ({ box }) => {
    upstream(box)
    const check = {
      source: 'skills.sh',
      identifier: 'skills-sh/acme/kit/check',
      install_path: 'dev/check',
      files: ['SKILL.md'],
    }
    const hub = JSON.stringify({ installed: { check } })
    box.edit({ 'dev/check/SKILL.md': text('Mine.'), '.hub/lock.json': hub })
    await add(box, '--allow-community')
    expect(box.skills()).toEqual({
      [IMPORTED]: text('Mine.'),
      'kit/check/metadata.json': '{}',
      '.hub/lock.json': hub,
    })
  })

  test.for<[string, Files]>([
    [
      'a link from another source',
      { [SHARED]: OTHER, ...lock('chess/kit'), '.hermes/skills/check': { link: LINK } },
    ],
    [
      "the user's own, beside a record of its name",
      { '.hermes/skills/check/SKILL.md': OTHER, ...lock() },
    ],
  ])('is not adopted if only the name is the same: %s', async ([, files], { box }) => {
    upstream(box)
    writeFiles(box.user, files)
    const { json } = await add(box, '--allow-community')
    expect(json.entries[0].items).toMatchObject([{ action: 'add', name: 'kit-check' }])
    expect(box.read('check/SKILL.md')).toBe(OTHER)
  })

  test('is updated where it lies if Hermes reads the shared folder, and outlives its entry', async ({
    box,
  }) => {
    const repository = upstream(box)
    linked(box, text(undefined, 'Report to me.'))
    writeFiles(box.home.root, { 'config.yaml': 'skills:\n  external_dirs: [~/.agents/skills]\n' })
    await add(box)
    await approve(box)
    repository.commit({ 'skills/check/SKILL.md': text('Read it all.') })
    await sync(box)
    expect((await box.satchel('doctor', '--json')).json).toEqual([])
    expect((await box.satchel('rename', 'check', 'other')).code).toBe(1)
    expect(skillFiles(box)).toEqual([LINKED])
    expect(agents(box)['skills/check/SKILL.md']).toBe(text('Read it all.', 'Report to me.'))

    writeFiles(box.user, { [SHARED]: text('Read it all.') })
    expect((await box.satchel('clear', 'kit', '--yes')).code).toBe(0)
    expect(agents(box)).toMatchObject({ 'skills/check/SKILL.md': text('Read it all.') })
  })

  test.for<[string, Files]>([
    [
      'another external folder',
      {
        'team/check/SKILL.md': text(),
        '.hermes/config.yaml': 'skills:\n  external_dirs: [~/team]\n',
      },
    ],
    [
      'a folder that Claude Code links to',
      {
        '.hermes/skills/check/SKILL.md': text(),
        '.claude/skills/check': { link: '../../.hermes/skills/check' },
      },
    ],
  ])('is neither moved nor doubled in %s', async ([, files], { box }) => {
    upstream(box)
    writeFiles(box.user, files)
    const before = box.skills()
    const [entry] = (await add(box, '--allow-community')).json.entries
    expect(entry).toMatchObject({
      items: [],
      notes: [expect.stringContaining('Hermes has check already')],
    })
    expect(box.skills()).toEqual(before)
  })

  test('is named by the doctor once its link is back, which the fix removes', async ({ box }) => {
    upstream(box)
    linked(box)
    await add(box, '--allow-community')
    box.edit({ check: { link: LINK } })
    await sync(box)
    const errors = async () =>
      (await box.satchel('doctor', '--json')).json.filter(
        ({ severity }: { severity: string }) => severity !== 'info',
      )
    expect(await errors()).toMatchObject([{ code: 'installed-twice', name: 'check' }])
    await box.satchel('doctor', '--fix')
    expect([await errors(), skillFiles(box)]).toEqual([[], [IMPORTED]])
    expect(agents(box)['skills/check/SKILL.md']).toBe(text())
  })
})

describe('the target agents', () => {
  const install = (box: Sandbox) =>
    box.satchel('install', 'acme/kit/check', '--target', 'agents', '--allow-community')

  test('says that Hermes would see the skill twice', async ({ box }) => {
    upstream(box)
    box.edit({ 'check/SKILL.md': text() })
    writeFiles(box.user, {
      '.agents/skills/.keep': '',
      '.hermes/config.yaml': 'skills:\n  external_dirs: [~/.agents/skills]\n',
    })
    expect((await install(box)).stdout).toContain('would see check twice')
    expect((await box.satchel('installed', '--target', 'agents', '--json')).json).toMatchObject([
      { name: 'check', target: 'agents', path: path.join(box.user, path.dirname(SHARED)) },
    ])
    expect((await sync(box)).code).toBe(0)
  })

  test('leaves alone what npx skills has there', async ({ box }) => {
    const { url } = upstream(box)
    writeFiles(box.user, { [SHARED]: OTHER, ...lock('chess/kit') })
    const before = agents(box)
    expect((await install(box)).code).toBe(1)
    box.configure({ name: 'kit', git: url, target: 'agents' })
    expect((await box.satchel('sync', '--yes')).stderr).toContain('installed it from chess/kit')
    expect(agents(box)).toEqual(before)
  })
})
