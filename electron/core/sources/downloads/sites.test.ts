import { expect } from 'vitest'
import { serveSite, tgzOf } from '../../../../testing/archives.ts'
import { longSkill, skill } from '../../../../testing/files.ts'
import { test } from '../../../../testing/in-process.ts'
import type { Sandbox } from '../../../../testing/sandbox.ts'
import { sha256 } from '../../base/hash.ts'
import { listInstalled } from '../../requests/install/install.ts'
import { Fetcher } from '../fetcher.ts'

const ALLOW = '--allow-community'
const [OLD, DRAFT] = ['/.well-known/skills', '/.well-known/agent-skills']
const indexOf = (...skills: object[]): string => JSON.stringify({ skills })
const names = (box: Sandbox) => listInstalled(box.home).map(({ name }) => name)
const keyOf = (box: Sandbox, name: string) =>
  listInstalled(box.home).find((one) => one.name === name)?.key

const teaAndCake = () =>
  serveSite({
    [`${OLD}/index.json`]: indexOf(
      { name: 'tea', files: ['SKILL.md', 'references/a #1.md'] },
      { name: 'cake' },
    ),
    [`${OLD}/tea/SKILL.md`]: longSkill('tea'),
    [`${OLD}/tea/references/a #1.md`]: 'More.\n',
    [`${OLD}/cake/SKILL.md`]: skill('cake'),
  })

test('each spelling names the site, or one skill of it', async ({ box }) => {
  await using site = await teaAndCake()
  const [folder, index] = [site.url + OLD, `${site.url}${OLD}/index.json`]
  const found = async (text: string): Promise<string[]> => {
    const { json } = await box.satchel('discover', text, '--json')
    expect(json.source.index, text).toBe(index)
    return json.asked?.paths ?? json.items.map(({ path }: { path: string }) => path)
  }
  for (const text of [site.url, `${folder}/`, index, `npx skills add ${site.url}`])
    expect(await found(text), text).toEqual(['skills/cake', 'skills/tea'])
  for (const text of [
    `well-known:${folder}/tea`,
    `${folder}/tea/SKILL.md`,
    `${index}#tea`,
    `hermes skills install well-known:${folder}/tea`,
    `npx skills add ${site.url} --skill tea`,
  ])
    expect(await found(text), text).toEqual(['skills/tea'])
  expect((await box.satchel('discover', `${folder}/pie`)).stderr).toContain('It lists tea')
})

test('one skill is fetched alone, reviewed, and merged with its edits', async ({ box }) => {
  await using site = await teaAndCake()
  const reference = `well-known:${site.url}${OLD}/tea`
  expect((await box.satchel('install', reference)).code).toBe(1)
  await box.satchel('install', reference, ALLOW)
  const file = `${keyOf(box, 'tea')}/SKILL.md`
  expect(box.read(`${keyOf(box, 'tea')}/references/a #1.md`)).toBe('More.\n')

  box.edit({ [file]: longSkill('tea', { 2: 'Mine.' }) })
  site.pages[`${OLD}/tea/SKILL.md`] = longSkill('tea', { 9: 'Theirs.' })
  expect((await box.satchel('sync')).code).toBe(1)
  const [{ digest }] = (await box.satchel('review', '--json')).json
  await box.satchel('approve', 'tea', '--digest', digest)
  expect(box.read(file)).toBe(longSkill('tea', { 2: 'Mine.', 9: 'Theirs.' }))
  expect(site.requests.join()).not.toContain('cake')
})

test('the whole site after one of its skills brings only the others', async ({ box }) => {
  await using site = await teaAndCake()
  for (const text of [`${site.url}${OLD}/tea`, site.url, site.url])
    await box.satchel('add', text, ALLOW)
  expect(names(box).toSorted()).toEqual(['cake', 'tea'])
})

test('a skill that cannot be fetched stays, and one that is unlisted goes', async ({ box }) => {
  await using site = await teaAndCake()
  await box.satchel('add', site.url, ALLOW)
  site.pages[`${OLD}/tea/references/a #1.md`] = '<!doctype html>'
  site.pages[`${OLD}/cake/SKILL.md`] = skill('cake', 'Newer.\n')
  const { code, stdout, stderr } = await box.satchel('sync', ALLOW, '--yes')
  expect([code, stdout + stderr]).toEqual([1, expect.stringContaining('is a web page')])
  expect(box.read(`${keyOf(box, 'tea')}/references/a #1.md`)).toBe('More.\n')
  expect(box.read(`${keyOf(box, 'cake')}/SKILL.md`)).toContain('Newer.')
  site.pages[`${OLD}/index.json`] = indexOf({ name: 'cake' })
  await box.satchel('sync', '--yes')
  expect(names(box)).toEqual(['cake'])
})

test("the draft's digests are verified, and its version has a lasting id", async ({ box }) => {
  const [text, archive] = [skill('tea'), tgzOf({ 'SKILL.md': skill('cake'), 'a.txt': 'A' })]
  await using other = await serveSite({ '/cake.tar.gz': archive })
  const digest = (data: string | Buffer): string => `sha256:${sha256(data)}`
  await using site = await serveSite({
    [`${DRAFT}/index.json`]: indexOf(
      { name: 'tea', type: 'skill-md', url: 'tea/SKILL.md', digest: digest(text) },
      { name: 'cake', type: 'archive', url: `${other.url}/cake.tar.gz`, digest: digest(archive) },
      { name: 'forged', type: 'skill-md', url: 'tea/SKILL.md', digest: digest('') },
      { name: 'unsigned', type: 'archive', url: `${other.url}/cake.tar.gz` },
      { name: 'climbs', files: ['../../secret'] },
      { name: '../up' },
      { name: 'novel', type: 'hologram', url: 'x' },
    ),
    [`${DRAFT}/tea/SKILL.md`]: text,
  })
  const { json } = await box.satchel('discover', site.url, '--json')
  const failing = (cause: string) => ({ problem: { message: expect.stringContaining(cause) } })
  expect(json.items).toMatchObject([
    { name: 'cake' },
    failing('lies outside'),
    failing('does not match the digest'),
    { name: 'tea' },
    failing('no SHA-256 digest'),
  ])
  expect(json.leftOut).toHaveLength(2)
  await box.satchel('add', site.url, ALLOW)
  expect(names(box)).toEqual(['cake', 'tea'])

  site.requests.length = 0
  await using fetcher = new Fetcher(box.home)
  const { fileSystem } = await fetcher.open({ ...json.source, sha256: json.download.sha256 })
  expect([fileSystem.has('skills/cake/a.txt'), site.requests]).toEqual([true, []])
})
