import { existsSync, readFileSync, rmSync } from 'node:fs'
import { describe, expect } from 'vitest'
import { serveSite, tgzOf, within, zipOf } from '../../../../testing/archives.ts'
import {
  longSkill,
  marketplace,
  pluginManifest,
  skill,
  writeFiles,
} from '../../../../testing/files.ts'
import { test } from '../../../../testing/in-process.ts'
import type { Sandbox } from '../../../../testing/sandbox.ts'
import { serve } from '../../../../testing/server.ts'
import { sha256 } from '../../base/hash.ts'
import { LIMITS } from '../../base/limits.ts'
import { listInstalled } from '../../requests/install/install.ts'
import { makePlan } from '../../requests/make-plan.ts'
import { readState } from '../../store/state.ts'
import { Fetcher } from '../fetcher.ts'
import { unpackArchive } from './archive.ts'

const ALLOW = '--allow-community'
const NOTES = { 'SKILL.md': skill('notes') }

function saved(box: Sandbox, name: string, data: Buffer): string {
  writeFiles(box.path('Downloads'), { [name]: data })
  return box.path('Downloads', name)
}

const unpack = (data: Buffer) => unpackArchive(data, 'it', {})
const names = (box: Sandbox) => listInstalled(box.home).map(({ name }) => name)
const entries = (box: Sandbox) => [...readState(box.home).entries.values()]
const keyOf = (box: Sandbox) => listInstalled(box.home)[0]?.key ?? ''

describe('an archive', () => {
  test.for([
    ['no folder', zipOf(NOTES), ['SKILL.md']],
    ['two wrapping folders', tgzOf(within('./a-1.2/notes', NOTES)), ['SKILL.md']],
    ['a folder that tells a kind', zipOf({ 'kit/agents/a.md': '' }), ['agents/a.md']],
    ['another as its only file', zipOf({ 'notes.skill': zipOf(NOTES) }), ['SKILL.md']],
    ['backslashes', zipOf({ 'n\\': '', 'n\\a\\b': '', 'n\\c': '' }), ['a/b', 'c']],
    ['old Windows names', zipOf({ 'caf\x82': '' }, { encoding: 'latin1' }), ['café']],
    [
      "Finder's additions and accents",
      zipOf({ 'n/cafe\u0301': '', '__MACOSX/n/._a': '', '.DS_Store': '' }),
      ['caf\u00e9'],
    ],
  ] as const)('with %s is read', async ([, data, paths]) => {
    expect([...(await unpack(data)).members.keys()]).toEqual(paths)
  })

  test.for([
    ['leads out', zipOf({ 'a/../../b': '' })],
    ['leads out', zipOf({ 'C:\\b': '' })],
    ['leads out', tgzOf({ '/b': '' })],
    ['both a folder and', tgzOf({ a: { link: '..' }, 'a/b': '' })],
    ['encrypted', zipOf(NOTES, { flags: 1 })],
    ['checksum', zipOf(NOTES, { crc: 1 })],
    ['damaged or incomplete', zipOf(NOTES).subarray(0, -30)],
    ['damaged or incomplete', tgzOf(NOTES).subarray(0, -4)],
    ['damaged or incomplete', zipOf(NOTES, { size: 3 })],
    ['limit of 300 MB', zipOf(NOTES, { size: LIMITS.unpackedBytes + 1 })],
    ['limit of 300 MB', tgzOf({}, { path: 'a', type: 'File', size: LIMITS.unpackedBytes + 1 })],
    ['a web page', Buffer.from('\ufeff<!DOCTYPE html>')],
    ['no zip or tar', Buffer.from('Rar!')],
  ] as const)('is refused: %s', async ([cause, data]) => {
    await expect(unpack(data)).rejects.toThrow(cause)
  })

  test.for([zipOf, tgzOf])(
    'keeps modes and inner links, and names the rest',
    async (pack, { box }) => {
      writeFiles(box.path(), { secret: 'Mine.' })
      const files = {
        ...NOTES,
        'run.sh': { executable: 'echo hello\n' },
        'same.sh': { link: 'run.sh' },
        out: { link: box.path('secret') },
      }
      const data = pack(within('notes', files))
      const { stdout } = await box.satchel('add', saved(box, 'notes.skill', data), ALLOW, '--json')
      expect(stdout).toContain('out was left out: it is a link that leads out')
      expect(box.read(`${keyOf(box)}/same.sh`)).toBe('echo hello\n')
      expect(box.stat(`${keyOf(box)}/run.sh`).mode & 0o100).not.toBe(0)
      expect(JSON.stringify(box.skills())).not.toContain('Mine.')
    },
  )

  test('has its hard links as files, and its pipes named', async ({ box }) => {
    const data = tgzOf(
      NOTES,
      { path: 'copy.txt', type: 'Link', linkpath: 'SKILL.md' },
      { path: 'far', type: 'Link', linkpath: '../far' },
      { path: 'pipe', type: 'FIFO' },
    )
    expect([...(await unpack(data)).members.keys()]).toEqual(['SKILL.md', 'copy.txt'])
    const { json } = await box.satchel('discover', saved(box, 'a.tgz', data), '--json')
    expect(json.leftOut).toMatchObject([{ what: 'far' }, { what: 'pipe' }])
    expect(existsSync(box.home.satchel)).toBe(false)
  })

  test("is a stranger's: it waits for review, and names nothing on this machine", async ({
    box,
  }) => {
    const { url } = box.upstream(NOTES)
    const listed = marketplace([
      { name: 'own', source: './own' },
      { name: 'a', source: { source: 'url', url } },
      { name: 'b', source: { source: 'archive', url: saved(box, 'b.zip', zipOf(NOTES)) } },
      { name: 'c', source: { source: 'npm', package: 'c', version: 'file:..' } },
    ])
    const file = saved(box, 'm.zip', zipOf({ ...listed, ...within('own/skills/notes', NOTES) }))
    const { json } = await box.satchel('discover', file, '--json')
    expect([json.remote, json.leftOut.length]).toEqual([[], 3])
    expect((await box.satchel('add', file)).code).toBe(1)
    expect((await box.satchel('review', '--json')).json).toMatchObject([{ name: 'notes' }])
    expect(names(box)).toEqual([])
  })
})

describe('a local file', () => {
  const version = (lines: Record<number, string>, folder: string): Buffer =>
    zipOf({ [`${folder}/SKILL.md`]: longSkill('notes', lines) })

  test.for(['add', 'install'])(
    'given to %s is updated by a newer one',
    async (command, { box }) => {
      const first = saved(box, 'notes-1.0.zip', version({}, 'notes-1.0'))
      await box.satchel(command, first, ALLOW)
      rmSync(first)
      const file = `${keyOf(box)}/SKILL.md`
      box.edit({ [file]: longSkill('notes', { 2: 'Mine.' }) })
      expect((await box.satchel('sync')).code).toBe(0)

      const data = version({ 9: 'Theirs.' }, 'final')
      const second = saved(box, 'final (1).skill', data)
      const { stdout } = await box.satchel(command, second, ALLOW, '--json')
      rmSync(second)
      expect(stdout).toContain('takes the place of')
      expect(box.read(file)).toBe(longSkill('notes', { 2: 'Mine.', 9: 'Theirs.' }))
      expect(entries(box)).toMatchObject([
        { downloads: [{ address: second, sha256: sha256(data) }] },
      ])

      await box.satchel('undo')
      expect((await box.satchel('sync', ALLOW)).code).toBe(0)
      expect(box.read(file)).toBe(longSkill('notes', { 2: 'Mine.' }))
      expect((await box.satchel('rename', 'notes', 'jottings')).code).toBe(0)
      expect((await box.satchel('sync')).code).toBe(0)
      expect(names(box)).toEqual(['jottings'])
    },
  )

  test('is followed when it changes, unless it has become something else', async ({ box }) => {
    const file = saved(box, 'skill.zip', zipOf(NOTES))
    await box.satchel('add', file, ALLOW)
    saved(box, 'skill.zip', zipOf({ 'SKILL.md': skill('notes', 'Newer.\n') }))
    await box.satchel('sync', ALLOW)
    saved(box, 'skill.zip', zipOf({ 'SKILL.md': skill('other') }))
    expect((await box.satchel('sync', ALLOW, '--yes')).stdout).toContain('holds something else')
    expect(box.read(`${keyOf(box)}/SKILL.md`)).toContain('Newer.')
    await box.satchel('add', file, ALLOW)
    expect(listInstalled(box.home).map(({ entry }) => entry)).toEqual(['notes', 'other'])
  })

  test('of another plugin replaces nothing, though its skill has the same name', async ({
    box,
  }) => {
    for (const name of ['tea', 'cake']) {
      const data = zipOf({ ...pluginManifest({ name }), ...within('skills/notes', NOTES) })
      await box.satchel('add', saved(box, 'plugin.zip', data), ALLOW)
    }
    expect(
      entries(box)
        .map(({ name }) => name)
        .toSorted(),
    ).toEqual(['cake', 'tea'])
  })

  test('that is gone still gives a plugin that another needs', async ({ box }) => {
    const listed = marketplace(['a', 'b'].map((name) => ({ name, source: `./${name}` })))
    const skills = { 'a/skills/a/SKILL.md': skill('a'), 'b/skills/b/SKILL.md': skill('b') }
    const file = saved(box, 'm.zip', zipOf({ ...listed, ...skills }))
    await box.satchel('add', file, '--plugin', 'a', ALLOW)
    rmSync(file)
    const { plan } = await makePlan(box.home, { type: 'dependency', name: 'a', plugin: 'b' })
    expect(plan.entries).toMatchObject([{ name: 'b', items: [{ action: 'hold' }] }])
  })

  test('gives one of its skills by name', async ({ box }) => {
    const file = saved(box, 'p.zip', zipOf({ 'a/SKILL.md': skill('a'), 'b/SKILL.md': skill('b') }))
    await box.satchel('install', `${file}@b`, ALLOW)
    expect(names(box)).toEqual(['b'])
  })
})

describe('a URL', () => {
  test('may name one skill after an @, and archives within are named', async ({ box }) => {
    await using site = await serveSite({
      '/kit.zip': zipOf({ 'a/SKILL.md': skill('a'), 'b/SKILL.md': skill('b') }),
      '/both.zip': zipOf({ 'a.skill': zipOf(NOTES), 'b.skill': zipOf(NOTES) }),
    })
    const { json } = await box.satchel('discover', `${site.url}/kit.zip@b`, '--json')
    expect(json.asked.paths).toEqual(['b'])
    const { stderr } = await box.satchel('add', `${site.url}/both.zip`)
    expect(stderr).toContain('a.skill. It is an archive in an archive')
  })

  test('is followed to another host, updated, and held by its SHA-256', async ({ box }) => {
    const first = tgzOf(NOTES)
    await using store = await serveSite({ '/blob': first })
    await using site = await serveSite({ '/get/notes.skill': { redirect: `${store.url}/blob` } })
    const url = `${site.url}/get/notes.skill`
    expect((await box.satchel('install', url, ALLOW, '--json')).stdout).toContain('served by')
    store.pages['/blob'] = tgzOf({ 'SKILL.md': skill('notes', 'Newer.\n') })
    await box.satchel('sync', ALLOW)
    expect(box.read(`${keyOf(box)}/SKILL.md`)).toContain('Newer.')

    await using fetcher = new Fetcher(box.home)
    const { folder } = await fetcher.open({ archive: url, sha256: sha256(first) })
    expect(readFileSync(`${folder}/SKILL.md`, 'utf8')).toBe(NOTES['SKILL.md'])
    await expect(fetcher.read(`${url}#sha256=${sha256('')}`)).rejects.toThrow('not what was asked')
  })

  test('is refused by the size that it announces, and can be cancelled', async ({ box }) => {
    const controller = new AbortController()
    await using server = await serve(({ url }, response) => {
      const size = url === '/big.zip' ? LIMITS.downloadBytes + 1 : 1e6
      response.writeHead(200, { 'content-length': size }).write(Buffer.alloc(5e5))
    })
    await using fetcher = new Fetcher(box.home, { temporary: true })
    await expect(fetcher.read(`${server.url}/big.zip`)).rejects.toThrow('limit of 100 MB')
    const slow = fetcher.read(`${server.url}/slow.zip`, {
      signal: controller.signal,
      onProgress: ({ fraction }) => (fraction ? controller.abort() : undefined),
    })
    await expect(slow).rejects.toMatchObject({ name: 'AbortError' })
  })

  test("of a repository stays one, and so does GitHub's archive of it", async ({ box }) => {
    const { url } = box.upstream(NOTES, 'o/r.zip')
    box.upstream(NOTES, 'o/r.git', 'next/v2')
    await using site = await serveSite()
    const rules = [site.url, 'https://github.com'].map((host) => `insteadOf = ${host}/\n`)
    writeFiles(box.user, {
      '.gitconfig': `[url "${url.replace('o/r.zip', '')}"]\n${rules.join('')}`,
    })
    await using fetcher = new Fetcher(box.home, { temporary: true })
    const git = `${site.url}/o/r.zip`
    expect(await fetcher.sourceFor(git)).toEqual({ git })
    expect(
      await fetcher.sourceFor('https://github.com/o/r/archive/refs/heads/next/v2.zip'),
    ).toEqual({
      git: 'https://github.com/o/r.git',
      branch: 'next/v2',
    })
    box.configure({ name: 'kit', git })
    await box.satchel('sync')
    expect(names(box)).toEqual(['notes'])
  })
})
