import { expect, test } from 'vitest'
import { shortPath, useApp } from './store.ts'

test.for([
  ['/home/jo', '/home/jo/.hermes', '~/.hermes'],
  ['/home/jo', '/home/jose/.hermes', '/home/jose/.hermes'],
  ['C:\\Users\\Jo', 'C:\\Users\\Jo\\.hermes', '~\\.hermes'],
  ['C:\\Users\\Jo', 'C:\\Users\\José\\.hermes', 'C:\\Users\\José\\.hermes'],
])('for a user in %s, %s is shown as %s', ([userFolder, path, shown]) => {
  const session = { home: null, homes: [], checksForUpdates: false, version: '' }
  useApp.setState({ session: { ...session, theme: 'system', userFolder } })
  expect(shortPath(path)).toBe(shown)
})
