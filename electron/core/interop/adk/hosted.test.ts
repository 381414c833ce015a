import { expect } from 'vitest'
import { deviceCodeIn } from '../../../../shared/agents.ts'
import { aitherStandIn } from '../../../../testing/aither.ts'
import { readFiles, writeFiles } from '../../../../testing/files.ts'
import { processesWith } from '../../../../testing/processes.ts'
import { SATCHEL } from '../../../../testing/sandbox.ts'
import { test } from '../../../../testing/test.ts'
import { runHosted } from './hosted.ts'

const SERVICE = {
  '/auth/device/code': {
    user_code: 'WXYZ-1234',
    device_code: 'd',
    verification_uri: 'http://127.0.0.1:1/approve',
    interval: 2,
  },
  '/auth/device/token': { access_token: 'hush-token', user: { username: 'tester' } },
  '/agent/join': {},
  '/dms/partners': [],
}

test.beforeEach(({ needs }) => needs('aither'))

test('it says what a command does, and runs none unasked', async ({ box }) => {
  await using service = await aitherStandIn(box, SERVICE)
  const { code, stderr } = await box.satchel('aither', 'login')
  expect([code, stderr, service.requests]).toEqual([
    1,
    expect.stringMatching(/device code[^]*--yes/),
    [],
  ])
})

test('after signing in with a device code, the relay runs until it is stopped', async ({ box }) => {
  await using service = await aitherStandIn(box, SERVICE)
  const { code, stderr } = await box.satchel('aither', 'login', '--yes')
  expect([code, deviceCodeIn(stderr)]).toEqual([
    0,
    { code: 'WXYZ-1234', url: 'http://127.0.0.1:1/approve' },
  ])
  expect([stderr.includes('hush-token'), readFiles(box.user)['.aither/config.json']]).toEqual([
    false,
    expect.stringContaining('hush-token'),
  ])

  const stop = new AbortController()
  const relay = runHosted('relay-join', service.url, { signal: stop.signal }).catch(
    (error: Error) => error.name,
  )
  await expect
    .poll(() => service.requests, { timeout: 30_000 })
    .toContain('GET /dms/partners Bearer hush-token')
  expect(processesWith(service.url)).toHaveLength(1)
  stop.abort()
  expect(await relay).toBe('AbortError')
  await expect.poll(() => processesWith(service.url)).toEqual([])
})

test('joining the mesh asks for a sign-in, and then gets as far as the service', async ({
  box,
}) => {
  await using service = await aitherStandIn(box, SERVICE)
  const bin = writeFiles(box.path('bin'), {
    tailscale: { executable: `#!/bin/sh\necho '{"BackendState": "NeedsLogin"}'\n` },
  })
  const join = async () =>
    (
      await box.run(process.execPath, [SATCHEL, 'aither', 'mesh-join', '--yes', '--json'], {
        env: { PATH: bin },
      })
    ).json.problem
  expect(await join()).toMatchObject({
    message: expect.stringContaining('not signed in'),
    hint: 'Sign in first.',
  })
  await runHosted('login', undefined)
  expect((await join()).message).toContain('mesh key issuance failed (HTTP 404)')
  expect(service.requests).toContain('POST /v1/mesh-keys/issue Bearer hush-token')
})
