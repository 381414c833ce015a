import { expect } from 'vitest'
import { agent, skill, writeFiles } from '../../../../testing/files.ts'
import { Hermes } from '../../../../testing/hermes.ts'
import { sync, test } from '../../../../testing/test.ts'

test('a newcomer gets a prefix, and a later arrival never takes a name back', async ({ box }) => {
  const files = { 'skills/tdd/SKILL.md': skill('tdd') }
  const [first, second] = [box.upstream(files, 'z'), box.upstream(files, 'a')]
  box.configure({ name: 'z', git: first.url })
  await sync(box)
  box.configure({ name: 'a', git: second.url }, { name: 'z', git: first.url })
  expect((await sync(box)).actions).toEqual({ 'z/tdd': 'unchanged', 'a/a-tdd': 'add' })
  expect(box.read('a/a-tdd/SKILL.md')).toContain('name: a-tdd\n')
})

test('names of bundled, external and hand-made skills are taken', async ({ box }) => {
  box.edit({ 'mine/notes/SKILL.md': skill('Note Taker') })
  writeFiles(box.user, {
    'shared/outer/SKILL.md': skill('outer'),
    '.hermes/config.yaml': 'skills:\n  external_dirs: [~/shared]\n',
  })
  box.entry(
    Object.fromEntries(
      ['plan', 'outer', 'notes', 'note_taker'].map((name) => [
        `skills/${name}/SKILL.md`,
        skill(name),
      ]),
    ),
  )
  expect((await sync(box)).names).toEqual(['kit-note_taker', 'kit-notes', 'kit-outer', 'kit-plan'])
})

test('Hermes loads every awkward item by the name that it lists', async ({ box, needs }) => {
  needs('hermes')
  const long = 'very-long-name-'.repeat(6)
  box.entry({
    [`skills/${long}a/SKILL.md`]: skill(`${long}a`),
    [`skills/${long}b/SKILL.md`]: skill(`${long}b`),
    [`agents/${long}.md`]: agent(long),
    'skills/colon/SKILL.md': skill('ce:work'),
    'skills/number/SKILL.md': '---\nname: 2024\ndescription: A year.\n---\n',
    'skills/glob/SKILL.md': skill('"what? [really]"'),
    'skills/venv/SKILL.md': skill('venv'),
    'skills/review/SKILL.md': skill('review', 'See [style](style.md).\n'),
    'skills/review/style.md': 'A loose file.\n',
    'skills/review/inner/SKILL.md': skill('style'),
    'skills/style/SKILL.md': skill('style'),
    'agents/review.md': agent('review'),
    'commands/review.md': 'Review it.\n',
    'commands/help.md': 'Help.\n',
    'skills/wordy/SKILL.md': `---\nname: wordy-one\ndescription: ${'word '.repeat(1200)}\n---\n`,
  })
  const { names, problems } = await sync(box)
  expect(problems).toEqual([])
  expect(box.read('kit/review/SKILL.md')).toContain('[style](references/style.md)')

  const hermes = new Hermes(box)
  expect((await hermes.list()).map(({ name }) => name).toSorted()).toEqual(names)
  const answers = Object.values(await hermes.view(names))
  expect(answers.flatMap(({ error }) => error ?? [])).toEqual([])
  expect(new Set(answers.map(({ folder }) => folder)).size).toBe(13)
  const commands = await hermes.probe<Record<string, string>>('slash_commands')
  expect(Object.values(commands).toSorted()).toEqual(names)
})
