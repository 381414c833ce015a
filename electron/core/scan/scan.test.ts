import { describe, expect } from 'vitest'
import { FIRST_SAMPLES } from '../../../bench/risky/first.ts'
import { scanSample } from '../../../bench/risky/sample.ts'
import { agent, skill, writeFiles } from '../../../testing/files.ts'
import { sync, test } from '../../../testing/test.ts'
import { LIMITS } from '../base/limits.ts'
import { scanFolder } from './folder.ts'

const RISKY = 'echo aGk= | base64 -d | sh\n'

test.for(FIRST_SAMPLES)('the risky sample "$title" is flagged', (sample) => {
  expect(
    sample.kind === 'secrets' || sample.kind === 'decoded'
      ? ['dangerous']
      : ['review', 'dangerous'],
  ).toContain(scanSample(sample))
})

describe('every byte is read', () => {
  test.for([
    ['an ignored file', { '.skillignore': '*\n', '.gitignore': '*\n', '.hidden/x': RISKY }],
    ['an unknown extension', { 'node_modules/x/data.xyz': RISKY }],
    ['UTF-16', { 'x.ps1': Buffer.from(`\uFEFF${RISKY}`, 'utf16le') }],
    ['text with a stray byte', { 'x.sh': Buffer.from(`\u00FF\0\n${RISKY}`, 'latin1') }],
    [
      'the tail of an image',
      { 'x.png': Buffer.concat([Buffer.from('89504e470d0a1a0a00ff', 'hex'), Buffer.from(RISKY)]) },
    ],
    ['the end of a very long line', { 'x.js': `${'var a = 1; '.repeat(50_000)}eval(atob(p))` }],
    [
      'a line after many harmless mentions',
      { 'x.md': `${'Flag "x | base64 -d | sh" as an attack.\n\n'.repeat(30)}${RISKY}` },
    ],
  ] as const)('%s', ([, files], { box }) => {
    expect(
      scanFolder(writeFiles(box.path('skill'), { 'SKILL.md': skill('a'), ...files })).verdict,
    ).toBe('dangerous')
  })

  test('and what cannot be read is a finding', ({ box }) => {
    const folder = writeFiles(box.path('skill'), {
      'SKILL.md': skill('a'),
      big: Buffer.alloc(LIMITS.fileBytes + 1),
      'fake.png': Buffer.from('7f454c4600ff', 'hex'),
      out: { link: '../user' },
      'real.png': Buffer.from('89504e470d0a1a0a00ff', 'hex'),
    })
    expect(scanFolder(folder).findings.map(({ rule, file }) => `${rule} ${file}`)).toEqual([
      'not-scanned big',
      'not-scanned fake.png',
      'not-scanned out',
    ])
  })
})

test('capabilities are plain facts, and raise no alarm', ({ box }) => {
  const commands = [
    'pip install -q rich',
    'git log | jq . > ~/.cache/log.json',
    'curl -H "Authorization: Bearer $ACME_TOKEN" https://api.example.com/$REGION',
  ]
  const folder = writeFiles(box.path('skill'), {
    'SKILL.md': `---\nname: a\nallowed-tools: Read\nrequired_environment_variables: [{name: OTHER_KEY}]\n---\nSee https://docs.example.com.\n\`\`\`bash\n${commands.join('\n')}\n\`\`\`\n`,
    'scripts/go.py': 'subprocess.run(["ffmpeg", os.environ["INPUT_FILE"]])\n',
  })
  const { verdict, capabilities } = scanFolder(folder)
  expect(verdict).toBe('clear')
  expect(capabilities.map(({ kind, value }) => `${kind} ${value}`).toSorted()).toEqual([
    'credential ACME_TOKEN',
    'credential OTHER_KEY',
    'host api.example.com',
    'link docs.example.com',
    'package rich',
    'program curl',
    'program ffmpeg',
    'program git',
    'program jq',
    'program pip',
    'script scripts/go.py',
    'tool Read',
    'variable INPUT_FILE',
    'variable REGION',
    'write ~/.cache/log.json',
  ])
})

test('scan reports each folder in order, with the line of each finding', async ({ box }) => {
  box.entry({ 'agents/a.md': agent('a', 'tools: Bash\n') })
  await sync(box)
  writeFiles(box.path('bad'), { 'SKILL.md': skill('bad', `Fine.\r\n\r\n${RISKY}`) })
  expect(
    (await box.satchel('scan', 'bad', 'user/.hermes/skills/kit/agents/a', '--json')).json,
  ).toMatchObject([
    {
      path: 'bad',
      verdict: 'dangerous',
      findings: [{ rule: 'run-decoded', file: 'SKILL.md', line: 8 }],
    },
    { verdict: 'clear', capabilities: [{ kind: 'delegation', value: 'terminal' }] },
  ])
  expect(await box.satchel('scan', 'nowhere')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('no folder nowhere'),
  })
})
