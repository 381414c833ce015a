import path from 'node:path'
import { expect, vi } from 'vitest'
import { skill, writeFiles } from '../../../testing/files.ts'
import { Hermes } from '../../../testing/hermes.ts'
import { sync, test } from '../../../testing/test.ts'
import { watchHome } from '../app/watch.ts'
import { Library } from './library.ts'
import { readSkillFile } from './skill-files.ts'

test('a skill is shown as available exactly when Hermes lists and loads it', async ({
  box,
  needs,
}) => {
  needs('hermes')
  writeFiles(box.user, {
    'outer/far/SKILL.md': skill('far'),
    'linked/SKILL.md': skill('linked'),
    '.hermes/config.yaml': 'skills:\n  external_dirs: ["${HOME}/outer"]\n  disabled: [off-duty]\n',
  })
  box.edit({
    'a/SKILL.md': skill('a'),
    'a/inner/SKILL.md': skill('inner'),
    'a/references/no/SKILL.md': skill('no'),
    '.hidden/live/SKILL.md': skill('live'),
    '.archive/old/SKILL.md': skill('old'),
    'unnamed/SKILL.md': '# Title\n\nFirst line.\n',
    'broken/SKILL.md': '---\nname: broken\ndescription: a: b\n---\n',
    'off-duty/SKILL.md': skill('off-duty'),
    'other-os/SKILL.md': '---\nname: other-os\nplatforms: [beos]\n---\n',
    'one/twin/SKILL.md': skill('twin'),
    'two/twin/SKILL.md': skill('twin'),
    linked: { link: box.path('user/linked') },
  })
  const hermes = new Hermes(box)
  const listed = await hermes.list()
  const answers = await hermes.view(listed.map(({ name }) => name))
  const described = (skills: { name: string; description: string }[]) =>
    Object.fromEntries(skills.map(({ name, description }) => [name, description]))

  const available = described(
    new Library(box.home).list().filter(({ unavailable }) => !unavailable),
  )
  expect(available).toEqual(described(listed.filter(({ name }) => answers[name].success)))
  expect(Object.keys(available)).toHaveLength(7)
})

test('a name that only looks like a number or a boolean is text, as it is to Hermes', async ({
  box,
  needs,
}) => {
  needs('hermes')
  const texts = ['n', 'Y', 'E2', '1e3', '2.5e3', '089']
  const others = ['no', '1.5', '1.0e+3', '017']
  for (const [index, name] of [...texts, ...others].entries())
    box.edit({ [`s${index}/SKILL.md`]: `---\nname: ${name}\ndescription: d\n---\n` })
  const available = new Library(box.home).list().filter(({ unavailable }) => !unavailable)
  expect(available.map(({ name }) => name)).toEqual(texts)
  expect(new Set((await new Hermes(box).list()).map(({ name }) => name))).toEqual(new Set(texts))
})

test('each skill has its origin', async ({ box }) => {
  box.entry({ 'skills/a/SKILL.md': skill('a') })
  await sync(box)
  box.edit({
    ...Object.fromEntries(['b', 'c', 'd', 'e'].map((name) => [`${name}/SKILL.md`, skill(name)])),
    '.bundled_manifest': 'b:0\n',
    '.usage.json': '{"c": {"created_by": "agent"}}',
    '.hub/lock.json': '{"installed": {"d": {"install_path": "d", "identifier": "o/r/d"}}}',
  })
  expect(
    Object.fromEntries(new Library(box.home).list().map(({ name, origin }) => [name, origin])),
  ).toEqual({
    a: { type: 'plugin', name: 'kit' },
    b: { type: 'bundled' },
    c: { type: 'agent' },
    d: { type: 'hub', name: 'o/r/d' },
    e: { type: 'local' },
  })
})

test('only the files of listed skills can be read', ({ box }) => {
  box.edit({ 'a/SKILL.md': skill('a'), '../.env': 'SECRET=1' })
  expect(() => new Library(box.home).require(box.home.root)).toThrow('no skill')
  expect(() => readSkillFile(path.join(box.home.skills, 'a'), '../../.env')).toThrow('no file')
})

test('a skills folder that appears later is watched', async ({ box }) => {
  const onChange = vi.fn<() => void>()
  using _ = watchHome(box.home, { onChange, onTouched() {} })
  for (const files of [
    { 'a/SKILL.md': skill('a') },
    { 'a/scripts/go.sh': 'true' },
    { 'a/scripts/more.sh': 'true' },
  ]) {
    onChange.mockClear()
    box.edit(files)
    await expect.poll(() => onChange.mock.calls.length, { timeout: 20_000 }).toBeGreaterThan(0)
  }
})
