import { readFileSync, writeFileSync } from 'node:fs'
import { describe, expect } from 'vitest'
import { skill } from '../../../testing/files.ts'
import { perform, test } from '../../../testing/test.ts'
import { editConfig } from './edit.ts'
import { readConfig } from './file.ts'
import { parseConfig } from './parse.ts'

const CLEAN = '- name: café\n  git: https://example.com/r.git\n  branch: 1.10\n'
const utf16 = (text: string) => Buffer.from(`\uFEFF${text}`, 'utf16le')

describe('reading', () => {
  test.for([
    ['clean', CLEAN],
    ['a BOM', `\uFEFF${CLEAN}`],
    ['CRLF', CLEAN.replaceAll('\n', '\r\n')],
    ['UTF-16', utf16(CLEAN)],
    ['big-endian UTF-16', utf16(CLEAN).swap16()],
    ['other case', `Plugins:\n${CLEAN.replace('name', 'Name').replace('git:', 'GIT:')}`],
  ] as const)('%s', ([, content], { box }) => {
    writeFileSync(box.configFile, content)
    expect(readConfig(box.configFile).entries).toEqual([
      { name: 'café', git: 'https://example.com/r.git', branch: '1.10' },
    ])
  })

  test.for([
    ['- name: a\n  git: [x\n', /^f:3: /],
    ['name: a\ngit: x\n', /^f:1: Expected a list/],
    ['- name: a\n  git: x\n- just text\n', /^f:3: This is not an entry/],
    ['- git: x\n', /^f:1: The entry has no name/],
    ['- name: a\n', /^f:1: "a" needs either "git" or "path"/],
    ['- name: a\n  git: x\n  commit: main\n', /^f:3: "main" is not a commit id/],
    ['- name: a\n  git: x\n  trust: yes\n', /^f:3: "trust" cannot be/],
    ['- name: a\n  git: x\n  include: {a: b}\n', /^f:3: "include" must be a list/],
    ['- name: con\n  git: x\n', /^f:1: .*cannot be a folder name/],
  ] as const)('%j is refused with its line', ([text, message]) => {
    expect(() => parseConfig(text, 'f')).toThrow(message)
  })

  test('an unknown key gets a warning', () => {
    expect(parseConfig(`${CLEAN}  subdri: x\n`, 'f').warnings).toEqual([
      expect.stringMatching(/^f:4: "subdri" is ignored/),
    ])
  })
})

describe('editing', () => {
  const COMMENTED =
    '# Mine\nplugins:\n  # Work\n  - name: a # first\n    git: x\n    note: kept\n\n  - name: b\n    git: y\n'

  test('keeps comments, spacing and unknown keys', () => {
    const put = [
      { name: 'a', git: 'x', commit: '1234567' },
      { name: 'no', git: 'z' },
    ]
    expect(editConfig(COMMENTED, 'f', { put })).toBe(
      `${COMMENTED.replace('kept\n', 'kept\n    commit: "1234567"\n')}  - name: "no"\n    git: z\n`,
    )
  })

  test('keeps a heading when its entry goes', () => {
    expect(editConfig(COMMENTED, 'f', { remove: ['a'] })).toMatch(
      /# Mine\nplugins:\n {2}# Work\n+ {2}- name: b/,
    )
  })

  test('refuses to change other entries through an anchor', () => {
    const text = '- &a {name: a, git: x}\n- {<<: *a, name: b}\n'
    expect(() => editConfig(text, 'f', { put: [{ name: 'a', git: 'x', branch: 'y' }] })).toThrow(
      'anchors',
    )
  })

  test('keeps the encoding and line ends', async ({ box }) => {
    const upstream = box.upstream({ 'skills/a/SKILL.md': skill('a') })
    const commit = upstream.git('rev-parse', 'HEAD')
    const text = `# Mine\r\n- name: kit\r\n  git: ${upstream.url}\r\n`
    writeFileSync(box.configFile, utf16(text))
    await perform(box, { type: 'pin', name: 'kit', commit })
    expect(readFileSync(box.configFile, 'utf16le').replaceAll('"', '')).toBe(
      `\uFEFF${text}  commit: ${commit}\r\n`,
    )
  })
})
