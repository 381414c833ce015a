import { readdirSync } from 'node:fs'
import path from 'node:path'
import { ROOT } from '../scripts/setup/paths.ts'
import { skill } from '../testing/files.ts'
import { allowAll, confirm, expect, openSource, test } from './app.ts'

const PROGRAMS: Record<string, string> = {
  darwin: 'Satchel.app/Contents/MacOS/Satchel',
  linux: 'satchel',
  win32: 'Satchel.exe',
}

test('the packaged app imports a plugin', async ({ box, launch }) => {
  const release = path.join(ROOT, 'release')
  const unpacked = readdirSync(release).find((name) => /unpacked|^mac/.test(name)) ?? ''
  const { page } = await launch({
    program: path.join(release, unpacked, PROGRAMS[process.platform]),
  })
  await openSource(page, box.upstream({ 'skills/a/SKILL.md': skill('a') }).url)
  await confirm(page, 'Next…')
  await confirm(page, 'Import')
  await allowAll(page)
  await expect.poll(() => box.skills()).toEqual({ 'kit/a/SKILL.md': skill('a') })
})
