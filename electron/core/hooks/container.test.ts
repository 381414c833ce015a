// The real Hermes, shown its home under another path and without Satchel's programs.
import { chownSync, copyFileSync, existsSync, readFileSync, renameSync, statSync } from 'node:fs'
import path from 'node:path'
import { expect, vi } from 'vitest'
import type { DoctorFinding } from '../../../shared/doctor.ts'
import { skill, writeFiles } from '../../../testing/files.ts'
import { Hermes } from '../../../testing/hermes.ts'
import { SMALL_LIBRARY } from '../../../testing/library.ts'
import { RTK, rtkSample, terminalOutput } from '../../../testing/rtk.ts'
import { SATCHEL, type Sandbox } from '../../../testing/sandbox.ts'
import { sync, test } from '../../../testing/test.ts'
import { Doctor } from '../doctor/doctor.ts'
import { refreshLauncher } from './launcher.ts'
import { carriedEngineFolder } from './mount.ts'

const TURN: [string, object] = ['pre_llm_call', { user_message: 'write the release notes' }]
const OUTPUT = terminalOutput(rtkSample('pytest -v'))

/** The container has only `programs`, and the home at `data`. The folder `host` is out of its sight. */
async function inContainer(
  box: Sandbox,
  programs: Record<string, string>,
  ...calls: (typeof TURN)[]
) {
  const moves = [
    [box.home.root, box.path('data')],
    [box.path('host'), box.path('unseen')],
  ] as const
  for (const [name, link] of Object.entries(programs))
    writeFiles(box.path('bin'), { [name]: { link } })
  for (const [from, to] of moves) renameSync(from, to)
  vi.stubEnv('HERMES_HOME', box.path('data')).stubEnv('PATH', box.path('bin'))
  try {
    return (await new Hermes(box).probe<{ returned: unknown[] }[]>('run_logged_hooks', calls)).map(
      ({ returned }) => returned,
    )
  } finally {
    vi.unstubAllEnvs()
    for (const [from, to] of moves) renameSync(to, from)
  }
}

function warnings(findings: readonly DoctorFinding[]): Record<string, string> {
  return Object.fromEntries(
    findings
      .filter(({ code, severity }) => code === 'container' && severity === 'warning')
      .map(({ name, message }) => [name, message]),
  )
}

test.skipIf(process.platform !== 'linux')(
  'the plugins say once what a container lacks, and work when it has Node and rtk',
  async ({ box, needs }) => {
    needs('hermes', 'rtk')
    box.edit(SMALL_LIBRARY)
    writeFiles(box.path('host'), { 'cli.cjs': { link: SATCHEL } })
    copyFileSync(RTK, box.path('host', 'rtk'))
    await box.satchel('hook', 'install', 'rtk', '--program', box.path('host', 'rtk'))
    await box.satchel('hook', 'install', 'composer')
    expect(existsSync(carriedEngineFolder(box.home))).toBe(false)
    refreshLauncher(box.home, box.path('host', 'cli.cjs'))

    expect(await inContainer(box, {}, TURN, TURN, OUTPUT, OUTPUT)).toEqual([[], [], [], []])
    expect(box.homeFile('logs/errors.log').match(/satchel-\w+(?=.*Hermes finds no)/g)).toEqual([
      'satchel-composer',
      'satchel-rtk',
    ])
    expect(warnings((await box.satchel('doctor', '--json')).json)).toEqual({
      'satchel-composer': expect.stringContaining('It needs Node 22.18'),
      'satchel-rtk': expect.stringContaining('no rtk on its PATH'),
    })

    refreshLauncher(box.home, box.path('host', 'cli.cjs'))
    const launcher = box.homeFile('satchel/bin/engine.json')
    expect(await inContainer(box, { node: process.execPath, rtk: RTK }, TURN, OUTPUT)).toEqual([
      [{ context: expect.stringContaining('release-notes') }],
      [expect.stringContaining('Shortened by rtk')],
    ])
    expect(box.homeFile('satchel/bin/engine.json')).toBe(launcher)
    expect(warnings(await new Doctor(box.home).examine())).toEqual({})

    await box.satchel('hook', 'remove', 'composer')
    expect(existsSync(carriedEngineFolder(box.home))).toBe(false)
  },
)

test("a home that Hermes' image has run on gets the engine at once, and the doctor names its paths", async ({
  box,
}) => {
  box.entry({
    '.claude-plugin/plugin.json': '{"name": "kit"}',
    'skills/tea/SKILL.md': skill('tea', 'Run brew.py.'),
    'skills/tea/brew.py': 'open("${CLAUDE_PLUGIN_ROOT}/skills/tea/SKILL.md")\n',
  })
  await sync(box)
  const servers = { near: { command: path.join(box.home.root, 'serve') }, any: { command: 'npx' } }
  writeFiles(box.home.root, { 'config.yaml': JSON.stringify({ mcp_servers: servers }) })
  expect(warnings(await new Doctor(box.home).examine())).toEqual({})

  writeFiles(box.home.root, { 'logs/container-boot.log': '' })
  expect(warnings(await new Doctor(box.home).examine())).toEqual({
    'MCP servers': expect.stringMatching(/of near name .*\/opt\/data/),
    'Paths in skills': expect.stringContaining('kit/tea'),
  })
  await box.satchel('hook', 'install', 'composer')
  const copy = path.join(carriedEngineFolder(box.home), 'dist/cli/cli.cjs')
  const { ino } = statSync(copy)
  await box.satchel('list')
  expect(statSync(copy).ino).toBe(ino)

  writeFiles(carriedEngineFolder(box.home), { version: 'older', 'dist/cli/cli.cjs': '' })
  await box.satchel('list')
  expect(readFileSync(copy, 'utf8')).not.toBe('')
})

test.runIf(process.getuid?.() === 0)('the doctor tells of two owners', async ({ box }) => {
  writeFiles(box.home.root, { 'logs/container-boot.log': '', 'sessions/a': '', 'satchel/a': '' })
  expect(warnings(await new Doctor(box.home).examine())).toEqual({})
  chownSync(path.join(box.home.root, 'sessions'), 10_000, 10_000)
  expect(warnings(await new Doctor(box.home).examine())).toEqual({
    Owners: expect.stringContaining('runs as user 10000'),
  })
})
