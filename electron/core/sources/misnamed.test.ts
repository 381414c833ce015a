import { mkdirSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { describe, expect } from 'vitest'
import { pluginManifest, skill, type Files } from '../../../testing/files.ts'
import type { Sandbox } from '../../../testing/sandbox.ts'
import { test } from '../../../testing/in-process.ts'

const latin1 = (file: string) => Buffer.from(file, 'latin1')

// Other systems refuse such names.
describe.runIf(process.platform === 'linux').for(['git', 'path'])('from %s', (key) => {
  async function syncWith(box: Sandbox, misnamed: Record<string, string>, files: Files = {}) {
    const upstream = box.upstream({ 'skills/a/SKILL.md': skill('a'), ...files })
    for (const [name, text] of Object.entries(misnamed)) {
      const file = path.join(upstream.folder, name)
      mkdirSync(latin1(path.dirname(file)), { recursive: true })
      writeFileSync(latin1(file), text)
    }
    upstream.commit()
    box.configure({ name: 'kit', [key]: key === 'git' ? upstream.url : upstream.folder })
    return box.satchel('sync')
  }

  test('files whose paths are not UTF-8 are left out with a note', async ({ box }) => {
    const { code, stdout } = await syncWith(box, {
      'skills/a/café.txt': 'one',
      'skills/a/cafè.txt': 'two',
      'skills/a/é/one.txt': 'one',
      'skills/a/è/deep/two.txt': 'two',
      'docs/é/unrelated.txt': '',
    })
    expect(code).toBe(0)
    for (const name of ['caf\uFFFD.txt', '\uFFFD/one.txt', '\uFFFD/deep/two.txt'])
      expect(stdout).toContain(`skills/a/${name} was left out: its path is not UTF-8.`)
    expect(Object.keys(box.skills())).toEqual(['kit/a/SKILL.md'])
  })

  test.for([{}, pluginManifest({ name: 'kit' })])(
    'items with such paths are reported, and the rest is installed: %j',
    async (manifest, { box }) => {
      const misnamed = {
        'skills/café/SKILL.md': skill('b'),
        'commands/é/go.md': 'Go.',
        'agents/é.md': 'Be.',
      }
      const { stderr } = await syncWith(box, misnamed, manifest)
      for (const file of ['skills/caf\uFFFD/SKILL.md', 'commands/\uFFFD/go.md', 'agents/\uFFFD.md'])
        expect(stderr).toContain(`${file} was left out: its path is not UTF-8.`)
      expect(Object.keys(box.skills())).toEqual(['kit/a/SKILL.md'])
    },
  )
})
