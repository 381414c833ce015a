import { appendFileSync, cpSync, existsSync, readdirSync, readFileSync } from 'node:fs'
import path from 'node:path'
import { text } from 'node:stream/consumers'
import { beforeEach, describe, expect, vi } from 'vitest'
import { ROOT } from '../../../scripts/setup/paths.ts'
import { readFiles, writeFiles } from '../../../testing/files.ts'
import { reasonToSkip } from '../../../testing/needs.ts'
import { look, provide } from '../../../testing/remote.ts'
import type { Sandbox } from '../../../testing/sandbox.ts'
import { HOSTS, SshServer } from '../../../testing/ssh.ts'
import { test } from '../../../testing/test.ts'
import { toProblem } from '../base/errors.ts'
import { findPrograms } from '../base/programs.ts'
import { provideEngine, startCommand, startEngine, type Sighting } from './far-engine.ts'

beforeEach(({ skip }) => skip(reasonToSkip('sshd') !== undefined))

const problemOf = (address: string) => look(address).then(() => undefined, toProblem)
const farFolder = (box: Sandbox) => path.join(box.user, '.local/share/satchel')
const engines = (box: Sandbox) => readdirSync(path.join(farFolder(box), 'engines')).toSorted()

async function version(sighting: Sighting): Promise<string> {
  const far = startCommand(sighting, ['--version'])
  const [printed] = await Promise.all([text(far.stdout), far.ended])
  return printed
}

/** A Node that first runs `code`, where Hermes' installer puts one. */
function nodeWith(box: Sandbox, code: string): void {
  writeFiles(box.home.root, {
    'node/first.cjs': code,
    'node/bin/node': {
      executable: `#!/bin/sh\nexec '${process.execPath}' -r '${box.home.root}/node/first.cjs' "$@"\n`,
    },
  })
}

describe('what is in the way is named, with what to run', () => {
  test('keys and the network', async ({ box }) => {
    await using server = await SshServer.start(box.user)
    const at = (host: string) => problemOf(`ssh://${host}`)
    expect(await at(HOSTS.wrongKey)).toMatchObject({
      code: 'no-access',
      message: expect.stringContaining('locked accepted none of your keys'),
      hint: expect.stringMatching(/: ssh-add\n.*: ssh-copy-id locked$/),
    })
    expect(await at(HOSTS.unknown)).toMatchObject({
      message: expect.stringContaining('host key of stranger is not known'),
      hint: expect.stringMatching(/: ssh stranger$/),
    })
    expect(await at(HOSTS.changedKey)).toMatchObject({
      message: expect.stringContaining('host key of rebuilt has changed'),
      hint: expect.stringContaining('ssh-keygen -R "rebuilt"'),
    })
    server.relay.isDown = true
    expect(await at(HOSTS.good)).toMatchObject({ code: 'network' })
    await server.relay[Symbol.asyncDispose]()
    expect((await at(HOSTS.good))?.message).toBe('server cannot be reached: connection refused.')
  })

  test('a host key is not accepted where the config would', async ({ box }) => {
    await using _ = await SshServer.start(box.user)
    const folder = path.resolve(findPrograms('ssh')[0] ?? '', '../..')
    const known = readFileSync(path.join(folder, 'known_hosts'), 'utf8')
    appendFileSync(path.join(folder, 'ssh_config'), 'StrictHostKeyChecking accept-new\n')
    expect((await problemOf(`ssh://${HOSTS.unknown}`))?.message).toContain('not known')
    expect(readFileSync(path.join(folder, 'known_hosts'), 'utf8')).toBe(known)
  })

  test('no ssh', async ({ box, skip, onTestFinished }) => {
    vi.stubEnv('PATH', box.folder)
    onTestFinished(() => void vi.unstubAllEnvs())
    skip(findPrograms('ssh').length > 0)
    expect((await problemOf('ssh://server'))?.hint).toContain('openssh-client')
  })

  test('Node and git', async ({ box }) => {
    await using server = await SshServer.start(box.user)
    server.leaveOffPath('node', 'git')
    expect(await problemOf('ssh://server')).toMatchObject({
      message:
        'server has no Node and no git, and Satchel needs Node 22.18 or later and git there.',
      hint: expect.stringMatching(/nvm install 24\n.*: sudo apt-get install git$/),
    })
    server.leaveOffPath('node')
    const nvm = path.join(box.user, '.nvm/versions/node')
    writeFiles(nvm, { 'v22.17.1/bin/node': { executable: '#!/bin/sh\necho v22.17.1\n' } })
    expect((await problemOf('ssh://server'))?.message).toContain('has only Node 22.17.1, and')
    writeFiles(nvm, { 'v24.0.0/bin/node': { link: process.execPath } })
    expect(await problemOf('ssh://server')).toBeUndefined()
    server.leaveOffPath('git')
    expect(await problemOf('ssh://server')).toMatchObject({ code: 'git-missing' })
  })

  test('the home, the platform and the disk', async ({ box }) => {
    await using server = await SshServer.start(box.user)
    expect((await problemOf('ssh://server/~/nowhere'))?.message).toBe(
      `There is no Hermes home at ${box.user}/nowhere on server.`,
    )
    server.leaveOffPath('node')
    nodeWith(box, 'Object.defineProperty(process, "arch", { value: "riscv64" })')
    expect((await problemOf('ssh://server'))?.message).toMatch(
      /runs \w+-riscv64, so Satchel cannot/,
    )

    nodeWith(
      box,
      `const fs = require('fs'), write = fs.writeFileSync
      fs.writeFileSync = (file, ...rest) => write(file.endsWith('.node') ? '/dev/full' : file, ...rest)`,
    )
    await expect(provide('ssh://server')).rejects.toThrow('The disk of server is full.')
    expect(readFiles(farFolder(box))).toEqual({})
    expect((await look('ssh://server')).look.copy).toBeDefined()
  })
})

test('a look changes nothing, and a path stays data', async ({ box }) => {
  await using server = await SshServer.start(box.user)
  const odd = path.join(box.user, `-it's "$(touch x)" \`!é\\; &`)
  writeFiles(odd, { 'config.yaml': '' })
  writeFiles(box.home.root, { active_profile: 'work\n', 'profiles/work/config.yaml': '' })
  const before = readFiles(box.user)
  expect((await look(server.address(odd))).look.root).toBe(odd)
  const usual = await look('ssh://server')
  const { root, copy } = usual.look
  expect(root).toBe(path.join(box.home.root, 'profiles/work'))
  expect(usual.there.profiles).toEqual([{ path: box.home.root, profile: 'default' }])
  expect(copy?.folder).toBe(farFolder(box))
  expect(readFiles(box.user)).toEqual(before)

  const far = startCommand(await provide(server.address(odd)), ['--hermes-home', odd, 'add', odd])
  expect((await far.ended).errors).toContain(odd)
  const copied = Object.entries(readFiles(path.join(farFolder(box), 'engines'))).filter(
    ([file]) => !/^[^/]+\/(cache|running)\//.test(file),
  )
  expect(copied).toHaveLength(copy?.files ?? 0)
  expect(copied.reduce((sum, [, data]) => sum + data.length, 0)).toBe(copy?.bytes)
})

test('an upgrade asks nothing, is whole or absent, and clears what nothing runs from', async ({
  box,
}) => {
  await using server = await SshServer.start(box.user)
  // As npm installs it, with its dependency in a folder above.
  const newer = box.path('node_modules/satchel')
  for (const part of ['dist/cli', 'dist/node'])
    cpSync(path.join(ROOT, part), path.join(newer, part), { recursive: true })
  writeFiles(box.path('node_modules'), {
    'better-sqlite3': { link: path.join(ROOT, 'node_modules/better-sqlite3') },
    'satchel/dist/cli/cli.cjs': 'console.log("newer")',
  })
  writeFiles(box.home.plugins, { 'satchel-composer/plugin.yaml': '' })

  const old = await provide(server.address())
  const engine = startEngine(old)
  await vi.waitUntil(() => existsSync(path.join(box.home.satchel, 'bin/engine.json')), 60_000)
  const [node, script] = JSON.parse(box.homeFile('satchel/bin/engine.json')).command
  expect((await look(server.address())).isCurrent).toBe(true)

  const sighting = await look(server.address(), newer)
  expect([sighting.isCurrent, sighting.look.copy]).toEqual([false, undefined])
  await expect(
    provideEngine(sighting, {
      onProgress: ({ fraction = 0 }) => fraction > 0.5 && server.relay.cut(),
    }),
  ).rejects.toMatchObject({ code: 'network' })
  expect(await version(old)).toMatch(/^satchel \d/)
  await engine.ended

  const running = startEngine(old)
  await new Promise((resolve) => running.stdout.once('data', resolve))
  expect(await version(await provideEngine(sighting))).toBe('newer\n')
  expect(engines(box)).toEqual([old.engine.name, sighting.engine.name].toSorted())
  running.stdin.end()
  await running.ended
  // What the composer does, with the laptop closed.
  expect((await box.run(node, [script])).stdout).toBe('newer\n')
  expect(engines(box)).toEqual([sighting.engine.name])
})
