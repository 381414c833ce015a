import { existsSync, readdirSync } from 'node:fs'
import path from 'node:path'
import { describe, expect } from 'vitest'
import { aitherStandIn, validateSkills } from '../../../../testing/aither.ts'
import { corpusRepository, TRUE_COUNTS } from '../../../../testing/corpus.ts'
import { agent, readFiles, skill, writeFiles } from '../../../../testing/files.ts'
import { Hermes } from '../../../../testing/hermes.ts'
import { test } from '../../../../testing/in-process.ts'
import { Repository } from '../../../../testing/repository.ts'
import { Sandbox } from '../../../../testing/sandbox.ts'
import { states, sync } from '../../../../testing/test.ts'
import { parseMarkdown } from '../../base/text/frontmatter.ts'
import { readState } from '../../store/state.ts'

/** The files of a skill, its SKILL.md without the frontmatter. */
function contentOf(folder: string) {
  const files = readFiles(folder)
  return { ...files, 'SKILL.md': parseMarkdown(files['SKILL.md']).body }
}

const faults = async (box: Sandbox, folder: string) =>
  Object.entries(await validateSkills(box, folder)).filter(([, errors]) => errors.length > 0)

test(
  'real skills, agents and commands pass the reference validator, and import back the same',
  { timeout: 600_000 },
  async ({ box, needs }) => {
    needs('corpus', 'aither')
    box.configure(
      ...Object.keys(TRUE_COUNTS)
        .filter((name) => process.env.SATCHEL_LOAD_ALL || /2026-04|official|awskills/.test(name))
        .map((name) => ({
          name,
          git: corpusRepository(name, box.folder).url,
        })),
    )
    const { items } = await sync(box)
    const { json, code } = await box.satchel('export', '--dir', 'out', '--plugin', '--json')
    expect([code, json.skills.length]).toEqual([0, items.length])
    expect(await faults(box, box.path('out/skills'))).toEqual([])

    using other = new Sandbox()
    other.configure({ name: 'back', path: box.path('out') })
    expect((await sync(other)).problems).toEqual([])
    const originals = new Map(items.map(({ name, key }) => [name, path.join(box.home.skills, key)]))
    const returned = new Map(
      readState(other.home)
        .items.values()
        .map(({ upstream, key }) => [upstream.stem, path.join(other.home.skills, key)]),
    )
    for (const { name, original } of json.skills)
      expect(contentOf(returned.get(name) ?? ''), name).toEqual(
        contentOf(originals.get(original) ?? ''),
      )
  },
)

test('odd skills are made to fit, and each adaptation is reported', async ({ box, needs }) => {
  needs('aither', 'hermes')
  box.edit({
    'a/SKILL.md': `---\nname: My Skill!\ndescription: ${'Long --- text. '.repeat(99)}\nversion: 1.10\nplatforms: [linux]\nallowed-tools: [Read, "Bash(git add:*)"]\ncompatibility: ${'x'.repeat(501)}\nmetadata:\n  id: 012\n  hermes: {tags: [a, b]}\n---\nBody\n`,
    'a/scripts/run.sh': { executable: 'echo' },
    'a/.env.production': 'KEY=hush',
    'a/id': '-----BEGIN OPENSSH PRIVATE KEY-----',
    'a/away': { link: box.user },
    'a/inner/SKILL.md': skill('inner'),
    'b/SKILL.md': skill('my-skill').replaceAll('\n', '\r\n'),
    'bare/SKILL.md': 'Just a line.\n',
    'broken/SKILL.md': '\uFEFF---\nname: 日本語\ndescription: Use when: "x\n---\n',
    'latin/SKILL.md': Buffer.from('caf\xE9', 'latin1'),
  })
  const { json, code } = await box.satchel('export', '--dir', 'out', '--json')
  expect([code, json.leftOut]).toMatchObject([1, [{ name: 'latin' }]])
  expect(await validateSkills(box, box.path('out/skills'))).toEqual({
    bare: [],
    'my-skill': [],
    'my-skill-2': [],
    日本語: [],
  })
  const odd = json.skills.find(({ original }: { original: string }) => original === 'My Skill!')
  expect(odd.adaptations.join('\n')).toMatch(
    /Renamed[^]*cut[^]*compatibility[^]*allowed-tools[^]*version, platforms[^]*\.env[^]*away/,
  )
  const files = readFiles(box.path('out/skills/my-skill-2'))
  expect(Object.keys(files)).toEqual(['SKILL.md', 'inner/SKILL.md', 'scripts/run.sh'])
  expect(parseMarkdown(Buffer.from(files['SKILL.md'], 'latin1').toString()).fields).toMatchObject({
    description: expect.stringMatching(/^Long --- text/),
    'allowed-tools': 'Read Bash(git add:*)',
    metadata: { id: '012', version: '1.10', 'hermes.tags': '["a","b"]' },
  })

  expect((await box.satchel('export', 'My Skill!', '--json')).json.skills).toMatchObject([
    { name: 'my-skill-2' },
  ])

  using other = new Sandbox()
  writeFiles(other.home.root, {
    'config.yaml': JSON.stringify({ skills: { external_dirs: [box.path('out/skills')] } }),
  })
  expect(await new Hermes(other).view(['my-skill-2', 'bare'])).toMatchObject({
    'my-skill-2': { success: true },
    bare: { success: true },
  })
})

test('the tree carries its licence, and works as a tap and as a plugin', async ({ box }) => {
  box.entry({ 'skills/a/SKILL.md': skill('a'), 'agents/b.md': agent('b'), LICENSE: 'MIT License' })
  await sync(box)
  const tree = new Repository(box.path('upstream/me/pack.git'))
  await box.satchel('export', '--dir', tree.folder, '--plugin', 'My Pack')
  expect(readFiles(tree.folder)['licenses/kit/LICENSE']).toBe('MIT License')
  tree.commit()
  box.serveAsGitHub()
  await box.satchel('tap', 'add', 'me/pack')
  expect((await box.satchel('search', '--json')).json).toMatchObject([
    { name: 'a' },
    { name: 'kit-agent-b' },
    { name: 'my-pack', kind: 'plugin' },
  ])
  expect((await box.satchel('discover', tree.folder, '--json')).json.plugins).toMatchObject([
    { name: 'my-pack' },
  ])
})

test("a second export updates its own files, and replaces nobody else's unasked", async ({
  box,
}) => {
  box.edit({ 'a/SKILL.md': skill('a') })
  const exported = () => readFiles(box.path('out/skills'))['a/SKILL.md']
  await box.satchel('export', '--dir', 'out', '--dry-run')
  expect(existsSync(box.path('out'))).toBe(false)
  await box.satchel('export', '--dir', 'out')
  box.edit({ 'a/SKILL.md': skill('a', 'Newer') })
  await box.satchel('export', '--dir', 'out')
  expect(exported()).toContain('Newer')

  writeFiles(box.path('out'), { 'skills/a/SKILL.md': 'Mine' })
  expect([(await box.satchel('export', '--dir', 'out')).code, exported()]).toEqual([1, 'Mine'])
  await box.satchel('export', '--dir', 'out', '--replace')
  expect(exported()).toContain('Newer')
  await box.satchel('undo')
  expect([exported(), readdirSync(box.path('out')).toSorted(), await states(box)]).toEqual([
    'Mine',
    ['.satchel-export.json', 'skills'],
    { a: 'unmanaged' },
  ])
  expect((await box.satchel('export', '--dir', box.home.root)).stderr).toContain('twice')
})

test('History names no folder that a download takes away again', async ({ box }) => {
  box.edit({ 'a/SKILL.md': skill('a') })
  await box.satchel('export', '--dir', path.join(box.home.satchel, 'transfers/outbox/out'))
  expect((await box.satchel('history', '--json')).json.at(-1).title).toBe(
    'Export 1 skill for a download',
  )
})

test('without a folder it prints JSON', async ({ box }) => {
  box.edit({ 'a/SKILL.md': skill('a'), 'a/x.bin': Buffer.from([255]), 'b/SKILL.md': skill('b') })
  expect(JSON.parse((await box.satchel('export', 'a')).stdout).skills).toMatchObject([
    {
      name: 'a',
      description: 'About a.',
      body: '\nHow to a.\n',
      files: [{ encoding: 'utf8' }, { encoding: 'base64', content: '/w==' }],
    },
  ])
})

test('a skill is sent to each harness, and stays for the user alone in Claude Code', async ({
  box,
}) => {
  box.edit({
    'a/SKILL.md': skill('a', 'See ${HERMES_SKILL_DIR}/x').replace(
      '---\n\n',
      'disable-model-invocation: true\n---\n',
    ),
  })
  for (const target of ['claude', 'project', 'adk'])
    await box.satchel('send', 'a', '--target', target)
  const files = readFiles(box.folder)
  expect(files['user/.claude/skills/a/SKILL.md']).toMatch(
    /\ndisable-model-invocation: true\n[^]*\$\{CLAUDE_SKILL_DIR\}/,
  )
  expect(files['.claude/skills/a/SKILL.md']).toBe(files['user/.claude/skills/a/SKILL.md'])
  expect(files['user/.aither/skills/a/SKILL.md']).toContain('name: a')
})

test("sending again updates Satchel's own copy, and no other", async ({ box }) => {
  const copy = '.claude/skills/a/SKILL.md'
  const send = (body: string, ...flags: string[]) => {
    box.edit({ 'a/SKILL.md': skill('a') + body })
    return box.satchel('send', 'a', '--target', 'claude', ...flags)
  }
  writeFiles(box.user, { [copy]: 'Foreign' })
  expect((await send('One')).stderr).toContain('Something else is at')
  await send('One', '--replace')
  await box.satchel('undo')
  expect((await send('One')).stderr).toContain('Nothing was written')

  await send('One', '--replace')
  expect((await send('Two', '--json')).json).toMatchObject({ updated: ['a'], inTheWay: [] })
  expect(readFiles(box.user)[copy]).toBe(`${skill('a')}Two`)

  writeFiles(box.user, { [copy]: 'Edited' })
  expect((await send('Three')).stderr).toContain('since Satchel wrote there')
  expect(readFiles(box.user)[copy]).toBe('Edited')
})

test('in an export for Hermes users, platforms, tags and toolsets stay in effect', async ({
  box,
  needs,
}) => {
  needs('hermes')
  const withKeys = (name: string, keys: string) => skill(name).replace('\n---', `\n${keys}\n---`)
  box.edit({
    'a/SKILL.md': withKeys('Big Name', 'metadata:\n  hermes:\n    tags: [bread]'),
    'b/SKILL.md': withKeys('elsewhere', 'platforms: [plan9]'),
    'c/SKILL.md': withKeys('needy', 'metadata: {hermes: {requires_toolsets: [browser]}} # why'),
  })
  expect((await box.satchel('export', '--dir', 'out')).stdout).toContain('for Hermes users')
  await box.satchel('export', '--dir', 'out', '--for-hermes')
  using other = new Sandbox()
  other.edit(readFiles(box.path('out/skills')))

  expect(other.read('needy/SKILL.md')).toBe(box.read('c/SKILL.md'))
  expect(await new Hermes(other).view(['big-name', 'elsewhere', 'needy'])).toMatchObject({
    'big-name': { tags: ['bread'] },
    elsewhere: { success: false, error: expect.stringContaining('platform') },
    needy: { metadata: { hermes: { requires_toolsets: ['browser'] } } },
  })
})

describe('what adk has learned', () => {
  const learned = {
    name: 'Tidy ../the Desk',
    description: 'Clear: it',
    steps: ['Sort', 'Wipe'],
    tools_used: ['shell'],
    tags: [],
    success_count: 3,
    version: 1,
  }

  test('comes from the real adk, through review', async ({ box, needs }) => {
    needs('aither')
    await using _ = await aitherStandIn(box)
    writeFiles(box.user, { '.aither/skills/tidy.json': JSON.stringify(learned) })
    expect((await box.satchel('import-adk', '--dry-run')).stdout).toContain('tidy-the-desk')
    expect(readFiles(box.home.root)).toEqual({})
    expect([(await box.satchel('import-adk')).code, box.skills()]).toEqual([1, {}])
    const [{ name, digest }] = (await box.satchel('review', '--json')).json
    await box.satchel('approve', name, '--digest', digest)
    expect(box.read('adk/tidy-the-desk/SKILL.md')).toMatch(
      /"Clear: it"[^]*1\. Sort\n2\. Wipe[^]*shell/,
    )
  })

  test('adds up over imports, and a broken export changes nothing', async ({ box }) => {
    const importing = (skills: object[]) => {
      writeFiles(box.folder, {
        'e.json': `A newer adk is out.\n${JSON.stringify({ skills }, null, 2)}`,
      })
      return box.satchel('import-adk', 'e.json', '--allow-community')
    }
    await importing([learned])
    await importing([{ ...learned, name: 'b' }])
    expect((await importing([{ ...learned, name: 'c' }, { name: 'd' }])).stderr).toContain(
      'Skill 2',
    )
    expect(Object.keys(box.skills())).toEqual(['adk/b/SKILL.md', 'adk/tidy-the-desk/SKILL.md'])
  })
})
