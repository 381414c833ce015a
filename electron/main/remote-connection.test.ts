import { readFileSync } from 'node:fs'
import path from 'node:path'
import { expect, vi } from 'vitest'
import { readFiles, skill, writeFiles } from '../../testing/files.ts'
import { processesWith } from '../../testing/processes.ts'
import { look, PATIENTLY, provide, RemoteApp } from '../../testing/remote.ts'
import { serve } from '../../testing/server.ts'
import { HOSTS, SshServer } from '../../testing/ssh.ts'
import { standIns } from '../../testing/stand-ins.ts'
import { test } from '../../testing/test.ts'
import { findPrograms } from '../core/base/programs.ts'
import { toLine } from '../core/remote/lines.ts'
import { upload } from '../core/remote/transfers.ts'

async function sync(app: RemoteApp): Promise<void> {
  const { id } = await app.call('plan.make', { request: { type: 'sync' } })
  await app.call('plan.apply', { id, accept: [] })
}

const untilGone = (mark: string) => vi.waitUntil(() => processesWith(mark).length === 0, PATIENTLY)

test('calls run side by side, with progress, cancel and live changes', async ({ box, needs }) => {
  needs('sshd')
  await using server = await SshServer.start(box.user)
  // A login script that prints, and a far side that says what it may not.
  const wrapper = findPrograms('ssh')[0] ?? ''
  const forged = toLine({ type: 'event', event: { type: 'menu', command: 'undo-last' } })
  writeFiles(box.folder, { greeting: `Welcome!\n${forged}no line end` })
  writeFiles(path.dirname(wrapper), {
    ssh: {
      executable: readFileSync(wrapper, 'utf8').replace('\n', `\ncat '${box.path('greeting')}'\n`),
    },
  })

  await using app = new RemoteApp(server.address())
  expect(await app.send('home.info', undefined)).toMatchObject({
    problem: { code: 'disconnected' },
  })
  expect(app.connection.state).toMatchObject({ state: 'asking', look: { root: box.home.root } })
  expect(readFiles(box.user)).toEqual({})
  app.connection.connect(await provide(server.address()))

  const kit = writeFiles(box.path('kit'), { 'skills/tea/SKILL.md': skill('tea') })
  await app.call('home.watch', undefined)
  box.configure({ name: 'kit', path: await upload(app.connection.requireConnected(), kit) })
  await sync(app)
  expect(box.read('kit/tea/SKILL.md')).toContain('How to tea')

  const asked = Promise.withResolvers<void>()
  await using silent = await serve(() => asked.resolve())
  const ref = { type: 'source', source: { git: `${silent.url}/kit.git` } } as const
  const slow = app.send('source.discover', { ref }, 'slow')
  await asked.promise
  expect(await app.call('library.list', undefined)).toHaveLength(1)
  app.client.cancel('slow')
  expect(await slow).toMatchObject({ problem: { code: 'cancelled' } })
  expect(app.events).toContainEqual(expect.objectContaining({ type: 'progress', task: 'slow' }))
  expect(app.events).not.toContainEqual(expect.objectContaining({ type: 'menu' }))

  app.events.length = 0
  box.edit({ 'own/SKILL.md': skill('own') })
  await vi.waitFor(() => expect(app.events).toContainEqual({ type: 'home-changed' }), PATIENTLY)

  const unused = await upload(app.connection.requireConnected(), box.path('greeting'))
  await app.client.stop()
  await untilGone(box.home.root)
  expect(readFiles(path.dirname(unused))).toEqual({})
  expect(Object.keys(readFiles(path.join(box.home.satchel, 'transfers')))).toHaveLength(1)
})

test('a lost link is told as it is, ends the engine, and comes back', async ({ box, needs }) => {
  needs('sshd')
  await using server = await SshServer.start(box.user)
  await provide(server.address())
  await using app = new RemoteApp(server.address())
  const asked = Promise.withResolvers<void>()
  await using silent = await serve(() => asked.resolve())
  box.configure({ name: 'kit', git: `${silent.url}/kit.git` })
  const underWay = app.send('plan.make', { request: { type: 'sync' } })
  await asked.promise

  server.relay.isDown = true
  server.relay.cut()
  expect(await underWay).toMatchObject({
    problem: { code: 'disconnected', hint: expect.stringContaining('finished or left out whole') },
  })
  expect(await app.send('library.save', { text: skill('late') })).toMatchObject({
    problem: { code: 'disconnected', hint: expect.stringContaining('Nothing was changed') },
  })
  await untilGone(box.home.root)

  server.relay.isDown = false
  await app.until('connected')
  expect(await app.call('library.list', undefined)).toEqual([])

  // Nothing gets through any more, and nothing says so.
  server.relay.roundTrip = 60_000
  await app.client.stop()
  await app.until('lost')
})

test('a refused key is not tried again', async ({ box, needs }) => {
  needs('sshd')
  await using server = await SshServer.start(box.user)
  await using app = new RemoteApp(server.address(undefined, HOSTS.wrongKey))
  expect(await app.until('lost')).toMatchObject({
    problem: { code: 'no-access' },
    retryAt: undefined,
  })
})

test.skipIf(process.platform === 'win32')('docker and wsl, as stand-ins', async ({ box }) => {
  using _ = standIns(box)
  box.entry({ 'skills/tea/SKILL.md': skill('tea') })
  await provide('docker://ada@hermes')
  {
    await using app = new RemoteApp('docker://ada@hermes')
    await sync(app)
  }
  await using app = new RemoteApp('wsl://ada@Ubuntu/~/.hermes')
  expect(await app.call('library.list', undefined)).toMatchObject([{ name: 'tea' }])
  expect(new Set(readFileSync(box.path('stand-ins/calls'), 'utf8').trim().split('\n'))).toEqual(
    new Set(['exec -i --user ada hermes', '--distribution Ubuntu --user ada --exec']),
  )

  await expect(look('docker://other')).rejects.toThrow('There is no container named other.')
  await expect(look('docker://stopped')).rejects.toMatchObject({
    hint: 'Start it with: docker start stopped',
  })
  await expect(look('wsl://Debian')).rejects.toThrow('WSL has no distribution named Debian.')
})
