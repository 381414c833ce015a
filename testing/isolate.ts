// Runs before every test file, so that nothing can reach the developer's own home or git config.
import { mkdtempSync, realpathSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import path from 'node:path'
import { afterAll } from 'vitest'
import { enterEnvironment } from './environment.ts'

const folder = realpathSync(mkdtempSync(path.join(tmpdir(), 'satchel-test-')))
enterEnvironment(folder)
afterAll(() => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }))
