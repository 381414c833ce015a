import { readlinkSync } from 'node:fs'
import path from 'node:path'
import { describe, expect } from 'vitest'
import { serveSite } from '../../../../testing/archives.ts'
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

function fromHub(box: Sandbox, row: object, content: string): string {
  const check = { ...row, install_path: 'dev/check', files: ['SKILL.md'] }
  const hub = JSON.stringify({ installed: { check } })
  box.edit({ 'dev/check/SKILL.md': content, '.hub/lock.json': hub })
  return hub
}

const add = (box: Sandbox, ...flags: string[]) => box.satchel('add', 'acme/kit', '--json', ...flags)
const sync = (box: Sandbox) => box.satchel('sync', '--allow-community')
const skillFiles = (box: Sandbox): string[] =>
  Object.keys(box.skills()).filter((file) => file.endsWith('SKILL.md'))
const skillTexts = (box: Sandbox): string[] => skillFiles(box).map((file) => box.read(file))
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

  test('is known without a record, as a copy of an old version that Codex has too', async ({
    box,
  }) => {
    upstream(box).commit({ 'skills/check/SKILL.md': text('Read it all.') })
    writeFiles(box.user, { '.codex/skills/check/SKILL.md': text() })
    box.edit({ 'check/SKILL.md': text(), 'check/.env': 'KEY=1' })
    await box.satchel('install', 'acme/kit/check', '--allow-community')
    expect(box.skills()).toEqual({
      'acme-check/check/SKILL.md': text('Read it all.'),
      'acme-check/check/metadata.json': '{}',
      'acme-check/check/.env': 'KEY=1',
    })
  })

  test.for([
    ['github', 'acme/kit/skills/check', ['install', 'acme/kit/check']],
    ['skills.sh', 'skills-sh/acme/kit/check', ['add', 'acme/kit']],
    ['skills.sh', 'skills-sh/acme/kit/check', ['take-over', 'check']],
  ] as const)(
    "is taken from Hermes' hub, whose lock file stays: %s %s %s",
    async ([source, identifier, command], { box }) => {
      upstream(box)
      const hub = fromHub(box, { source, identifier }, text('Mine.'))
      expect((await box.satchel(...command, '--allow-community')).code).toBe(0)
      expect(skillTexts(box)).toEqual([text('Mine.')])
      expect([box.skills()['dev/check/SKILL.md'], box.read('.hub/lock.json')]).toEqual([
        undefined,
        hub,
      ])
    },
  )

  test('is taken over although the user has renamed it, and only once', async ({ box }) => {
    upstream(box)
    const row = { source: 'github', identifier: 'acme/kit/skills/check' }
    const renamed = text().replace('name: check', 'name: mine')
    fromHub(box, row, renamed)
    await box.satchel('take-over', 'check')
    expect((await box.satchel('take-over', 'check', '--allow-community')).code).toBe(0)
    expect(box.read('acme-check/check/SKILL.md')).toBe(renamed)
    fromHub(box, row, text())
    expect((await box.satchel('take-over', 'check')).stderr).toContain('from that source already')
  })

  test.for(['hub', 'npx skills'])(
    'is adopted from a site, with its edits: %s',
    async (installer, { box }) => {
      const page = '/.well-known/skills/check'
      await using site = await serveSite({
        '/.well-known/skills/index.json': JSON.stringify({ skills: [{ name: 'check' }] }),
        [`${page}/SKILL.md`]: text(),
      })
      if (installer === 'hub') {
        const content_hash = `sha256:${sha256(`SKILL.md\0${text()}`).slice(0, 16)}`
        const identifier = `well-known:${site.url}${page}`
        fromHub(box, { source: 'well-known', identifier, content_hash }, text('Mine.'))
        await box.satchel('take-over', 'check', '--allow-community')
      } else {
        const check = {
          source: 'site',
          sourceType: 'well-known',
          skillFolderHash: '',
          wellKnownDigest: `sha256:${sha256(`SKILL.md\0${text()}\0`)}`,
          sourceUrl: `${site.url}${page}/SKILL.md`,
        }
        linked(box, text('Mine.'), {
          '.agents/.skill-lock.json': JSON.stringify({ skills: { check } }),
        })
        await box.satchel('add', site.url, '--allow-community')
      }
      site.pages[`${page}/SKILL.md`] = text(undefined, 'Theirs.')
      await sync(box)
      expect(skillTexts(box)).toEqual([text('Mine.', 'Theirs.')])
    },
  )

  test.for<[string, Files]>([
    [
      'a link from another source',
      { [SHARED]: OTHER, ...lock('chess/kit'), '.hermes/skills/check': { link: LINK } },
    ],
    [
      "the user's own, beside a record of its name",
      { '.hermes/skills/check/SKILL.md': OTHER, ...lock() },
    ],
    [
      'the same text from another source',
      { [SHARED]: text(), ...lock('fork/kit'), '.hermes/skills/check': { link: LINK } },
    ],
    [
      "a link to the user's working copy",
      { 'code/check/SKILL.md': text(), '.hermes/skills/check': { link: '../../code/check' } },
    ],
  ])('is not adopted if it is another: %s', async ([, files], { box }) => {
    upstream(box)
    writeFiles(box.user, files)
    const before = box.read(LINKED)
    const { json } = await add(box, '--allow-community')
    expect(json.entries[0].items).toMatchObject([{ action: 'add', name: 'kit-check' }])
    expect(box.read(LINKED)).toBe(before)
  })

  test('is not taken for its namesake in the same repository', async ({ box }) => {
    upstream(box).commit({ 'games/skills/check/SKILL.md': OTHER })
    linked(box)
    await box.satchel('install', 'acme/kit/games/skills/check', '--allow-community')
    expect(box.read(LINKED)).toBe(text())
    expect(skillTexts(box)).toContainEqual(expect.stringContaining('Move the queen.'))
  })

  test('is not taken by an approval once another skill has its place', async ({ box }) => {
    upstream(box)
    linked(box)
    await add(box)
    writeFiles(box.user, { [SHARED]: OTHER, ...lock('chess/kit') })
    const [{ digest }] = (await box.satchel('review', '--json')).json
    await box.satchel('approve', 'check', '--digest', digest)
    expect(skillFiles(box)).toEqual([LINKED])
  })

  test.for<[string, Files]>([
    [
      'the shared folder, which Hermes reads itself',
      {
        [SHARED]: text('Older.'),
        '.hermes/config.yaml': 'skills:\n  external_dirs: [~/.agents/skills]\n',
      },
    ],
    [
      'a folder that Claude Code links to',
      {
        '.hermes/skills/check/SKILL.md': text(),
        '.claude/skills/check': { link: '../../.hermes/skills/check' },
      },
    ],
  ])('is neither changed nor doubled in %s', async ([, files], { box }) => {
    upstream(box)
    writeFiles(box.user, files)
    writeFiles(box.user, lock())
    const before = [box.skills(), agents(box)]
    const [entry] = (await add(box, '--allow-community')).json.entries
    expect(entry).toMatchObject({
      items: [],
      notes: [expect.stringContaining('Hermes has check already')],
    })
    expect([box.skills(), agents(box)]).toEqual(before)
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

  test('is sent a skill, and its update', async ({ box }) => {
    for (const content of [text(), text('Mine.')]) {
      box.edit({ [LINKED]: content })
      await box.satchel('send', 'check', '--target', 'agents')
      expect(agents(box)).toEqual({ 'skills/check/SKILL.md': content })
    }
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
