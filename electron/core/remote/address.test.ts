import { expect, test } from 'vitest'
import { describeAddress, parseAddress } from './address.ts'

test.for([
  ['ssh://ada@box.example:2222/srv/hermes', { user: 'ada', port: 2222, path: '/srv/hermes' }],
  ['ssh://my_alias', { user: undefined, host: 'my_alias', port: undefined, path: undefined }],
  ['ssh://box/~/.hermes/profiles/work', { path: '~/.hermes/profiles/work' }],
  ['ssh://box/~old', { path: '/~old' }],
  ['ssh://ada@corp.example@box', { user: 'ada@corp.example', host: 'box' }],
  ['ssh://[fe80::1%eth0]:22/a', { host: 'fe80::1%eth0', port: 22 }],
  ['ssh://box/a b/100%25/#1?', { path: '/a b/100%/#1?' }],
  ['docker://1000@hermes-1/opt/data', { transport: 'docker', user: '1000', host: 'hermes-1' }],
  ['wsl://Ubuntu-24.04/~', { transport: 'wsl', host: 'Ubuntu-24.04', path: '~' }],
  ['wsl:///home/ada/.hermes', { host: '', path: '/home/ada/.hermes' }],
] as const)('%s is read, and spelled the same again', ([text, parts]) => {
  expect(parseAddress(text)).toMatchObject(parts)
  expect(describeAddress(parseAddress(text)).address).toBe(text)
})

test.for([
  [' SSH://box/ ', 'ssh://box'],
  ['ssh://box/my%20home/', 'ssh://box/my home'],
  ['ssh://box:/100%', 'ssh://box/100%25'],
] as const)('%j is %s', ([text, address]) => {
  expect(describeAddress(parseAddress(text)).address).toBe(address)
})

test.for([
  ['ssh://-oProxyCommand=x/a', 'no valid machine'],
  ['ssh://a`b`', 'no valid machine'],
  ['ssh:///a', 'no valid machine'],
  ['docker://--privileged', 'no valid machine'],
  ['ssh://-x@box', 'no valid user'],
  ['ssh://$(a)@box', 'no valid user'],
  ['ssh://ada:hunter2@box', 'holds a password'],
  ['ssh://box:99999', 'no valid port'],
  ['ssh://box:~/.hermes', 'no valid port'],
  ['docker://box:22', 'cannot have a port'],
  ['ssh://box/a%0Ab', 'control character'],
  ['sftp://box', 'does not start with'],
] as const)('%s is refused', ([text, cause]) => {
  expect(() => parseAddress(text)).toThrow(cause)
  expect(() => parseAddress(text)).not.toThrow('hunter2')
})
