import { expect, test } from 'vitest'
import { addressOf } from './address.ts'

test.for([
  ['ssh', ' ada@box ', '', 'ssh://ada@box'],
  ['ssh', 'ssh ada@box', '/srv/hermes', 'ssh://ada@box/srv/hermes'],
  ['ssh', 'box:2222', '~/.hermes', 'ssh://box:2222/~/.hermes'],
  ['ssh', 'box:/srv/hermes', '', 'ssh://box/srv/hermes'],
  ['ssh', 'box', '.hermes', 'ssh://box/~/.hermes'],
  ['ssh', 'docker://agent/opt/data', '', 'docker://agent/opt/data'],
  ['wsl', 'Ubuntu', '', 'wsl://Ubuntu'],
] as const)('by %s, "%s" and "%s" are %s', ([kind, host, folder, address]) => {
  expect(addressOf({ kind, host, folder })).toBe(address)
})
