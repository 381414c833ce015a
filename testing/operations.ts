// One home, and every kind of operation that the store can be asked for in it.
import { cpSync, readdirSync } from 'node:fs'
import path from 'node:path'
import { expect } from 'vitest'
import { listHistory } from '../electron/core/history/operations.ts'
import { listReview } from '../electron/core/review/review.ts'
import { longSkill, skill, writeFiles, type Files } from './files.ts'
import { satchelHere } from './in-process.ts'
import type { Sandbox } from './sandbox.ts'

/** Whatever has this in it is the user's own work. */
export const MINE = 'Mine'

const version = (name: string, number: number, folder = name): Files => ({
  [`skills/${folder}/SKILL.md`]: longSkill(name, { 9: `Version ${number}.` }),
  [`skills/${folder}/references/r.md`]: `About ${name}.\n`,
})
const edited = (name: string, line: number): string =>
  longSkill(name, { 9: 'Version 1.', [line]: `${MINE}, in ${name}.` })

async function must(...args: string[]): Promise<void> {
  const { code, stderr } = await satchelHere(...args)
  expect(code, stderr).toBe(0)
}

async function homeWith(box: Sandbox, ...names: string[]): Promise<string> {
  const source = writeFiles(
    box.path('kit'),
    Object.assign({}, ...names.map((one) => version(one, 1))),
  )
  await must('add', source, '--allow-community')
  for (const name of names) box.edit({ [`kit/${name}/.env`]: `KEY=${name}-key\n` })
  box.edit({ 'own/SKILL.md': skill('own', `${MINE}, all of it.\n`) })
  writeFiles(box.home.root, { 'config.yaml': `# ${MINE}.\nmodel: one\n`, '.env': 'OTHER=1\n' })
  return source
}

async function withEdit(box: Sandbox): Promise<string> {
  const source = await homeWith(box, 'a')
  box.edit({ 'kit/a/SKILL.md': edited('a', 9), 'kit/a/notes.txt': `${MINE}, too.\n` })
  return source
}

/** Each prepares a home, and gives the command. */
export const OPERATIONS: Record<string, (box: Sandbox) => Promise<string[]>> = {
  async import(box) {
    await homeWith(box, 'a')
    // One of the two is new, and the other is adopted.
    const linked = writeFiles(path.join(box.user, '.agents/skills/b'), {
      'SKILL.md': longSkill('b', { 9: 'Version 1.' }),
    })
    box.edit({ b: { link: linked } })
    const source = writeFiles(box.path('more'), {
      'skills/b/SKILL.md': longSkill('b', { 9: 'Version 1.' }),
      ...version('c', 1),
    })
    return ['add', source, '--allow-community']
  },
  async sync(box) {
    const source = await homeWith(box, 'merged', 'updated', 'moved', 'removed')
    box.edit({ 'kit/merged/SKILL.md': edited('merged', 1) })
    writeFiles(source, {
      'skills/moved': null,
      'skills/removed': null,
      ...version('merged', 2),
      ...version('updated', 2),
      ...version('moved', 2, 'renamed'),
    })
    return ['sync', '--allow-community']
  },
  async removal(box) {
    await homeWith(box, 'a', 'b')
    return ['clear', 'kit', '--yes']
  },
  async renaming(box) {
    await withEdit(box)
    writeFiles(box.home.root, { 'cron/jobs.json': '{"jobs": [{"id": "1", "skills": ["a"]}]}' })
    await must('lock')
    return ['rename', 'a', 'b']
  },
  async approval(box) {
    writeFiles(await homeWith(box, 'a'), version('a', 2))
    await satchelHere('sync')
    return ['approve', 'a', '--digest', listReview(box.home)[0].digest]
  },
  async rejection(box) {
    writeFiles(await homeWith(box, 'a'), version('a', 2))
    await satchelHere('sync')
    return ['reject', 'a']
  },
  async revocation(box) {
    await withEdit(box)
    return ['revoke', 'a']
  },
  async resolution(box) {
    writeFiles(await withEdit(box), version('a', 2))
    await must('sync', '--allow-community')
    return ['resolve', 'a', '--theirs']
  },
  async revert(box) {
    await withEdit(box)
    return ['revert', 'a']
  },
  async undo(box) {
    await homeWith(box, 'a')
    await must('uninstall', 'a')
    return ['undo', String(listHistory(box.home)[0].id)]
  },
  async restore(box) {
    await withEdit(box)
    return ['restore', 'a', '1', '--yes']
  },
  async 'edit of the config'(box) {
    await homeWith(box, 'a')
    return ['disable', 'a']
  },
  async 'change of modes'(box) {
    await homeWith(box, 'a', 'b')
    await must('disable', 'a')
    return ['mode', 'on-demand', '--plugin', 'kit', '--include-off']
  },
  async 'switch of sets'(box) {
    await homeWith(box, 'a')
    await must('sets', 'create', 'Kit', '--plugin', 'kit', '--mode', 'on-demand', '--rest', 'off')
    return ['sets', 'use', 'Kit']
  },
  async secret(box) {
    await homeWith(box, 'a')
    return ['mcp', 'add', 'demo', '--secret', 'DEMO_TOKEN=madeup12345678', '--', 'node']
  },
  async "doctor's fix"(box) {
    await homeWith(box, 'a')
    box.edit({
      '.old/own/SKILL.md': box.read('own/SKILL.md'),
      'misnamed/skill.md': skill('misnamed', `${MINE}, misnamed.\n`),
    })
    return ['doctor', '--fix']
  },
  async backup(box) {
    await withEdit(box)
    const file = box.path('set-up.satchel')
    await must('backup', 'create', file)
    await must('revert', 'a')
    await must('delete', 'own', '--yes')
    return ['backup', 'open', file, '--mine']
  },
  async export(box) {
    await homeWith(box, 'a')
    return ['export', '--dir', path.join(box.user, 'out')]
  },
}

/** Gives the way to put the user's whole folder back as it is now. */
export function saveUserFolder(box: Sandbox): () => void {
  const saved = box.path('saved')
  cpSync(box.user, saved, { recursive: true })
  return () => {
    writeFiles(box.user, Object.fromEntries(readdirSync(box.user).map((name) => [name, null])))
    cpSync(saved, box.user, { recursive: true })
  }
}
