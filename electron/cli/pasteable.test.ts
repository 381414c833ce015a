import { execFileSync } from 'node:child_process'
import { expect } from 'vitest'
import { pasteableOn, unescapeWord } from '../../shared/command-line.ts'
import { SATCHEL } from '../../testing/sandbox.ts'
import { test } from '../../testing/test.ts'

const onPosix = test.skipIf(process.platform === 'win32')

test.for([
  ['kit/a', 'kit/a'],
  ["it's é", `"it's é"`],
  [String.raw`C:\Users\a b`, String.raw`"C:\Users\a b"`],
  ['a&b|c^<>', String.raw`"a\u0026b\u007cc\u005e\u003c\u003e" --escaped`],
  ['%A%!B!', String.raw`"\u0025A\u0025\u0021B\u0021" --escaped`],
  ['$(a)`', String.raw`"\u0024\u0028a\u0029\u0060" --escaped`],
  ['"a”', String.raw`"\u0022a\u201d" --escaped`],
  ['a\\', String.raw`"a\u005c" --escaped`],
  ['~a', String.raw`"\u007ea" --escaped`],
  ['-a\nb', String.raw`"\u002da\u000ab" --escaped`],
])('on Windows, %j has nothing that cmd or PowerShell acts on', ([name = '', printed]) => {
  expect(pasteableOn('win32')`satchel diff ${name}`).toBe(`satchel diff ${printed}`)
})

onPosix.for(['a b', "a'b", '$(a);`b`*', '-a', 'a\nb', 'a\\u0041\n', '\u{E0041}', '~', '#'])(
  'sh hands %j over as it is',
  (name) => {
    const command = pasteableOn('linux')`satchel ${name}`
    const script = `satchel() { printf '%s\\0' "$@"; }; ${command}`
    const [word = '', flag] = execFileSync('sh', ['-c', script], { encoding: 'utf8' }).split('\0')
    expect(flag === '--escaped' ? unescapeWord(word) : word).toBe(name)
    expect(command).toMatch(/^[ -~]+$/)
  },
)

onPosix.for(['-x', 'a\nb', "a'$(b)"])(
  'the printed command adds the server %j',
  async (name, { box }) => {
    const { url } = box.upstream({
      '.claude-plugin/plugin.json': '{"name":"kit"}',
      '.mcp.json': JSON.stringify({ mcpServers: { [name]: { command: 'node' } } }),
    })
    const printed = /To add it: (.*)/.exec((await box.satchel('mcp', 'offers', url)).stdout)?.[1]
    const script = `satchel() { "$NODE" "$CLI" "$@"; }; ${printed} --name mine`
    const env = { NODE: process.execPath, CLI: SATCHEL }
    expect(await box.run('sh', ['-c', script], { env })).toMatchObject({ code: 0 })
    expect(box.homeFile('config.yaml')).toContain('mine:')
  },
)

test('escapes are read only with --escaped, in the home too', async ({ box }) => {
  const args = ['history', String.raw`\u002dx`, '--hermes-home', box.path(String.raw`a\u0026b`)]
  expect((await box.satchel(...args, '--escaped')).stderr).toContain(`"-x" in ${box.path('a&b')}`)
  expect((await box.satchel(...args)).stderr).toContain(String.raw`"\u002dx"`)
})
