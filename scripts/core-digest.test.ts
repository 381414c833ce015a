import { expect, onTestFinished, vi } from 'vitest'
import { readState } from '../electron/core/store/state.ts'
import { skill, writeFiles } from '../testing/files.ts'
import { sync, test } from '../testing/test.ts'
import { coreDigest } from './core-digest.ts'

test('the digest follows the translator and its libraries, and not its tests', ({ box }) => {
  const after = (file: string) => coreDigest(writeFiles(box.folder, { [file]: file }))
  const digests = [
    after('electron/core/sync/translate/a.ts'),
    after('electron/core/sync/translate/b.ts'),
    after('package-lock.json'),
  ]
  expect(new Set(digests).size).toBe(3)
  expect(after('electron/core/sync/translate/a.test.ts')).toBe(digests[2])
})

test('the built program has it, and another build does not take its results over', async ({
  box,
}) => {
  onTestFinished(() => void vi.unstubAllGlobals())
  const fingerprint = () => readState(box.home).entries.get('kit').fingerprint
  box.entry({ 'skills/a/SKILL.md': skill('a') })
  await box.satchel('sync')
  const built = fingerprint()

  await sync(box)
  expect(fingerprint()).toBe(built)
  vi.stubGlobal('CORE_DIGEST', 'another')
  await sync(box)
  expect(fingerprint()).not.toBe(built)
})
