import { readdirSync, rmSync, statSync, utimesSync } from 'node:fs'
import path from 'node:path'
import { describe, expect } from 'vitest'
import { readFiles, writeFiles } from '../../../../testing/files.ts'
import { Hermes } from '../../../../testing/hermes.ts'
import { scriptedModel } from '../../../../testing/model.ts'
import { RTK, RTK_SAMPLES, rtkSample, terminalOutput } from '../../../../testing/rtk.ts'
import { SATCHEL, type Sandbox } from '../../../../testing/sandbox.ts'
import { test } from '../../../../testing/in-process.ts'
import type { RtkCase } from '../../../../shared/rtk.ts'
import { applyOnce } from '../../actions/run.ts'
import { previewRtk } from './preview.ts'
import { planSwitchFilter, rtkFilters } from './settings.ts'

const PYTEST = rtkSample('pytest -v')
const GREP = rtkSample('grep -rn logger services')
const GO = rtkSample('go test -json ./...')
const DIFF = RTK_SAMPLES.findLast(({ title }) => title === 'a small change') ?? PYTEST

test.beforeEach(({ needs }) => needs('hermes', 'rtk'))

function preview(box: Sandbox, cases: readonly RtkCase[]) {
  new Hermes(box).putOnPath()
  box.putOnPath(RTK)
  return previewRtk(box.home, cases)
}

async function install(box: Sandbox): Promise<Hermes> {
  box.putOnPath(RTK)
  expect((await box.satchel('hook', 'install', 'rtk')).code).toBe(0)
  return new Hermes(box)
}

describe('on output recorded from the real tools', () => {
  const failing = RTK_SAMPLES.filter(({ failure }) => failure)

  test('every filter has a passing and a failing sample', ({ box }) => {
    const lacking = (samples: readonly RtkCase[]) =>
      rtkFilters(box.home).filter(
        ({ command }) => !samples.some((one) => one.command.startsWith(command)),
      )
    expect([lacking(failing), lacking(RTK_SAMPLES.filter(({ failure }) => !failure))]).toEqual([
      [],
      [],
    ])
    expect(rtkFilters(box.home)).toHaveLength(17)
  })

  test('each failure reaches the model whole, even if its exit code was lost', async ({ box }) => {
    const cases = [...failing, ...failing.map((one) => ({ ...one, code: 0 }))]
    const seen = (await preview(box, cases)).map(({ text }, at) => text ?? cases[at].output)
    expect(seen).toEqual(cases.map(({ output }) => output))
    expect(cases.filter(({ failure = '' }, at) => !seen[at].includes(failure))).toEqual([])
  })

  test('long passing output shrinks by 60%, and says so in one last line', async ({ box }) => {
    const commands = [
      'pytest -v',
      'cargo test',
      'grep -rn logger services',
      'rg -n logger services',
      'find . -name "*.py"',
      'fd -e py',
      'go test -json ./...',
      'vitest run --globals --reporter verbose',
    ]
    const results = await preview(box, commands.map(rtkSample))
    for (const [at, { text = '' }] of results.entries()) {
      expect(text, commands[at]).toMatch(
        /^\S[^]*\n\[Shortened by rtk\. For the original: .*RTK_DISABLED=1\]$/,
      )
      expect(text.length).toBeLessThan(0.4 * rtkSample(commands[at]).output.length)
    }
  })

  test('what rtk would misreport stays raw, and what it leaves out comes back', async ({ box }) => {
    const misread = [
      'go test -v ./...',
      'git log',
      'git diff',
      'prettier --write src test',
      'tsc --noEmit --diagnostics',
      'rg logger services',
    ].map(rtkSample)
    const others = [
      { ...PYTEST, output: PYTEST.output.replace('PASSED', 'PASSED\nthe value that I printed') },
      { ...GREP, command: 'grep ERROR app.log', output: 'Jan 1 10:22:33 ERROR disk\n'.repeat(99) },
      { ...GREP, output: GREP.output.replace(/^[^:]+/gm, './2025-01-01T10:15:07.log') },
      { ...GO, output: GO.output.replace('"Output":"=== RUN', '"Output":"WARNING: no database') },
      { ...GO, output: GO.output.replace('"Action":"pass"', '"Action":"skip"') },
      { ...DIFF, output: DIFF.output.replace(/^\+\w.*|^\+ .*/m, '$&\r') },
      { ...DIFF, output: `${DIFF.output}${'\n-the same'.repeat(600)}` },
      { ...GREP, command: 'find . -exec cat {} +' },
      { ...GREP, output: `${GREP.output}\0` },
      { ...GREP, output: `${GREP.output}\n`.repeat(60) },
    ]
    const [warned, ...rest] = await preview(box, [
      rtkSample('python -m pytest -v'),
      ...misread,
      ...others,
    ])
    expect(warned.text).toMatch(/warnings summary[^]*Warning: [^]*1 skipped, 1 warning/)
    expect(rest.filter(({ text }) => text !== undefined)).toEqual([])
  })
})

test('a command is known behind its wrappers, and not among others', async ({ box }) => {
  const known = [
    'cd "my app" && pytest',
    'A=1 B="x y" pytest -k "a|b" 2>&1',
    'env -u X A=1 pytest',
    'uv run --with x pytest',
    'python3.12 -m pytest',
    '/opt/venv/bin/pytest',
    'npx -y pytest@8',
    'export A=1; . venv/bin/activate && pytest \\\n -v',
  ]
  const raw = [
    'pytest | tail',
    'pytest; ls',
    'cd gone; pytest',
    'pytest -sv',
    'git diff && pytest',
    'pytest || true',
    'pytest\nls',
    'pytest > log',
    'pytest &',
    'RTK_DISABLED=1 pytest',
    'cd x && rtk pytest',
    'echo pytest',
    'pytest "open',
    'pytest-watch',
    '',
  ]
  const cases = [
    ...[...known, ...raw].map((command) => ({ ...PYTEST, command })),
    { ...DIFF, command: 'git -C app --no-pager diff' },
  ]
  const results = await preview(box, cases)
  expect(cases.filter((_, at) => results[at].text).map(({ command }) => command)).toEqual([
    ...known,
    'git -C app --no-pager diff',
  ])
})

test('in a real conversation the model reads the shortened output, and without rtk the original', async ({
  box,
}) => {
  writeFiles(box.path('logs'), { 'app.log': 'a needle in this line\n'.repeat(200) })
  await using model = await scriptedModel(({ messages }) =>
    messages.at(-1)?.role === 'tool'
      ? 'done'
      : { tool: 'terminal', input: { command: `grep -rn needle ${box.path('logs')}` } },
  )
  new Hermes(box).putOnPath().useModel(model.url)
  const hermes = await install(box)
  expect((await box.satchel('hook', 'status', 'rtk', '--json')).json).toMatchObject({
    verified: true,
    tokensSaved: 0,
  })
  const read = async () => {
    await hermes.ask('search')
    return model.requests
      .findLast(({ messages }) => messages.at(-1)?.role === 'tool')
      ?.messages.at(-1)?.content
  }
  expect(await read()).toMatch(/200 matches[^]*Shortened by rtk/)
  rmSync(path.join(box.user, '.local/bin/rtk'))
  expect(await read()).toMatch(/app\.log:1:[^]*app\.log:200:/)
  expect((await box.satchel('hook', 'status', 'rtk', '--json')).json).toMatchObject({
    state: 'outdated',
    detail: expect.stringContaining('is gone'),
  })
})

test.for([
  ['crashes', 'kill -9 $$'],
  ['hangs', 'exec sleep 30'],
  ['prints nothing', 'true'],
  ['is another program', 'echo All good'],
])('when rtk %s, the output stays as it is', async ([, script], { box }) => {
  const hermes = await install(box)
  writeFiles(box.user, { '.local/bin/rtk': { executable: `#!/bin/sh\n${script}\n` } })
  expect(await hermes.runHooks(terminalOutput(PYTEST))).toMatchObject([{ returned: [] }])
})

test('originals are private, few and short-lived, and the statistics hold no text', async ({
  box,
}) => {
  const hermes = await install(box)
  const folder = path.join(box.home.satchel, 'rtk/originals')
  const results = await hermes.runHooks(
    ...Array.from({ length: 12 }, () => terminalOutput(GREP)),
    terminalOutput(GREP, { env_type: 'docker' }),
  )
  const [, copy] = /cat (\S+),/.exec(String(results[11].returned)) ?? []
  expect(readFiles(folder)[path.basename(copy)]).toBe(GREP.output)
  expect([
    statSync(copy).mode & 0o777,
    statSync(folder).mode & 0o777,
    readdirSync(folder).length,
  ]).toEqual([0o600, 0o700, 10])
  expect(String(results[12].returned)).toMatch(/original: rerun/)
  expect(rtkFilters(box.home).find(({ id }) => id === 'grep')).toMatchObject({
    uses: 13,
    tokensSaved: expect.toSatisfy((saved) => saved > 40_000),
  })

  for (const name of readdirSync(folder)) utimesSync(path.join(folder, name), 0, 0)
  await applyOnce(box.home, planSwitchFilter(box.home, 'grep', false))
  expect(await hermes.runHooks(terminalOutput(GREP))).toMatchObject([{ returned: [] }])
  expect(JSON.stringify(readFiles(box.user))).not.toContain('reached stage')
})

describe('the installer', () => {
  test('refuses another program of that name, and takes a chosen file', async ({ box }) => {
    writeFiles(box.user, { '.local/bin/rtk': { executable: '#!/bin/sh\necho Rust Type Kit\n' } })
    expect((await box.satchel('hook', 'install', 'rtk', '--json')).json.problem).toMatchObject({
      message: expect.stringContaining('another program'),
      hint: expect.stringContaining('install'),
    })
    expect(readFiles(box.home.root)).toEqual({})
    await box.satchel('hook', 'install', 'rtk', '--program', RTK)
    expect(JSON.parse(box.homeFile('satchel/rtk/settings.json')).program).toBe(RTK)
  })

  test('deletes the originals along with the plugin', async ({ box }) => {
    await (await install(box)).runHooks(terminalOutput(GREP))
    expect(JSON.stringify(readFiles(box.user))).toContain('reached stage')
    await box.satchel('hook', 'remove', 'rtk')
    expect(JSON.stringify(readFiles(box.user))).not.toContain('reached stage')
  })

  test('notices the other rtk plugins', async ({ box }) => {
    writeFiles(box.home.root, {
      'config.yaml': 'plugins: {enabled: [rtk-rewrite, hermes-rtk-hook, artkit, redux-rtk-query]}',
    })
    await install(box)
    expect((await box.satchel('hook', 'status', 'rtk', '--json')).json.rivals).toMatchObject([
      { name: 'rtk-rewrite' },
      { name: 'hermes-rtk-hook' },
    ])
  })

  test('writes nothing for a Hermes without the hook', async ({ box }) => {
    new Hermes(box).putOnPath()
    box.putOnPath(RTK)
    const old = writeFiles(box.path('old'), {
      'hermes_cli/__init__.py': '__version__ = "0.5.0"',
      'hermes_cli/plugins.py': 'VALID_HOOKS = {"pre_llm_call"}',
    })
    const { stderr } = await box.run(process.execPath, [SATCHEL, 'hook', 'install', 'rtk'], {
      env: { PYTHONPATH: old },
    })
    expect(stderr).toContain('Hermes 0.5.0 is too old')
    expect(readFiles(box.home.root)).toEqual({})
  })
})
