import { expect, test } from 'vitest'
import lock from '../package-lock.json' with { type: 'json' }

// npm drops this key whenever it rewrites the file. Without it, `npm ci` and an install from git
// start node-gyp on the prebuilt module, which takes a compiler and a download.
test('the lock file says that better-sqlite3 needs no build', () => {
  expect(lock.packages['node_modules/better-sqlite3']).toMatchObject({ gypfile: false })
})
