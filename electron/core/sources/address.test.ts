import { expect, test } from 'vitest'
import { readAddress } from './address.ts'

const remotesWith = (refs: string[]) => ({ refsOf: async () => refs, open: async () => undefined })

test('a user name that ends in .git is no repository with a branch', async () => {
  const git = 'ssh://ci.git@host.example/owner/tools.git'
  const read = (address: string) => readAddress(address, remotesWith(['next']))
  expect((await read(git)).source).toEqual({ git })
  expect((await read(`${git}@next`)).source).toEqual({ git, branch: 'next' })
})

test('a host that ssh knows as github stays that host', async () => {
  const { source } = await readAddress('github:me/private', remotesWith([]))
  expect(source).toMatchObject({ git: 'github:me/private' })
})
