import { readdirSync, readFileSync } from 'node:fs'
import Database from 'better-sqlite3'
import { expect, vi } from 'vitest'
import { writeFiles } from '../../../testing/files.ts'
import { test } from '../../../testing/test.ts'
import { withTemporaryLock } from './lock.ts'
import { openSqlite } from './sqlite.ts'

vi.mock('./sqlite.ts', { spy: true })

test('a lock whose file comes and goes has one holder at a time, in any process', async ({
  box,
}) => {
  const lock = new URL('lock.ts', import.meta.url).href
  writeFiles(box.folder, {
    count: '0',
    'count.mjs': `
      import { readFileSync, writeFileSync } from 'node:fs'
      import { setImmediate } from 'node:timers/promises'
      import { withTemporaryLock } from '${lock}'
      async function countUp() {
        for (let round = 0; round < 200; round += 1)
          await withTemporaryLock('locks/one.lock', async () => {
            const count = Number(readFileSync('count', 'utf8'))
            await setImmediate()
            writeFileSync('count', String(count + 1))
          })
      }
      await Promise.all([countUp(), countUp()])`,
  })
  await Promise.all([1, 2, 3].map(() => box.run(process.execPath, ['count.mjs'])))
  expect(readFileSync(box.path('count'), 'utf8')).toBe('1200')
  expect(readdirSync(box.path('locks'))).toEqual([])
})

test('a file that its holder deleted just after it was opened is no lock', async ({ box }) => {
  const file = box.path('one.lock')
  vi.mocked(openSqlite).mockImplementationOnce((...args) => {
    const database = new Database(...args)
    writeFiles(box.folder, { 'one.lock': '' })
    return database
  })
  await withTemporaryLock(file, () => {
    const other = new Database(file, { timeout: 0 })
    expect(() => other.exec('BEGIN IMMEDIATE')).toThrow('locked')
    other.close()
  })
})
