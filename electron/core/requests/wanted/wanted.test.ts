import { existsSync } from 'node:fs'
import { describe, expect } from 'vitest'
import { asOneLine } from '../../../../shared/pasted.ts'
import { zipOf } from '../../../../testing/archives.ts'
import { agent, marketplace, skill, writeFiles } from '../../../../testing/files.ts'
import { test } from '../../../../testing/in-process.ts'
import type { Sandbox } from '../../../../testing/sandbox.ts'
import { serve } from '../../../../testing/server.ts'
import { Fetcher } from '../../sources/fetcher.ts'
import { listInstalled } from '../install/install.ts'
import { discoverWanted } from './discover.ts'
import { readWanted } from './wanted.ts'

const [A, B, C] = ['tea/skills/a', 'tea/skills/b', 'cake/skills/c']
const FORGE = 'https://forge.example.com'

/** `o/r` on GitHub and on a forge. Its branch `next/v2` and its tag `b` have one more skill. */
function upstream(box: Sandbox) {
  const repository = box.upstream(
    {
      ...marketplace(
        ['tea', 'cake'].map((name) => ({ name, source: `./${name}` })),
        { name: 'shop' },
      ),
      [`${A}/SKILL.md`]: skill('a'),
      [`${B}/SKILL.md`]: skill('b'),
      [`${C}/SKILL.md`]: skill('Carrot Cake'),
      'tea/agents/taster.md': agent('taster'),
    },
    'o/r.git',
  )
  repository.git('checkout', '-qb', 'next/v2')
  const commit = repository.commit({ 'tea/skills/new/SKILL.md': skill('new') })
  repository.git('tag', 'b')
  repository.git('checkout', '-q', 'main')
  const hosts = ['https://github.com/', `${FORGE}/`, 'git@forge.example.com:']
  const base = repository.url.replace(/o\/r\.git$/, '')
  writeFiles(box.user, {
    '.gitconfig': `[url "${base}"]\n${hosts.map((host) => `insteadOf = ${host}\n`).join('')}`,
  })
  return commit
}

function reader(box: Sandbox) {
  const fetcher = new Fetcher(box.home, { temporary: true })
  const read = async (text: string) =>
    discoverWanted(fetcher, await readWanted(box.home, fetcher, text, {}), {})
  return Object.assign(read, { [Symbol.asyncDispose]: () => fetcher[Symbol.asyncDispose]() })
}

const installed = (box: Sandbox) => listInstalled(box.home).map(({ name }) => name)

describe('what a text names', () => {
  test('skills', async ({ box }) => {
    upstream(box)
    await using read = reader(box)
    for (const [text, ...paths] of [
      ['o/r@a', A],
      ['o/r/a', A],
      ['o/r#next/v2@new', 'tea/skills/new'],
      ['https://www.skills.sh/o/r/carrot-cake', C],
      ['skills-sh/o/r/a', A],
      ['npx skills add o/r', A, B, C],
      ['$ npx -y skills@latest add o/r@a -gy # the best one', A],
      ['`bunx skills add https://github.com/o/r --skill=b`', B],
      ['- Run `pnpm dlx skills add o/r -s a b -a codex cursor` first.', A, B],
      ['```sh\r\nnpx skills add o/r \\\r\n  --skill "Carrot Cake"\r\n```', C],
      ['npx skills add o/r -s a npx skills add github:o/r -s b', A, B],
      ["npx skills add -g o/r/tea --skill '*' 2>/dev/null", A, B],
      [`npx skills add o/r/${A}\nnpx skills add o/r/${C}`, A, C],
      [`hermes skills install o/r/${B} --force`, B],
      [`/skills install https://raw.githubusercontent.com/o/r/main/${A}/SKILL.md`, A],
      ['hermes skills tap add o/r && hermes skills install b', B],
      ['hermes -p work skills install o/r/b', B],
      ['npx --package=skills skills add git+https://github.com/o/r.git -s b', B],
      ['git clone --depth 1 https://github.com/o/r.git\ncd r\nnpx skills add . -s b', B],
    ])
      for (const form of new Set([text, asOneLine(text)]))
        expect((await read(form)).asked, form).toEqual({
          paths: expect.toSatisfy((own: string[]) => `${own.toSorted()}` === `${paths.toSorted()}`),
          plugins: [],
        })
  })

  test('plugins', async ({ box }) => {
    upstream(box)
    writeFiles(box.user, {
      '.claude/plugins/known_marketplaces.json': '{"known": {"source": {"repo": "o/r"}}}',
    })
    box.upstream(
      marketplace([{ name: 'tea', source: { source: 'github', repo: 'o/r' } }]),
      'o/m.git',
    )
    await using read = reader(box)
    for (const text of ['/plugin marketplace add o/r', '/plugin install o/r'])
      expect((await read(text)).asked, text).toBeUndefined()
    for (const text of [
      '# Add it\n/plugin marketplace add o/r\n\n# Then\n> /plugin install tea@shop',
      '/plugin marketplace add o/r /plugin install tea',
      'claude plugin marketplace add o/r; claude plugin install tea@shop --scope user',
      'claude plugin install tea --marketplace o/r',
      '/plugin install tea@o/r',
      'claude plugin install o/m/tea',
      '/plugin install tea@known',
      '/plugin install known/tea',
      '/plugin marketplace add o/r\n/plugin install shop/tea',
    ])
      expect((await read(text)).asked, text).toEqual({ paths: [], plugins: ['tea'] })
  })

  test('versions and folders', async ({ box }) => {
    const commit = upstream(box)
    await using read = reader(box)
    const next = { branch: 'next/v2' }
    for (const [text, expected] of [
      ['o/r@b', { branch: 'b' }],
      [`o/r#${commit}`, { commit }],
      ['https://github.com/o/r.git#next/v2', next],
      ['https://github.com/o/r#next/v2', next],
      ['[The kit](https://github.com/o/r/tree/next/v2)', next],
      ['git clone -b next/v2 https://github.com/o/r', next],
      ['git clone -b b https://github.com/o/r.git x\n/plugin install --path ./x/', { branch: 'b' }],
      ['git@forge.example.com:o/r.git#next/v2', next],
      [`${FORGE}/o/r/src/branch/next/v2/tea`, { ...next, subdir: 'tea' }],
      [`${FORGE}/o/r/src/tag/b/tea/skills/new/SKILL.md`, { branch: 'b', subdir: 'tea/skills/new' }],
      [`${FORGE}/o/r/src/commit/${commit}`, { commit }],
    ] as const) {
      const found = await read(text)
      expect(found, text).toMatchObject({ source: expected, commit, notes: [] })
    }
  })

  test('a plugin of a tap, by its name alone', async ({ box }) => {
    upstream(box)
    await box.satchel('tap', 'add', 'o/r')
    await box.satchel('tap', 'update')
    await using read = reader(box)
    for (const text of ['/plugin install tea', '/plugin install tea@shop'])
      expect((await read(text)).asked, text).toEqual({ paths: [], plugins: ['tea'] })
  })

  test('a place on this disk', async ({ box }) => {
    const repository = box.upstream({ 'skills/a/SKILL.md': skill('a') }, 'c#/my @kit')
    repository.git('branch', 'next')
    const { folder } = repository
    writeFiles(box.user, { attachment: zipOf({ 'SKILL.md': skill('z') }) })
    await using read = reader(box)
    for (const [text, expected] of [
      [`"${folder}#next"`, { source: { git: folder, branch: 'next' } }],
      [`${folder}@a`, { source: { path: folder }, asked: { paths: ['skills/a'] } }],
      [`/plugin install --path "${folder}"`, { source: { path: folder } }],
      ['~/attachment', { items: [{ name: 'z' }] }],
    ] as const)
      expect(await read(text), text).toMatchObject(expected)
  })

  test('what has no effect is named, without secrets', async ({ box }) => {
    upstream(box)
    await using read = reader(box)
    for (const [text, ...parts] of [
      ['https://github.com/o/r/issues#top', '/issues', '#top'],
      ['TOKEN=hunter2 npx skills add o/r -a codex -y --odd', '-a codex', '-y', '--odd', 'TOKEN=…"'],
      [
        '/plugin marketplace add o/r\n/plugin install tea@other\n/reload-plugins',
        '/reload',
        '@other',
      ],
    ])
      expect((await read(text)).notes).toEqual(parts.map((part) => expect.stringContaining(part)))
  })

  test('what cannot be honoured is refused', async ({ box }) => {
    upstream(box)
    await using read = reader(box)
    for (const [text, cause] of [
      ['o/r@mian', 'no branch, tag or skill "mian"'],
      ['https://github.com/o/r.git#mian', 'no branch or tag "mian"'],
      ['https://github.com/o/r/pull/3', 'pull/3'],
      ['./gone.zip', 'There is no file'],
      ['gone.skill', 'There is no file'],
      ['https://skills.sh/o', 'names no repository'],
      ['npx skills add', 'names nothing'],
      ['npx skills add npm:../kit', 'not the name of an npm package'],
      ['npx skills add o/r --skill', '--skill has no value'],
      ['npx skills add o/r --skill <name>', '<name> is a placeholder'],
      ['npx skills add o/r -s a z', 'no skill "z"'],
      ['npx skills add o/r --depth 3', 'the flag --depth'],
      ['npx skills add o/r\nnpx skills add o/other', 'names 2 sources'],
      ['npx skills remove a', 'installs no skill'],
      ['hermes skills install clawhub/a', 'registry (clawhub)'],
      ['/plugin install tea@nowhere', 'marketplace "nowhere"'],
      ['/plugin install {plugin-name}@shop', 'is a placeholder'],
      ['/plugin install --path no/where', 'There is no folder'],
      ['/plugin install pie@o/r', 'no plugin "pie"'],
      ['x'.repeat(10_001), 'longer than the limit'],
    ])
      await expect(read(text), text).rejects.toThrow(cause)
  })
})

describe('on the command line', () => {
  test('add takes just what is named, adds to it later, and runs nothing', async ({ box }) => {
    upstream(box)
    const add = (text: string) => box.satchel('add', text, '--allow-community')
    const { stderr } = await add('npx skills add o/r -s a && touch ran')
    expect(stderr).toContain('"touch ran" was not run')
    expect([installed(box), existsSync(box.path('ran'))]).toEqual([['a'], false])
    await add('skills.sh/o/r/b')
    expect(installed(box)).toEqual(['a', 'b'])
    expect((await add('npx skills add o/r --list')).stderr).toContain('only lists')
    await box.satchel('install', '/plugin install cake@shop', '--allow-community')
    expect(installed(box)).toHaveLength(3)
  })

  test('add takes several sources in one plan, but no collection that goes unused', async ({
    box,
  }) => {
    upstream(box)
    box.upstream({ 'SKILL.md': skill('other') }, 'o/other.git')
    box.upstream({ 'SKILL.md': skill('idle') }, 'o/idle.git')
    const text = '/plugin marketplace add o/idle\nnpx skills add o/r -s a\nnpx skills add o/other'
    const { stderr } = await box.satchel('add', text, '--allow-community')
    expect(installed(box).toSorted()).toEqual(['a', 'other'])
    expect(stderr).toContain('o/idle was not used')
    await box.satchel('undo')
    expect(installed(box)).toEqual([])
  })

  test('the whole after a part doubles nothing, and names what it leaves', async ({ box }) => {
    upstream(box)
    const add = (text: string) => box.satchel('add', text, '--allow-community')
    await box.satchel('install', 'o/r@carrot-cake', '--allow-community')
    expect((await add('o/r@carrot-cake')).code).toBe(0)
    await add('o/r@a')
    expect((await add('o/r')).stderr).toContain(B)
    expect(installed(box)).toHaveLength(2)
    await add('/plugin install tea@o/r')
    expect(installed(box)).toEqual(expect.arrayContaining(['a', 'b']))
  })

  test('install takes several skills, and their flags allow nothing', async ({ box }) => {
    upstream(box)
    const line = 'npx skills add o/r#next/v2 -s a new -y'
    const { code, stderr } = await box.satchel('install', line)
    expect([code, installed(box)]).toEqual([1, []])
    expect(stderr).toContain('-y was not used')
    await box.satchel('install', line, '--allow-community')
    await box.satchel('install', `${FORGE}/o/r/src/branch/main/${B}/SKILL.md`, '--allow-community')
    expect(installed(box)).toEqual(['a', 'b', 'new'])
  })

  test('a folder may have a # in its name, and a lone file is a source too', async ({ box }) => {
    upstream(box)
    box.upstream({ 'skills/c#/SKILL.md': skill('sharp') }, 'o/dotnet.git')
    await using server = await serve(({ url = '' }, response) =>
      response.end(skill(url.split('/')[1])),
    )
    await box.satchel('install', 'o/dotnet/skills/c#', '--allow-community')
    for (const [command, name] of [
      ['add', 'one'],
      ['add', 'two'],
      ['install', 'three'],
    ])
      await box.satchel(
        command,
        `hermes skills install ${server.url}/${name}/SKILL.md`,
        '--allow-community',
      )
    expect(installed(box).toSorted()).toEqual(['one', 'sharp', 'three', 'two'])
  })

  test('a version that cannot be kept is refused', async ({ box }) => {
    const commit = upstream(box)
    await box.satchel('install', 'o/r@a', '--allow-community')
    expect((await box.satchel('install', `o/r#${commit}@a`)).stderr).toContain('not pinned')
    expect((await box.satchel('tap', 'add', 'o/r#b')).stderr).toContain('cannot be held at "b"')
  })
})
