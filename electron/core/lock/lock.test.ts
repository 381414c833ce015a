import { readdirSync, readFileSync } from 'node:fs'
import { describe, expect } from 'vitest'
import { serveSite, zipOf } from '../../../testing/archives.ts'
import {
  marketplace,
  pluginManifest,
  readFiles,
  skill,
  writeFiles,
} from '../../../testing/files.ts'
import { test } from '../../../testing/in-process.ts'
import {
  ALLOW,
  at,
  expectRepeatable,
  FROZEN,
  LOCK,
  locked,
  SecondHome,
} from '../../../testing/lock.ts'
import { Repository } from '../../../testing/repository.ts'
import { sha256 } from '../base/hash.ts'
import { listReview } from '../review/review.ts'
import { lockDigest, parseLock } from './format.ts'

type Texts = Record<string, string>

describe('a lock', () => {
  test('holds a remote plugin, a submodule and downloads at their versions, and no path', async ({
    box,
  }) => {
    const [tools, remote] = [box.upstream(at('tool'), 'tools'), box.upstream(at('far'), 'far')]
    const [toolCommit, remoteCommit] = [tools, remote].map((one) => one.git('rev-parse', 'HEAD'))
    const market = box.upstream(
      marketplace([{ name: 'far', source: { source: 'url', url: remote.url } }]),
      'market',
    )
    const kit = box.upstream({ '.gitmodules': `[submodule "v"]\npath = v\nurl = ${tools.url}\n` })
    kit.git('update-index', '--add', '--cacheinfo', `160000,${toolCommit},v`)
    kit.git('commit', '--quiet', '--message=Link')
    const zip = zipOf(at('zipped'))
    const index = '/.well-known/skills/index.json'
    await using site = await serveSite({
      '/a.zip': zip,
      [index]: JSON.stringify({ skills: [{ name: 'page' }] }),
      '/.well-known/skills/page/SKILL.md': skill('page'),
    })
    box.configure(
      { name: 'kit', git: kit.url },
      { name: 'far', git: market.url, plugin: 'far' },
      { name: 'zip', archive: `${site.url}/a.zip` },
      { name: 'site', index: site.url + index },
      { name: 'folder', path: writeFiles(box.path('folder'), at('near')) },
    )
    await box.satchel('sync', ALLOW)
    await box.satchel('lock')
    for (const id of [toolCommit, remoteCommit, sha256(zip)])
      expect(box.homeFile(LOCK)).toContain(id)
    expect(box.homeFile(LOCK)).not.toContain(box.folder)
    remote.commit(at('far', 'Later.\n'))
    await expectRepeatable(box)

    site.pages['/a.zip'] = zipOf(at('zipped', 'Later.\n'))
    writeFiles(box.path('folder'), at('near', 'Later.\n'))
    const third = new SecondHome(box, 'third')
    const { code, stderr } = await third.satchel(...FROZEN, ALLOW)
    expect([code, third.skills()]).toEqual([1, {}])
    expect(stderr).toMatch(/zip: .* is not what was asked for/)
    expect(stderr).toContain(
      'folder/near would get other content than the lock has: its source has changed.',
    )
  })

  test('is the same in a home whose path needs quotes', async ({ box }) => {
    await locked(box, {
      ...pluginManifest({ name: 'kit' }),
      ...at('a', 'Run `python3 ${CLAUDE_PLUGIN_ROOT}/skills/a/run.py` now.\n'),
      'skills/a/run.py': 'open("${CLAUDE_PLUGIN_ROOT}/skills/a/data")\n',
    })
    const second = new SecondHome(box, "it's here")
    expect((await second.satchel(...FROZEN)).code).toBe(0)
    expect(second.skills()['kit/a/SKILL.md']).not.toBe(box.read('kit/a/SKILL.md'))
    expect((await second.satchel('lock', '--json')).json.isChanged).toBe(false)
  })

  test('has an item at its own commit while its update waits, and follows the approval', async ({
    box,
  }) => {
    const kit = await locked(box, { ...at('a'), ...at('b') }, { trust: 'review' })
    kit.commit({ ...at('a', 'New.\n'), ...at('b', 'New. Run /kit:c\n'), ...at('c') })
    await box.satchel('sync')
    const approve = (key: string) =>
      box.satchel(
        'approve',
        key,
        '--digest',
        listReview(box.home).find((one) => one.key === key)?.digest ?? '',
      )
    await approve('kit/b')
    expect(box.read('kit/b/SKILL.md')).toContain('New.')
    await expectRepeatable(box)
    await approve('kit/a')
    expect((await expectRepeatable(box, 'third')).skills()['kit/a/SKILL.md']).toContain('New.')
  })

  test('repeats the mentions of a revoked item, and gives its name to who has it', async ({
    box,
  }) => {
    const one = box.upstream({ ...pluginManifest({ name: 'one' }), ...at('a'), ...at('z') }, 'one')
    const two = box.upstream(at('b'), 'two')
    await box.satchel('add', one.url, ALLOW)
    await box.satchel('add', two.url, ALLOW)
    await box.satchel('lock')
    await box.satchel('revoke', 'z')
    const follower = await expectRepeatable(box)

    two.commit({ ...at('b', 'Run /one:a and /one:z\n'), ...at('z') })
    await box.satchel('sync', 'two', ALLOW)
    await box.satchel('revoke', 'a')
    expect(box.read('two/b/SKILL.md')).toContain('Run /a and /one:z')
    await expectRepeatable(box, 'third')
    follower.pull()
    expect((await follower.satchel(...FROZEN, ALLOW)).code).toBe(0)
    expect(follower.skills()).toEqual(box.skills())
  })

  test('repeats a plugin whose mentions have followed a newcomer', async ({ box }) => {
    const one = box.upstream(
      { ...at('a', 'Run /gone and /two:b\n'), 'skills/a/b.md': 'Notes.\n', ...at('gone') },
      'one',
    )
    const two = box.upstream(at('b'), 'two')
    await box.satchel('lock')
    for (const { url } of [two, one]) await box.satchel('add', url, ALLOW)
    await box.satchel('delete', 'gone', '--yes')
    two.commit({ 'skills/b': null, ...at('d') })
    await box.satchel('sync', 'two', ALLOW, '--yes')
    two.commit(at('b'))
    await box.satchel('sync', 'two', ALLOW)
    expect(box.read('one/a/SKILL.md')).toMatch(/`\/gone` is not installed[^]*Run \/gone and \/b\n/)
    expect(box.read('one/a/references/b.md')).toBe('Notes.\n')
    await expectRepeatable(box)
  })

  test("keeps a colleague's change, through other changes and the undo of installing it", async ({
    box,
  }) => {
    const kit = await locked(box, { ...at('a'), ...at('b') })
    const second = await expectRepeatable(box)
    const theirs = kit.commit(at('a', 'New.\n'))
    await box.satchel('sync')
    second.pull()

    await second.satchel('add', box.upstream(at('other'), 'other').url, ALLOW)
    expect(second.lock).toContain('other/other')
    const lock = second.lock
    expect((await second.satchel('rename', 'b', 'mine')).stderr).toContain('and keeps that')
    expect((await second.satchel(...FROZEN)).code).toBe(0)
    expect(await second.drift()).toEqual([])
    await second.satchel('undo')
    expect([second.lock, lock]).toEqual([lock, expect.stringContaining(theirs)])
  })

  test('installs nothing of a plugin that was cleared, until a sync brings it back', async ({
    box,
  }) => {
    await locked(box, at('a'))
    const list = box.homeFile('plugin-sync.yaml')
    await box.satchel('add', box.upstream(at('b'), 'other').url, ALLOW)
    const [follower, before] = [await expectRepeatable(box), box.homeFile(LOCK)]
    await box.satchel('clear', 'other', '--yes')
    expect((await box.satchel('lock', '--json')).json.isChanged).toBe(false)
    await expectRepeatable(box, 'empty')
    follower.pull()
    expect(await follower.drift()).toEqual(['extra'])
    await follower.satchel(...FROZEN)
    expect([follower.skills(), await follower.drift()]).toEqual([box.skills(), []])

    await box.satchel('sync', ALLOW)
    expect(box.homeFile(LOCK)).toBe(before)
    writeFiles(box.home.root, { 'plugin-sync.yaml': list })
    expect((await box.satchel('lock', '--dry-run')).stderr).toContain('not locked: other.')
    await box.satchel('clear', 'other', '--yes')
    expect(box.homeFile(LOCK)).not.toContain('other')
  })

  test('beside another list follows changes that do not name it', async ({ box }) => {
    const config = box.path('team/list.yaml')
    writeFiles(box.path('team'), {
      'list.yaml': `- {name: kit, git: "${box.upstream(at('a')).url}"}\n`,
    })
    await box.satchel('sync', '--config', config)
    await box.satchel('lock', '--config', config)
    await box.satchel('rename', 'a', 'mine')
    expect(readFileSync(box.path('team', LOCK), 'utf8')).toContain('"name":"mine"')
    expect((await box.satchel('check', '--config', config)).code).toBe(0)
    expect((await box.satchel('check', '--config', box.path('team'))).code).toBe(2)
    await box.satchel('lock', '--remove', '--config', config)
    expect(readdirSync(box.path('team'))).toEqual(['list.yaml'])
  })

  test('merges in git, also where two branches add, update or rename neighbours', async ({
    box,
  }) => {
    const names = ['a1', 'a2', 'a3', 'a4']
    const upstreams = names.map((name) => box.upstream({ ...at(name), ...at(`${name}-b`) }, name))
    const entries = upstreams.map(({ url }, index) => ({ name: names[index], git: url }))
    const install = async (...positions: number[]): Promise<Texts> => {
      box.configure(...positions.map((position) => entries[position]))
      await box.satchel('sync')
      await box.satchel('lock')
      return { [LOCK]: box.homeFile(LOCK) }
    }
    const merged = (name: string, base: Texts, ours: Texts, theirs: Texts): string => {
      const team = new Repository(box.path(name))
      const start = team.commit(base)
      const other = team.commit(theirs)
      team.git('reset', '--hard', start)
      team.commit(ours)
      team.git('merge', other)
      return lockDigest(parseLock(readFiles(team.folder)[LOCK], LOCK))
    }
    const digestOf = (files: Texts): string => lockDigest(parseLock(files[LOCK], LOCK))

    const [base, ours, theirs, both] = [
      await install(0, 3),
      await install(0, 1, 3),
      await install(0, 2, 3),
      await install(0, 1, 2, 3),
    ]
    const rule = { '.gitattributes': box.homeFile('.gitattributes') }
    expect(merged('adds', { ...base, ...rule }, ours, theirs)).toBe(digestOf(both))

    // Updates need no rule.
    upstreams[1].commit(at('a2', 'New.\n'))
    const first = await install(0, 1, 2, 3)
    await box.satchel('undo')
    upstreams[2].commit(at('a3', 'New.\n'))
    await box.satchel('sync', 'a3')
    const second = { [LOCK]: box.homeFile(LOCK) }
    const updated = await install(0, 1, 2, 3)
    expect(merged('updates', both, first, second)).toBe(digestOf(updated))

    const rename = async (name: string, to: string): Promise<Texts> => {
      await box.satchel('rename', name, to)
      return { [LOCK]: box.homeFile(LOCK) }
    }
    const left = await rename('a1', 'x')
    await box.satchel('undo')
    const right = await rename('a1-b', 'y')
    expect(merged('renames', updated, left, right)).toBe(digestOf(await rename('a1', 'x')))
  })

  test('that is damaged, or would leave skills/, is refused at its line', async ({ box }) => {
    await locked(box, at('a'))
    const text = box.homeFile(LOCK)
    const withKey = (key: string): string => text.replace('"kit/a"', JSON.stringify(key))
    const bad = [
      ...['../a', '/tmp/a', 'C:/a', 'kit\\..\\..\\a', 'kit/../../a', '.hub/a', ''].map(withKey),
      text.replace('"name":"a"', '"name":"../a"'),
      text.replaceAll('"entry":"kit"', '"entry":".."'),
      text.replace('"commit":"', '"commit":"--'),
      text.replace('"lockVersion":1', '"lockVersion":2'),
      `${text}<<<<<<< HEAD\n`,
      text + text.replace(/"commit":"\w+"/, `"commit":"${'1'.repeat(40)}"`),
    ]
    for (const one of bad) expect(() => parseLock(one, LOCK)).toThrow(/^plugin-sync\.lock:\d+: /)
    expect(parseLock(text.replaceAll('\n', '\r'), LOCK)).toEqual(parseLock(text, LOCK))

    writeFiles(box.home.root, { [LOCK]: bad[0] })
    expect((await box.satchel('check')).code).toBe(1)
    expect((await box.satchel('rename', 'a', 'b')).stderr).toContain('The lock was left as it is.')
    await box.satchel('undo')
    writeFiles(box.home.root, {
      [LOCK]: Buffer.from(`\uFEFF${text.replaceAll('\n', '\r\n')}`, 'utf16le'),
    })
    expect((await box.satchel('check')).code).toBe(0)
  })
})

test('check writes nothing, and without a lock tries only whether skills load', async ({ box }) => {
  box.entry(at('a'))
  await box.satchel('sync')
  box.edit({ 'kit/a/SKILL.md': skill('a', 'Mine.\n') })
  expect(await box.satchel('check')).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('nothing was compared'),
  })
  await box.satchel('lock')
  box.edit({ 'kit/a/more.txt': 'More.\n' })
  const before = readFiles(box.user)
  expect(await box.satchel('check')).toMatchObject({
    code: 1,
    stdout: 'altered: kit/a has been altered: SKILL.md (changed), more.txt (added).\n',
  })
  expect(readFiles(box.user)).toEqual(before)
})

test('pin holds an entry at its commit until unpin', async ({ box }) => {
  const kit = await locked(box, at('a'))
  kit.commit(at('a', 'New.\n'))
  await box.satchel('pin', 'kit')
  await box.satchel('sync')
  expect([box.read('kit/a/SKILL.md'), (await box.satchel('check')).code]).toEqual([skill('a'), 0])
  await box.satchel('unpin', 'kit')
  expect([box.read('kit/a/SKILL.md'), (await box.satchel('check')).code]).toEqual([
    skill('a', 'New.\n'),
    0,
  ])
})
