import { execFileSync } from 'node:child_process'
import { expect } from 'vitest'
import { escapeCharacter } from '../../shared/command-line.ts'
import { marketplace, pluginManifest, readFiles, skill, type Files } from '../../testing/files.ts'
import { SATCHEL } from '../../testing/sandbox.ts'
import { test } from '../../testing/in-process.ts'
import { sync } from '../../testing/test.ts'
import { diffFiles } from '../core/changes/patch.ts'
import { table } from './terminal.ts'

const BREAKS = '\nFORGED\rFORGED\u0085FORGED\u2028FORGED\u2029FORGED'
const FORGED_LINE = /(^|[\n\r\u0085\u2028\u2029]) *FORGED/
const onPosix = test.skipIf(process.platform === 'win32')

function document(name: string, body: string): string {
  const fields = { name: name + BREAKS, description: `About${BREAKS}`, license: `MIT${BREAKS}` }
  const lines = Object.entries(fields).map(
    ([key, value]) => `${key}: ${JSON.stringify(value).replace(/[^ -~]/g, escapeCharacter)}`,
  )
  return `---\n${lines.join('\n')}\n---\n${body}\n`
}

const TOOL = `skills/tool${BREAKS}`
const SCRIPT = `run${BREAKS}.sh`
const HOSTILE: Files = {
  ...marketplace(
    [
      { name: `kit${BREAKS}`, source: './' },
      { name: `far${BREAKS}`, source: { source: 'github', repo: 'acme/far' } },
      { name: `gone${BREAKS}`, source: `../${BREAKS}` },
    ],
    { name: `market${BREAKS}` },
  ),
  ...pluginManifest({
    name: `kit${BREAKS}`,
    license: BREAKS,
    skills: [`./none${BREAKS}`, './skills'],
  }),
  '.mcp.json': JSON.stringify({
    mcpServers: { [`server${BREAKS}`]: { command: 'node', args: [BREAKS], env: { A: BREAKS } } },
  }),
  [`${TOOL}/SKILL.md`]: document('tool', `Body${BREAKS}`),
  [`${TOOL}/${SCRIPT}`]: `sudo ls${BREAKS}\n`,
  [`${TOOL}/link${BREAKS}`]: { link: '../../../out' },
  [`agents/helper${BREAKS}.md`]: document('helper', 'You are a helper.'),
  [`commands/go${BREAKS}.md`]: document('go', 'Go.'),
}

onPosix('no name or text of a repository starts a line', { timeout: 120_000 }, async ({ box }) => {
  box.serveAsGitHub()
  const upstream = box.upstream(HOSTILE, 'acme/kit.git')
  async function shows(...args: string[]) {
    const { stdout, stderr } = await box.satchel(...args, '--log-level', 'debug')
    expect.soft(stdout + stderr, args.join(' ')).not.toMatch(FORGED_LINE)
    expect.soft(stdout + stderr, args.join(' ')).toMatch(/FORGED/i)
    return stdout
  }

  await shows('discover', 'acme/kit')
  await shows('scan', `${upstream.folder}/${TOOL}`)
  await shows('mcp', 'offers', 'acme/kit')
  await shows('add', 'acme/kit')
  await shows('review')
  const waiting = (await box.satchel('review', '--json')).json
  expect(waiting).toHaveLength(3)
  const { key } = waiting.find((item: { name: string }) => item.name.startsWith('tool'))
  expect(await shows('review', key, '--files')).toContain('\n│ Body\n│ FORGED')

  await shows('sync', '--allow-community')
  await shows('list')
  await shows('inspect', key.split('/')[0])
  await shows('installed')
  await box.satchel('tap', 'add', 'acme/kit')
  await shows('search', 'tool')
  await shows('compose', 'tool', '--offline')

  box.edit({
    [`${key}/${SCRIPT}`]: 'mine\n',
    [`own${BREAKS}/SKILL.md`]: `---\nname: "own\\nFORGED"\n---\n`,
  })
  upstream.commit({ [`${TOOL}/${SCRIPT}`]: 'theirs\n' })
  await shows('sync')
  expect(await shows('review', key)).toContain('\n│ +theirs\n')
  const asked = await box.run('script', ['-qc', '"$NODE" "$CLI" sync', '/dev/null'], {
    input: 'n\n',
    env: { NODE: process.execPath, CLI: SATCHEL },
  })
  expect(asked.stdout).toContain('Allow this version?')
  expect(asked.stdout).not.toMatch(FORGED_LINE)

  await shows('sync', '--allow-community')
  await shows('status', '--all')
  await shows('diff', key)
  await shows('doctor')
  await shows('history')
  const installation = (await box.satchel('history', key, '--json')).json.at(-1)
  await shows('history', '--show', String(installation.id))
  await shows('undo', String(installation.id))
})

test('a file whose contents are gone is named on one line', () => {
  expect(diffFiles('a\nb', { hash: 'gone', mode: 0 }, undefined, () => undefined)).toBe(
    'The contents of "a\\nb" are no longer kept.\n',
  )
})

onPosix('JSON keeps the true values', async ({ box }) => {
  const { json, stdout } = await box.satchel('discover', box.upstream(HOSTILE).url, '--json')
  expect(json.items.map(({ path }: { path: string }) => path)).toContain(TOOL)
  expect(stdout).not.toMatch(FORGED_LINE)
})

onPosix('git applies a patch whatever its files are called', async ({ box }) => {
  const names = [SCRIPT, 'a\u001Bb', 'a\t"b"\\', 'é b']
  const filled = (folder: string, text: string) =>
    Object.fromEntries(names.map((name) => [`${folder}/${name}`, text]))
  const upstream = box.entry({ 'skills/a/SKILL.md': skill('a'), ...filled('skills/a', 'old\n') })
  await sync(box)
  box.edit(filled('kit/a', 'new\n'))
  const { stdout } = await box.satchel('diff', 'a', '--patch')
  expect(stdout).not.toMatch(FORGED_LINE)
  execFileSync('git', ['apply'], { cwd: upstream.folder, input: stdout })
  expect(readFiles(upstream.folder)).toMatchObject(filled('skills/a', 'new\n'))
})

test('a table stays aligned when its cells hold tabs and line breaks', () => {
  expect(
    table([
      ['a\tb\n', 'x'],
      ['c', 'y'],
    ]),
  ).toEqual([String.raw`a\u0009b\u000a  x`, 'c               y'])
})
