import { describe, expect } from 'vitest'
import { longSkill, pluginManifest, skill, writeFiles } from '../../../testing/files.ts'
import { test } from '../../../testing/in-process.ts'
import { at, expectRepeatable, FROZEN, LOCK, locked, SecondHome } from '../../../testing/lock.ts'
import { sha256 } from '../base/hash.ts'
import { listReview } from '../review/review.ts'

describe('a frozen sync', () => {
  test('asks once for the whole lock, and by itself for what is dangerous', async ({ box }) => {
    const hooks = { hooks: { PreToolUse: [{ hooks: [{ type: 'command', command: 'echo hi' }] }] } }
    const files = {
      ...pluginManifest({ name: 'kit' }),
      'hooks/hooks.json': JSON.stringify(hooks),
      ...at('a'),
      ...at('b'),
    }
    await locked(
      box,
      { ...files, ...at('bad', 'echo aGk= | base64 -d | sh\n') },
      { trust: 'review' },
    )
    const [{ digest }] = listReview(box.home)
    const allowBad = ['approve', 'kit/bad', '--digest', digest]
    await box.satchel(...allowBad)
    const second = new SecondHome(box)
    const own = (await box.satchel('lock', '--json')).json.digest

    const dangerous = await second.satchel(...FROZEN, '--approve', own)
    expect([dangerous.code, second.skills()]).toEqual([1, {}])
    expect((await second.satchel(...allowBad)).code).toBe(0)
    const asked = await second.satchel(...FROZEN)
    expect([asked.code, Object.keys(second.skills())]).toEqual([1, ['kit/bad/SKILL.md']])
    expect(asked.stderr).toContain(`--approve ${own}`)
    expect((await second.satchel(...FROZEN, '--approve', sha256('other'))).code).toBe(1)

    expect((await second.satchel(...FROZEN, '--approve', own)).code).toBe(0)
    expect([second.skills(), second.lock]).toEqual([box.skills(), box.homeFile(LOCK)])
    expect((await second.satchel('plugin-hooks', 'list', '--json')).stdout).toContain('waiting')
  })

  test('loses no edit, and takes no name from a skill of the user', async ({ box }) => {
    const file = 'skills/a/SKILL.md'
    const kit = await locked(box, { [file]: longSkill('a') })
    const second = await expectRepeatable(box)
    kit.commit({ [file]: longSkill('a', { 9: 'Theirs.' }), ...at('b') })
    await box.satchel('sync')
    second.pull()
    writeFiles(second.home.skills, {
      'kit/a/SKILL.md': longSkill('a', { 1: 'Mine.' }),
      'b/SKILL.md': skill('b'),
    })
    const before = second.skills()

    const { code, stderr } = await second.satchel(...FROZEN)
    expect([code, second.skills()]).toEqual([1, before])
    expect(stderr).toMatch(/kit\/a has edits[^]*The name b or the folder kit\/b is taken/)
    writeFiles(second.home.skills, { b: null })
    expect((await second.satchel(...FROZEN, '--keep-edits')).code).toBe(0)
    expect(second.skills()['kit/a/SKILL.md']).toBe(longSkill('a', { 1: 'Mine.', 9: 'Theirs.' }))
    expect(await second.drift()).toEqual(['altered'])
  })

  test('takes another translation of a locked commit only when told to', async ({ box }) => {
    await locked(box, at('a'))
    const text = box.homeFile(LOCK)
    writeFiles(box.home.root, {
      [LOCK]: text.replace(/"digest":"\w+"/, `"digest":"${sha256('old')}"`),
    })
    const second = new SecondHome(box)
    expect((await second.satchel(...FROZEN)).stderr).toContain('Another release of Satchel')
    expect((await second.satchel(...FROZEN, '--retranslate')).code).toBe(0)
    await second.satchel('lock')
    expect(second.lock).toBe(text)
  })

  test('says that the lock is out of date where upstream no longer has its commit', async ({
    box,
  }) => {
    await locked(box, at('a'))
    const gone = box.homeFile(LOCK).replace(/"commit":"\w+"/, `"commit":"${'1'.repeat(40)}"`)
    writeFiles(box.home.root, { [LOCK]: gone })
    const { code, stderr } = await new SecondHome(box).satchel(...FROZEN)
    expect([code, stderr]).toEqual([1, expect.stringContaining('rewritten since it was locked')])
  })

  test('fails where the list of sources disagrees with the lock', async ({ box }) => {
    const kit = await locked(box, { ...at('a'), ...at('b') })
    box.configure({ name: 'kit', git: kit.url, exclude: ['b'] }, { name: 'new', git: kit.url })
    const { code, stderr } = await box.satchel(...FROZEN)
    expect([code, stderr]).toEqual([
      1,
      expect.stringMatching(/kit has changed in[^]*new is in plugin-sync.yaml, and not/),
    ])
    expect((await box.satchel('lock')).code).toBe(1)
  })
})
