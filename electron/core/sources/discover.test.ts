import { describe, expect } from 'vitest'
import {
  agent,
  marketplace,
  pluginManifest,
  skill,
  writeFiles,
  type Files,
} from '../../../testing/files.ts'
import { discover, sync, test } from '../../../testing/test.ts'
import { claudeCodePlugins } from './claude-code-marketplaces.ts'

const at = (folder: string): Files => ({
  [`${folder}/SKILL.md`]: skill(folder.split('/').at(-1) ?? ''),
})

/** Each item as "kind path", in brackets if it is offered unticked. */
const LAYOUTS: [title: string, files: Files, expected: string[]][] = [
  [
    'default locations',
    {
      ...pluginManifest({ name: 'p' }),
      ...at('skills/a'),
      'agents/x/b.md': agent('b'),
      'commands/c.md': 'C.',
    },
    ['agent agents/x/b.md', 'command commands/c.md', 'skill skills/a'],
  ],
  [
    '"skills" adds, and "agents" and "commands" replace',
    {
      ...pluginManifest({
        name: 'p',
        skills: ['./more', './one'],
        agents: './b.md',
        commands: ['./do'],
      }),
      ...at('skills/a'),
      ...at('more/m'),
      ...at('one'),
      'b.md': agent('b'),
      'agents/old.md': agent('old'),
      'do/c.md': 'C.',
      'commands/old.md': 'Old.',
    },
    [
      '(agent agents/old.md)',
      '(command commands/old.md)',
      'agent b.md',
      'command do/c.md',
      'skill more/m',
      'skill one',
      'skill skills/a',
    ],
  ],
  [
    'a plugin that is one skill',
    { ...pluginManifest({ name: 'p' }), 'SKILL.md': skill('p') },
    ['skill .'],
  ],
  [
    'a repository that is one skill',
    { 'SKILL.md': skill('p'), 'references/a.md': 'A.' },
    ['skill .'],
  ],
  [
    'bare names under pluginRoot',
    {
      ...marketplace([{ name: 'p', source: 'p' }], { metadata: { pluginRoot: './plugins' } }),
      ...at('plugins/p/skills/a'),
    },
    ['skill plugins/p/skills/a'],
  ],
  [
    "an entry's paths merge with plugin.json",
    {
      ...marketplace([{ name: 'p', source: './p', skills: './x' }]),
      ...pluginManifest({ name: 'p', skills: './y' }, 'p'),
      ...at('p/x/a'),
      ...at('p/y/b'),
    },
    ['skill p/x/a', 'skill p/y/b'],
  ],
  [
    'a loose entry is the whole definition',
    {
      ...marketplace([{ name: 'p', source: './p', strict: false, skills: './x' }]),
      ...pluginManifest({ name: 'p', skills: './y' }, 'p'),
      ...at('p/x/a'),
      ...at('p/y/b'),
    },
    ['(skill p/y/b)', 'skill p/x/a'],
  ],
  [
    'entries that share the root list their own skills',
    {
      ...marketplace([{ name: 'p', source: './', skills: ['./skills/a'] }]),
      ...at('skills/a'),
      ...at('skills/b'),
    },
    ['(skill skills/b)', 'skill skills/a'],
  ],
  [
    'a root plugin that its marketplace lists by address',
    {
      ...marketplace([{ name: 'p', source: { source: 'github', repo: 'o/p' } }]),
      ...pluginManifest({ name: 'p' }),
      ...at('skills/a'),
    },
    ['skill skills/a'],
  ],
  [
    'groups, dot-folder groups, flat files and root folders',
    {
      ...at('skills/g/a'),
      ...at('skills/.curated/b'),
      'skills/c.md': '# C',
      ...at('d'),
      'team/e.md': agent('e', 'tools: Read\n'),
      'team/README.md': '# Team',
    },
    [
      'agent team/e.md',
      'skill d',
      'skill skills/.curated/b',
      'skill skills/c.md',
      'skill skills/g/a',
    ],
  ],
  [
    'items that are named like documentation',
    {
      'commands/changelog.md': 'C.',
      'commands/docs/gen.md': 'G.',
      'agents/readme-writer.md': agent('w'),
      'agents/CHANGELOG.md': '',
      'docs/commands/x.md': 'X.',
      'blog/post.md': skill('post'),
    },
    [
      '(agent blog/post.md)',
      'agent agents/readme-writer.md',
      'command commands/changelog.md',
      'command commands/docs/gen.md',
    ],
  ],
  ['a skill inside a skill', { ...at('skills/a'), ...at('skills/a/inner') }, ['skill skills/a']],
  [
    'decoys',
    {
      ...at('skills/a'),
      ...at('tests/fixtures/b'),
      ...at('template'),
      ...at('skills/deprecated/c'),
      ...at('.cursor/skills/a'),
    },
    [
      '(skill .cursor/skills/a)',
      '(skill skills/deprecated/c)',
      '(skill template)',
      '(skill tests/fixtures/b)',
      'skill skills/a',
    ],
  ],
  [
    'a link to elsewhere in the marketplace',
    {
      ...marketplace([{ name: 'p', source: './p' }]),
      ...at('common/a'),
      'p/skills/a': { link: '../../common/a' },
    },
    ['(skill common/a)', 'skill p/skills/a'],
  ],
]

describe('layouts', () => {
  test.for(LAYOUTS)('%s', async ([, files, expected], { box }) => {
    const { url, folder } = box.upstream(files)
    for (const source of [{ git: url }, { path: folder }]) {
      const { items } = await discover(box, source)
      const found = items.map(({ kind, path, selected }) =>
        selected ? `${kind} ${path}` : `(${kind} ${path})`,
      )
      expect(found.toSorted()).toEqual(expected)
    }
  })
})

describe('remote entries', () => {
  test('are listed, and fetched at their pin only when asked for', async ({ box }) => {
    box.serveAsGitHub()
    const remote = box.upstream({ ...at('skills/whole'), ...at('sub/skills/part') }, 'o/r.git')
    const sha = remote.git('rev-parse', 'HEAD')
    remote.commit({ 'sub/skills/part/SKILL.md': skill('part', 'Later.\n') })
    const { url } = box.upstream(
      marketplace([
        { name: 'a', source: { source: 'github', repo: 'o/r' } },
        {
          name: 'b',
          source: {
            source: 'git-subdir',
            url: 'https://github.com/o/r.git',
            path: 'sub',
            ref: 'main',
            sha,
          },
        },
      ]),
    )
    expect(await discover(box, { git: url })).toMatchObject({
      items: [],
      remote: [{ name: 'a' }, { name: 'b' }],
    })

    box.configure({ name: 'a', git: url, plugin: 'a' }, { name: 'b', git: url, plugin: 'b' })
    await sync(box, { allowCommunity: true })
    expect(box.skills()).toEqual({
      'a/whole/SKILL.md': skill('whole'),
      'b/part/SKILL.md': skill('part'),
    })
  })

  test('that would run a program or leave the repository are refused with a reason', async ({
    box,
  }) => {
    const { url } = box.upstream(
      marketplace([
        { name: 'a', source: { source: 'command', command: 'make' } },
        { name: 'b', source: { source: 'pip', package: 'b' } },
        { name: 'c', source: '../outside' },
        { name: 'd', source: './gone' },
        { name: 'e', source: { source: 'url', url: 'ext::make' } },
      ]),
    )
    const { leftOut, remote } = await discover(box, { git: url })
    expect(remote).toEqual([])
    expect(leftOut.map(({ why }) => why)).toEqual(
      ['program to run', 'kind "pip"', 'leads out', 'does not exist', 'not a remote git'].map(
        (cause) => expect.stringContaining(cause),
      ),
    )
  })
})

test("Claude Code's installed plugins are found, and followed to their next version", async ({
  box,
}) => {
  const install = (version: string) => {
    const installPath = box.path('user/.claude/plugins/cache/market/kit', version)
    writeFiles(installPath, { 'skills/a/SKILL.md': skill('a', version) })
    const record = { version: 2, plugins: { 'kit@market': [{ installPath, version }] } }
    writeFiles(box.user, { '.claude/plugins/installed_plugins.json': JSON.stringify(record) })
    return installPath
  }
  const path = install('1.0')
  expect(claudeCodePlugins()).toEqual([
    { name: 'kit', marketplace: 'market', version: '1.0', path, reference: path },
  ])
  box.configure({ name: 'kit', path })
  await sync(box)
  install('2.0')
  await sync(box)
  expect(box.read('kit/a/SKILL.md')).toBe(skill('a', '2.0'))
})
