import { existsSync } from 'node:fs'
import { expect, onTestFinished, vi } from 'vitest'
import { skill, writeFiles } from '../../../testing/files.ts'
import { satchelHere } from '../../../testing/in-process.ts'
import { test } from '../../../testing/test.ts'
import { readLines } from '../base/text/json-lines.ts'
import { Library } from '../library/library.ts'
import { errorLogFile } from './error-log.ts'

test("a bug's stack is logged without secrets, and diagnostics point to it", async ({ box }) => {
  writeFiles(box.home.root, { '.env': 'ODD=an-unremarkable-value\n' })
  const broken = vi.spyOn(Library.prototype, 'list').mockImplementationOnce(() => {
    const cause = new Error(`Bearer sk-${'a1B2'.repeat(10)}`)
    throw new TypeError('Cannot read an-unremarkable-value', { cause })
  })
  onTestFinished(() => broken.mockRestore())
  box.edit({ 'a/SKILL.md': skill('a') })
  expect((await satchelHere('disable', 'a')).code).toBe(1)

  const [row, ...others] = readLines(errorLogFile(box.home))
  expect([row.program, row.stack[0], others]).toEqual(['cli', 'TypeError: Cannot read •••', []])
  expect(row.stack.join()).toMatch(/error-log\.test\.ts.*Caused by: Error/)
  expect(row.stack.join()).not.toContain('a1B2')
  expect((await satchelHere('diagnostics')).stdout).toMatch(/Error log: ~.*errors\.jsonl/)
})

test('an expected failure is not logged', async ({ box }) => {
  expect((await satchelHere('disable', 'nothing')).code).not.toBe(0)
  expect(existsSync(errorLogFile(box.home))).toBe(false)
})
