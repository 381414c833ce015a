import { rmSync } from 'node:fs'
import * as fc from 'fast-check'
import { expect } from 'vitest'
import type { McpChange } from '../../../../shared/mcp.ts'
import { writeFiles } from '../../../../testing/files.ts'
import { Hermes } from '../../../../testing/hermes.ts'
import { test } from '../../../../testing/test.ts'
import { applyOnce } from '../../actions/run.ts'
import { planMcpChange } from './changes.ts'

/** `>` stands for one step of indentation. */
const SECTIONS = [
  '# A comment: with a colon\n',
  'model: some/model   # beside a value\n',
  'display: {compact: on, skin: "no", list: [1, 2]}\n',
  'base: &base\n>timeout: 5\nother:\n><<: *base\n>more: *base\n',
  'prompt: |\n>mcp_servers:\n>  # not a comment\n\n',
  'toolsets:\n- web\n- file\n',
  '\n\nterminal:\n># inside\n>cwd: ~\n>mode: 0755\n',
]
const SERVERS = [
  '',
  'mcp_servers:\n',
  'mcp_servers:   # none yet\n',
  'mcp_servers: null\n',
  'mcp_servers: {}  # empty\n',
  'mcp_servers: {a: {command: x}}\n',
  'mcp_servers: {\n>a: {command: x},  # first\n}\n',
  '"mcp_servers":\n>a:\n>>command: x\n>>enabled: no\n># b: later\n',
  'mcp_servers:\n>a: &a\n>>command: x\n>>args:\n>>- "1"\n\n>b: *a\n>c:\n>><<: *a\n',
  'mcp_servers:\n>a:\n>>command: x\n>>note: |\n>>>two\n>>>lines\n',
]

const configs = fc
  .record({
    sections: fc.shuffledSubarray(SECTIONS),
    servers: fc.constantFrom(...SERVERS),
    place: fc.nat(7),
    step: fc.constantFrom('  ', '   ', '    '),
    lineEnd: fc.constantFrom('\n', '\r\n'),
    start: fc.constantFrom('', '\uFEFF', '---\n', '\uFEFF# Mine\n---\n'),
    end: fc.constantFrom('', '# The end', 'last: true', '...\n'),
  })
  .map(({ sections, servers, place, step, lineEnd, start, end }) =>
    (start + sections.toSpliced(place, 0, servers).join('') + end)
      .replace(/^>+/gm, (marks) => step.repeat(marks.length))
      .replaceAll('\n', lineEnd),
  )

const words = fc.oneof(
  fc.constantFrom(
    'on',
    'no',
    'Off',
    '~',
    '1e3',
    '0o7',
    '1:30',
    '2020-01-01',
    '=',
    '<<',
    '*a',
    'a: b',
    ' #c',
    '',
    'é\n',
    'C:\\x',
    '[1]',
  ),
  fc.string({ maxLength: 8 }),
)
const drafts = fc.record({
  name: fc.constantFrom('new', 'on', 'null', '007', 'a.b'),
  args: fc.array(words, { maxLength: 4 }),
  value: words,
})

test('adding a server changes only that for PyYAML, and removing it gives the original bytes', async ({
  box,
  needs,
}) => {
  needs('hermes')
  const change = async (wanted: McpChange) => {
    await applyOnce(box.home, planMcpChange(box.home, wanted))
    return box.homeFile('config.yaml')
  }
  const cases: { before: string; after: string; added: object }[] = []
  await fc.assert(
    fc.asyncProperty(configs, drafts, async (before, { name, args, value }) => {
      rmSync(box.home.satchel, { recursive: true, force: true })
      writeFiles(box.home.root, { 'config.yaml': before })
      const after = await change({
        type: 'add',
        draft: { name, command: ['run', ...args], variables: [{ name: 'NO', value }] },
      })
      cases.push({
        before,
        after,
        added: { [name]: { command: 'run', ...(args.length > 0 && { args }), env: { NO: value } } },
      })

      const lines = after.replace('\uFEFF', '').split(/\r?\n/)
      const lost = before
        .replace('\uFEFF', '')
        .split(/\r?\n/)
        .filter((line) => !lines.includes(line))
      expect(lost.filter((line) => !/mcp_servers|a: \{command/.test(line))).toEqual([])
      expect([after[0] === '\uFEFF', before.includes('\r') && /(?<!\r)\n/.test(after)]).toEqual([
        before[0] === '\uFEFF',
        false,
      ])
      expect(await change({ type: 'remove', name })).toBe(before)
    }),
    { seed: 7, numRuns: 200 },
  )

  const read = (texts: string[]) =>
    new Hermes(box).probe<({ mcp_servers?: object } | null)[]>('read_yaml', texts)
  const [befores, afters] = [
    await read(cases.map(({ before }) => before)),
    await read(cases.map(({ after }) => after)),
  ]
  for (const [at, { after, added }] of cases.entries())
    expect(afters[at], after).toEqual({
      ...befores[at],
      mcp_servers: { ...befores[at]?.mcp_servers, ...added },
    })
})
