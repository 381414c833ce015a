import path from 'node:path'
import { expect } from 'vitest'
import { skill, writeFiles } from '../../../testing/files.ts'
import { satchelHere } from '../../../testing/in-process.ts'
import { sync, test } from '../../../testing/test.ts'
import { Library } from '../library/library.ts'

test('every command takes the same spellings of a skill', async ({ box }) => {
  box.entry({ 'skills/tea/SKILL.md': skill('tea') })
  await sync(box)
  const folder = path.join(box.home.skills, 'kit', 'tea')
  for (const text of ['TEA', 'kit/tea/', folder, `${folder}/SKILL.md`, '~/.hermes/skills/kit/tea'])
    for (const command of ['diff', 'history', 'disable', 'enable', 'export'])
      expect((await satchelHere(command, text)).code, `${command} ${text}`).toBe(0)
  for (const command of ['diff', 'disable'])
    expect((await satchelHere(command, 'te')).stderr).toContain('Did you mean tea?')
})

test('a folder name that two skills have picks neither', async ({ box }) => {
  box.edit({ 'a/tea/SKILL.md': skill('green'), 'b/tea/SKILL.md': skill('black') })
  for (const command of ['diff', 'disable'])
    expect((await satchelHere(command, 'tea')).stderr).toContain('a/tea, b/tea')
})

test('a config.yaml in UTF-16 disables nothing, since Hermes cannot read it', ({ box }) => {
  box.edit({ 'tea/SKILL.md': skill('tea') })
  const config = Buffer.from('\uFEFFskills:\n  disabled: [tea]\n', 'utf16le')
  writeFiles(box.home.root, { 'config.yaml': config })
  expect(new Library(box.home).list()).toMatchObject([{ isDisabled: undefined }])
})
