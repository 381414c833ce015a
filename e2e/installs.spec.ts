// Satchel as a package in an empty folder. These reach the npm registry, so `npm test` leaves them out.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, readdirSync } from 'node:fs'
import path from 'node:path'
import { pathToFileURL } from 'node:url'
import { tool } from '../scripts/setup/commands.ts'
import { ROOT } from '../scripts/setup/paths.ts'
import { skill, writeFiles } from '../testing/files.ts'
import type { Sandbox } from '../testing/sandbox.ts'
import { expect, test } from './app.ts'

const PROGRAM = `
import { apply, compose, plan, resolveHome, scan, type Plan } from 'satchel'

const home = resolveHome()
const prepared = await plan(home, { type: 'sync' })
const { entries }: Plan = prepared.plan
await apply(prepared, { accept: [] })
const { bundle } = await compose(home, 'brew tea', { offline: true })
// @ts-expect-error The types are real, not any.
scan(home.skills).unknown
console.log([entries.length, scan(home.skills + '/kit/tea').verdict, bundle[0]?.name].join(' '))
`

async function succeed(box: Sandbox, program: string, ...args: string[]): Promise<string> {
  const { code, stdout, stderr } = await box.run(program, args)
  expect(code, stdout + stderr).toBe(0)
  return stdout.trim()
}

const SOURCES = {
  async 'npm pack'(box: Sandbox) {
    return `./${await succeed(box, 'npm', 'pack', '--silent', ROOT)}`
  },
  'a git URL': async () => `git+${pathToFileURL(ROOT).href}`,
}

for (const [name, sourceFor] of Object.entries(SOURCES)) {
  test(`installed from ${name}: sync, a typed program and the window work`, async ({ box }) => {
    test.skip(process.platform !== 'linux', "It looks in Linux's folder for app data")
    test.setTimeout(600_000)
    writeFiles(box.folder, { 'package.json': '{"type": "module"}', 'program.ts': PROGRAM })
    await succeed(box, 'npm', 'install', await sourceFor(box))

    const satchel = box.path('node_modules/.bin/satchel')
    box.entry({ 'skills/tea/SKILL.md': skill('tea', 'Brew tea for three minutes.\n') })
    await succeed(box, satchel, 'sync')
    expect(box.read('kit/tea/SKILL.md')).toContain('Brew tea')

    const strict = ['--strict', '--noEmit', '--module', 'nodenext', '--types', 'node']
    await succeed(box, ...tool('typescript', 'tsc', ...strict, 'program.ts'))
    expect(await succeed(box, process.execPath, 'program.ts')).toBe('1 clear tea')

    // The app keeps a copy of the Library once its page has asked for it.
    const copies = path.join(box.user, '.config/Satchel/libraries')
    const app = spawn(satchel, ['app'], { stdio: 'inherit' })
    try {
      await expect
        .poll(() => existsSync(copies) && readdirSync(copies).length, { timeout: 300_000 })
        .toBe(1)
    } finally {
      app.kill()
      await once(app, 'exit')
    }
  })
}
