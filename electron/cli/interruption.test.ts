import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { readdirSync } from 'node:fs'
import path from 'node:path'
import { pathToFileURL } from 'node:url'
import { expect } from 'vitest'
import { ROOT } from '../../scripts/setup/paths.ts'
import { skill, writeFiles } from '../../testing/files.ts'
import {
  ALL_WRITTEN,
  cacheContents,
  manySkills,
  ownTemporaryFolder,
  silentServer,
  untilChangeBegins,
  wholeness,
} from '../../testing/interruptions.ts'
import { processesWith } from '../../testing/processes.ts'
import { SATCHEL, type Sandbox } from '../../testing/sandbox.ts'
import { test } from '../../testing/test.ts'
import { withLock } from '../core/base/lock.ts'

const PATIENT = { timeout: 30_000 }

/** In a group of its own, all of which a terminal would signal. Its input stays open. */
function start(box: Sandbox, ...args: string[]) {
  const env = { ...process.env, TMPDIR: ownTemporaryFolder(box), NODE_DISABLE_COMPILE_CACHE: '1' }
  const child = spawn(process.execPath, args, { cwd: box.folder, env, detached: true })
  const printed = { stdout: '', stderr: '' }
  for (const stream of ['stdout', 'stderr'] as const)
    child[stream].on('data', (chunk) => (printed[stream] += chunk))
  const closed = once(child, 'close')
  return {
    stdin: child.stdin,
    printed,
    async interrupt(signal: NodeJS.Signals = 'SIGINT') {
      process.kill(-Number(child.pid), signal)
      const [code, diedBy] = await closed
      return diedBy ?? code
    },
  }
}

test.for([
  ['SIGINT', []],
  ['SIGTERM', ['--dry-run']],
  ['SIGHUP', []],
] as const)(
  '%s cancels a stuck fetch, and leaves nothing of it',
  async ([signal, flags], { box }) => {
    await using server = await silentServer()
    box.configure({ name: 'kit', git: `${server.url}/kit.git` })
    const run = start(box, SATCHEL, 'sync', '--json', ...flags)
    await server.asked
    expect(await run.interrupt(signal)).toBe(signal)
    expect(run.printed.stderr).toContain('Cancelled.')
    expect(JSON.parse(run.printed.stdout).problem.code).toBe('cancelled')
    expect([...cacheContents(box), ...readdirSync(box.path('tmp'))]).toEqual([])
    await expect.poll(() => processesWith(server.url), PATIENT).toEqual([])
  },
)

test('a change that has begun is finished, and reported as such', async ({ box }) => {
  box.entry(manySkills())
  const run = start(box, SATCHEL, 'sync')
  await untilChangeBegins(box)
  await run.interrupt()
  expect(wholeness(box)).toEqual(ALL_WRITTEN)
  expect(run.printed.stderr).toContain('To take it back')
  expect(run.printed.stderr).not.toContain('Cancelled')
})

test('the wait for another Satchel is cancelled', async ({ box }) => {
  box.entry({ 'skills/a/SKILL.md': skill('a') })
  await withLock(path.join(box.home.satchel, 'lock'), async () => {
    const run = start(box, SATCHEL, 'sync', '--log-level', 'debug')
    await expect.poll(() => run.printed.stderr, PATIENT).toContain('Waiting for another Satchel')
    expect(await run.interrupt()).toBe('SIGINT')
  })
  expect(box.skills()).toEqual({})
  expect(cacheContents(box)).toEqual([])
})

test.for(['rank', 'serve'])('%s ends while it waits for input', async (command, { box }) => {
  const run = start(box, SATCHEL, command)
  run.stdin.write('{"id": 1, "query": "tea"}\n')
  await expect.poll(() => run.printed.stdout, PATIENT).toContain('"id":1')
  expect(await run.interrupt()).toBe('SIGINT')
})

test('a question is left unanswered', async ({ box }) => {
  box.entry({ 'skills/a/SKILL.md': skill('a') })
  await box.satchel('sync')
  writeFiles(box.folder, { 'terminal.cjs': 'process.stdin.isTTY = process.stderr.isTTY = true' })
  const run = start(box, '--require', './terminal.cjs', SATCHEL, 'clear', 'kit')
  await expect.poll(() => run.printed.stderr, PATIENT).toContain('[y/N]')
  expect(await run.interrupt()).toBe('SIGINT')
  expect(box.read('kit/a/SKILL.md')).toBe(skill('a'))
})

test('a model that does not answer is not waited for', async ({ box }) => {
  await using server = await silentServer()
  box.edit({ 'tea/SKILL.md': skill('tea') })
  writeFiles(box.home.root, {
    '.env': `SKILL_RETRIEVER_LLM_BASE_URL=${server.url}\nSKILL_RETRIEVER_LLM_MODEL=m\nSKILL_RETRIEVER_LLM_API_KEY=k\n`,
  })
  const run = start(box, SATCHEL, 'compose', 'make some tea for the guests')
  await server.asked
  expect(await run.interrupt()).toBe('SIGINT')
})

test('a program that uses the library and handles no signal is cleaned up after', async ({
  box,
}) => {
  await using server = await silentServer()
  box.configure({ name: 'kit', git: `${server.url}/kit.git` })
  writeFiles(box.folder, {
    'program.mjs': `
      import { plan, resolveHome } from '${pathToFileURL(path.join(ROOT, 'dist/node/core.js')).href}'
      await plan(resolveHome(), { type: 'sync' })`,
  })
  const run = start(box, 'program.mjs')
  await server.asked
  expect(await run.interrupt()).toBe('SIGINT')
  expect(cacheContents(box)).toEqual([])
  await expect.poll(() => processesWith(server.url), PATIENT).toEqual([])
})
