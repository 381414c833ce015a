import { readFileSync } from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import manifest from '../package.json' with { type: 'json' }
import { ROOT } from './setup/paths.ts'

test('the exported types import only what is installed with the package', () => {
  const files = new Set([path.join(ROOT, manifest.exports['.'].types)])
  const packages = new Set<string>()
  for (const file of files)
    for (const [, name] of readFileSync(file, 'utf8').matchAll(/(?:from |import\()['"]([^'"]+)/g))
      if (name.startsWith('.')) files.add(path.join(file, '..', name.replace(/\.ts$/, '.d.ts')))
      else if (!name.startsWith('node:')) packages.add(name.replace(/^([^@/]+)\/.*/, '$1'))
  expect(files.size).toBeGreaterThan(1)
  expect(Object.keys(manifest.dependencies)).toEqual(expect.arrayContaining([...packages]))
})
