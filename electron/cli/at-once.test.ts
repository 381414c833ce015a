// Changes that start together, as from a script, the app and Hermes at once.
import { expect } from 'vitest'
import { parse } from 'yaml'
import { longSkill, skill, writeFiles } from '../../testing/files.ts'
import { test } from '../../testing/test.ts'

const NAMES = ['a', 'b', 'c', 'd', 'e', 'f', 'g', 'h']
const skillsNamed = (...names: string[]) =>
  Object.fromEntries(names.map((name) => [`skills/${name}/SKILL.md`, longSkill(name)]))

async function allAtOnce(box, commands: string[][]): Promise<void> {
  const results = await Promise.all(commands.map((command) => box.satchel(...command)))
  expect(
    results.map(({ code }) => code),
    results.map(({ stderr }) => stderr).join(''),
  ).toEqual(commands.map(() => 0))
}

test('eight edits of one file all land, each as an entry of its own', async ({ box }) => {
  box.edit(Object.fromEntries(NAMES.map((name) => [`${name}/SKILL.md`, skill(name)])))
  await allAtOnce(
    box,
    NAMES.map((name) => ['disable', name]),
  )
  expect(parse(box.homeFile('config.yaml')).skills.disabled.toSorted()).toEqual(NAMES)
  const { json } = await box.satchel('history', '--json')
  expect(json.filter(({ title }) => title.startsWith('Disable'))).toHaveLength(8)
})

test('eight changes of different kinds all land', async ({ box }) => {
  box.serveAsGitHub()
  box.upstream(skillsNamed('tea'), 'acme/skills.git')
  const kit = box.entry(skillsNamed('off', 'edited', 'updated', 'unwanted'))
  await box.satchel('sync')
  await box.satchel('add', writeFiles(box.path('pack'), skillsNamed('waiting')))
  const [{ digest }] = (await box.satchel('review', '--json')).json
  box.edit({ 'kit/edited/notes.md': 'Mine.' })
  kit.commit({ 'skills/updated/new.md': 'New.' })

  await allAtOnce(box, [
    ['add', writeFiles(box.path('more'), skillsNamed('added')), '--allow-community'],
    ['sync', 'kit'],
    ['approve', 'waiting', '--digest', digest],
    ['revert', 'edited'],
    ['uninstall', 'unwanted'],
    ['disable', 'off'],
    ['mcp', 'add', 'notes', '--', 'node'],
    ['tap', 'add', 'acme/skills'],
  ])
  expect(Object.keys(box.skills()).toSorted()).toEqual([
    '.hub/taps.json',
    'kit/edited/SKILL.md',
    'kit/off/SKILL.md',
    'kit/updated/SKILL.md',
    'kit/updated/new.md',
    'more/added/SKILL.md',
    'pack/waiting/SKILL.md',
  ])
  expect(parse(box.homeFile('config.yaml'))).toMatchObject({
    skills: { disabled: ['off'] },
    mcp_servers: { notes: { command: 'node' } },
  })
})
