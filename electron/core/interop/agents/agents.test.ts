import { statSync } from 'node:fs'
import path from 'node:path'
import { describe, expect } from 'vitest'
import { aitherPeer, aitherStandIn } from '../../../../testing/aither.ts'
import { readFiles, writeFiles } from '../../../../testing/files.ts'
import type { Sandbox } from '../../../../testing/sandbox.ts'
import { serve } from '../../../../testing/server.ts'
import { standardPeer } from '../../../../testing/standard-peer.ts'
import { test } from '../../../../testing/in-process.ts'
import { test as spawning } from '../../../../testing/test.ts'
import { keyFile, signerFor } from './keys.ts'

const agents = async (box: Sandbox, ...args: string[]) =>
  (await box.satchel('agents', ...args, '--json')).json

test("adk's real server answers a signed call, and refuses another key with advice", async ({
  box,
  needs,
}) => {
  needs('aither')
  await using _ = await aitherStandIn(box, {
    '/nodes': [{ node_id: 'gpu-1', overlay_ip: '10.77.0.2', services: ['vllm'] }],
  })
  await using peer = await aitherPeer(box, [signerFor().publicKey])
  expect(statSync(keyFile()).mode & 0o777).toBe(0o600)
  expect(await agents(box, 'add', peer.url)).toMatchObject({
    name: 'abacus',
    protocol: 'aither',
    skills: [{ id: 'add' }, { id: 'explode' }, { id: 'private' }],
  })
  const sum = ['add', '--arg', 'a=2', '--arg', 'b=40', '--arg', 'note=é=x']
  expect((await agents(box, 'invoke', 'ABACUS', ...sum)).output).toEqual({ sum: 42, note: 'é=x' })

  const { problem } = await agents(box, 'invoke', 'abacus', ...sum, '--as-agent', 'stranger')
  expect(problem.hint).toContain(
    `${(await agents(box, 'key', '--as-agent', 'stranger')).publicKey} to AITHER_A2A_TRUSTED_KEYS`,
  )
  expect((await agents(box, 'invoke', 'abacus', 'explode')).error).toContain('the boiler burst')
  expect((await agents(box, 'invoke', 'abacus', 'private')).problem.hint).toContain('expose')

  writeFiles(box.user, {
    '.aither/agents.json': JSON.stringify([{ name: 'far', invoke_url: peer.url, model: 'qwen' }]),
  })
  expect(await agents(box, 'ls')).toMatchObject([
    { name: 'abacus' },
    { name: 'far', source: 'adk', backend: expect.stringContaining('qwen') },
    { name: 'gpu-1', source: 'mesh', backend: 'vllm' },
  ])
  expect((await agents(box, 'invoke', 'far', ...sum)).output.sum).toBe(42)
  const byAdk = await box.run(path.join(box.user, '.local/bin/adk'), ['invoke', 'far', ...sum])
  expect(byAdk.stdout, 'adk signs with the key that Satchel made').toContain('42')
})

test('a server built on the official SDK is called, with its token', async ({ box }) => {
  await using peer = await standardPeer('hush-1')
  await agents(box, 'add', 'polly', `${peer.url}/.well-known/agent-card.json`)
  expect((await agents(box, 'invoke', 'polly', 'echo')).error).toContain('refused access (401)')
  await agents(box, 'add', peer.url, '--token', 'hush-1')
  expect((await agents(box, 'invoke', 'polly', 'echo', '--arg', 'text=hello')).output).toBe(
    'You said: hello',
  )
  expect(
    (await agents(box, 'invoke', 'polly', 'report', '--arg', 'n=[1]', '--arg', 's=x')).output,
  ).toEqual({ got: { n: [1], s: 'x' } })
  const plain = ['--message', '42\nb=c']
  expect((await agents(box, 'invoke', 'polly', 'echo', ...plain)).output).toBe('You said: 42\nb=c')
  expect((await agents(box, 'invoke', 'polly', 'report', ...plain)).output).toEqual({})
  expect((await agents(box, 'invoke', 'polly', 'report', ...plain, '--arg', 'n=1')).output).toEqual(
    { got: { n: 1 } },
  )
  expect((await agents(box, 'invoke', 'polly', 'fail')).error).toMatch(/failed.*out of crackers/)
  expect((await agents(box, 'invoke', 'polly', 'sing')).problem.hint).toContain('echo')
  expect(
    Object.entries(readFiles(box.user)).filter(
      ([, text]) => text.includes('hush-1') || text.includes('PRIVATE KEY'),
    ),
  ).toMatchObject([['.hermes/.env', expect.anything()]])

  await using namesake = await standardPeer()
  expect((await agents(box, 'add', namesake.url, 'Polly')).error).toContain('already')
  await agents(box, 'remove', 'polly')
  expect(await agents(box, 'ls', '--no-adk')).toEqual([])
})

describe.for([
  [
    'standard',
    {
      protocolVersion: '0.3.0',
      url: 'http://localhost:1/a2a',
      version: '1',
      description: '',
      capabilities: {},
      defaultInputModes: [],
      defaultOutputModes: [],
    },
  ],
  ['Aither', { interfaces: [] }],
] as const)('a peer of the %s kind', ([, fields]) => {
  const failure = JSON.stringify({ error: 'no fuel' })
  const result = {
    output: failure,
    kind: 'message',
    role: 'agent',
    messageId: 'm',
    parts: [{ kind: 'text', text: failure }],
  }
  test.for([
    ['is silent', undefined, 'did not answer within 1 seconds'],
    ['sends junk', '<html>', 'malformed'],
    ['sends an empty result', '{"jsonrpc":"2.0","id":1,"result":{}}', 'malformed'],
    ['sends too much', ' '.repeat(9 * 1024 ** 2), 'more than the limit of 8 MB'],
    [
      'hides an error in a success',
      JSON.stringify({ jsonrpc: '2.0', id: 1, result }),
      'reports an error: no fuel',
    ],
  ] as const)('that %s', async ([, reply, message], { box }) => {
    await using peer = await serve(({ method }, response) => {
      const body = method === 'GET' ? JSON.stringify({ name: 'p', skills: [], ...fields }) : reply
      if (body) response.writeHead(200, { 'content-type': 'application/json' }).end(body)
    })
    const limit = reply ? [] : ['--timeout', '1']
    const { code, stderr } = await box.satchel('agents', 'invoke', peer.url, 'go', ...limit)
    expect([code, stderr]).toEqual([1, expect.stringContaining(message)])
  })
})

// A process of its own has no connection left open to the peer.
spawning('a peer that is down, or has no card, is not added', async ({ box }) => {
  const peer = await serve((_, response) => response.writeHead(404).end())
  expect((await agents(box, 'add', peer.url)).error).toContain('has no agent card')
  await peer[Symbol.asyncDispose]()
  expect((await agents(box, 'add', peer.url)).error).toContain('nothing is listening there')
  expect((await agents(box, 'key', '--as-agent', '../x')).error).toContain('cannot be the name')
  expect(readFiles(box.user)).toEqual({})
})
