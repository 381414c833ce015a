import { execFileSync } from 'node:child_process'
import { readdirSync } from 'node:fs'
import { expect } from 'vitest'
import { skill, writeFiles } from '../../../testing/files.ts'
import { test } from '../../../testing/in-process.ts'
import { sync } from '../../../testing/test.ts'
import { downloadsRoot } from '../sources/downloads/kept.ts'

test('prune frees an archive that was replaced, once no undo needs it', async ({ box }) => {
  const archive = box.path('kit.tar.gz')
  box.configure({ name: 'kit', archive })
  for (const body of ['Old.\n', 'New.\n']) {
    const folder = writeFiles(box.path('kit'), { 'skills/a/SKILL.md': skill('a', body) })
    execFileSync('tar', ['-czf', archive, '-C', folder, 'skills'])
    await sync(box)
  }
  const kept = (): string[] => readdirSync(downloadsRoot(box.home))
  expect((await box.satchel('prune', '--json')).json.cache.freed).toBe(0)
  const planned = await box.satchel('prune', '--days', '0', '--dry-run', '--json')
  expect(kept()).toHaveLength(2)
  expect((await box.satchel('prune', '--days', '0', '--json')).json.cache).toEqual(
    planned.json.cache,
  )
  expect(kept()).toHaveLength(1)
  expect((await sync(box)).actions).toEqual({ 'kit/a': 'unchanged' })
})
