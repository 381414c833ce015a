import { expect, test } from 'vitest'
import { addressOf } from './address.ts'

test.for([
  ['ssh', ' ada@box ', '', 'ssh://ada@box'],
  ['ssh', 'ssh ada@box', '/srv/hermes', 'ssh://ada@box/srv/hermes'],
  ['ssh', 'ssh -p 2222 ada@box', '', 'ssh://ada@box:2222'],
  ['ssh', 'my-pi -l ada -p2222', '/srv', 'ssh://ada@my-pi:2222/srv'],
  ['ssh', 'box:2222', '~/.hermes', 'ssh://box:2222/~/.hermes'],
  ['ssh', 'box:/srv/hermes', '', 'ssh://box/srv/hermes'],
  ['ssh', 'box', '.hermes', 'ssh://box/~/.hermes'],
  ['ssh', 'docker://agent/opt/data', '', 'docker://agent/opt/data'],
  ['wsl', 'Ubuntu', '', 'wsl://Ubuntu'],
] as const)('by %s, "%s" and "%s" are %s', ([kind, host, folder, address]) => {
  expect(addressOf({ kind, host, folder })).toBe(address)
})
