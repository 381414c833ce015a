import { existsSync, readdirSync, readFileSync } from 'node:fs'
import path from 'node:path'
import { describe, expect } from 'vitest'
import { readFiles, skill, writeFiles } from '../../../testing/files.ts'
import { SATCHEL } from '../../../testing/sandbox.ts'
import { serve } from '../../../testing/server.ts'
import { discover, sync, test } from '../../../testing/test.ts'
import { Fetcher } from './fetcher.ts'

const KIT = { 'skills/a/SKILL.md': skill('a') }
const GITHUB = 'https://github.com/o/r.git'

describe('what a user pastes', () => {
  test.for([
    ['o/r', {}],
    ['  github.com/o/r/  ', {}],
    ['https://github.com/o/r?tab=readme#top', {}],
    ['o/r/skills@next/v2', { branch: 'next/v2', subdir: 'skills' }],
    ['https://github.com/o/r/tree/next/v2/skills/a', { branch: 'next/v2', subdir: 'skills/a' }],
    ['https://github.com/o/r/blob/main/skills/a/SKILL.md', { branch: 'main', subdir: 'skills/a' }],
  ] as const)('%s', async ([text, expected], { box }) => {
    box.serveAsGitHub()
    box.upstream(KIT, 'o/r.git').git('branch', 'next/v2')
    const { source, items } = await discover(box, text)
    expect(source).toEqual({ git: GITHUB, ...expected })
    expect(items).toMatchObject([{ name: 'a', selected: true }])
  })

  test.for(['', 'just words', '--upload-pack=x', 'ext::make x'])(
    '"%s" is refused',
    async (text, { box }) => {
      await expect(discover(box, text)).rejects.toMatchObject({ code: 'bad-source' })
    },
  )
})

describe('a source that cannot be fetched', () => {
  test('a wrong URL, branch or commit names what is wrong', async ({ box }) => {
    const { url } = box.upstream(KIT)
    box.configure(
      { name: 'a', git: `${url}-typo` },
      { name: 'b', git: url, branch: 'mian' },
      { name: 'c', git: url, commit: 'abcdef1' },
    )
    expect((await sync(box)).problems).toMatchObject([
      { message: `There is no git repository at ${url}-typo.` },
      {
        message: `${url} has no branch or tag "mian".`,
        hint: expect.stringContaining('It has main.'),
      },
      { message: `${url} has no commit abcdef1.` },
    ])
    expect(existsSync(box.home.skills)).toBe(false)
  })

  test('without git', async ({ box }) => {
    box.entry(KIT)
    const { code, stderr } = await box.run(process.execPath, [SATCHEL, 'sync'], {
      env: { PATH: box.folder },
    })
    expect(code).toBe(1)
    expect(stderr).toContain('git is not installed')
  })

  test('without a network', async ({ box }) => {
    await using server = await serve((request) => request.socket.destroy())
    await expect(discover(box, `${server.url}/r.git`)).rejects.toMatchObject({ code: 'network' })
  })

  test('a private repository fails at once, and its password is not shown', async ({ box }) => {
    await using server = await serve((_, response) =>
      response.writeHead(401, { 'www-authenticate': 'Basic' }).end(),
    )
    for (const url of [server.url, server.url.replace('//', '//me:hunter2@')]) {
      await expect(discover(box, `${url}/r.git`)).rejects.toMatchObject({
        code: 'no-access',
        message: `${server.url}/r.git is private or does not exist.`,
      })
    }
  })

  test('can be cancelled while it is silent', async ({ box }) => {
    const controller = new AbortController()
    await using server = await serve(() => controller.abort())
    await using fetcher = new Fetcher(box.home)
    await expect(
      fetcher.open({ git: `${server.url}/r.git` }, { signal: controller.signal }),
    ).rejects.toMatchObject({ name: 'AbortError' })
  })

  test.for(['skills/mine', '.', '..'])(
    'the folder %s of the home overlaps it',
    async (folder, { box }) => {
      box.edit({ 'mine/SKILL.md': skill('mine') })
      box.configure({ name: 'kit', path: folder })
      expect((await sync(box)).problems[0].message).toContain('overlaps the Hermes home')
      expect(box.skills()).toEqual({ 'mine/SKILL.md': skill('mine') })
    },
  )
})

test("the user's credential helper is used, and nothing secret is stored", async ({ box }) => {
  const upstream = box.upstream(KIT)
  upstream.git('update-server-info')
  await using server = await serve(({ headers, url = '' }, response) => {
    const file = path.join(upstream.folder, '.git', url.replace(/\?.*/, ''))
    if (headers.authorization !== `Basic ${btoa('me:hunter2')}`)
      response.writeHead(401, { 'www-authenticate': 'Basic' }).end()
    else if (existsSync(file)) response.end(readFileSync(file))
    else response.writeHead(404).end()
  })
  writeFiles(box.user, {
    '.gitconfig': '[credential]\nhelper = store\n',
    '.git-credentials': `${server.url.replace('//', '//me:hunter2@')}\n`,
  })
  box.configure({ name: 'kit', git: `${server.url}/` })
  expect((await sync(box)).names).toEqual(['a'])
  expect(JSON.stringify(readFiles(box.home.root))).not.toContain('hunter2')
})

test('nothing in a repository runs', async ({ box }) => {
  box.entry({ ...KIT, '.gitattributes': '* filter=mark\n' })
  const mark = box.path('ran').replaceAll('\\', '/')
  writeFiles(box.user, { '.gitconfig': `[filter "mark"]\nsmudge = touch ${mark}\n` })
  expect((await sync(box)).names).toEqual(['a'])
  expect(existsSync(mark)).toBe(false)
})

test('a damaged cache is fetched anew', async ({ box }) => {
  const upstream = box.entry(KIT)
  await sync(box)
  const root = path.join(box.home.satchel, 'cache')
  const [cache] = readdirSync(root).filter((name) => !name.endsWith('.lock'))
  writeFiles(path.join(root, cache, 'repository.git'), { objects: null })
  upstream.commit({ 'skills/a/SKILL.md': skill('a', 'New.\n') })
  expect((await sync(box)).actions).toEqual({ 'kit/a': 'update' })
})
