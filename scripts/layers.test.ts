import { cpSync } from 'node:fs'
import path from 'node:path'
import { expect } from 'vitest'
import { writeFiles } from '../testing/files.ts'
import { test } from '../testing/test.ts'
import { tool } from './setup/commands.ts'
import { ROOT } from './setup/paths.ts'

const WRONG_WAY = {
  'shared/a.ts': '../electron/core/paths.ts',
  'renderer/ui/a.ts': '../../electron/core/paths.ts',
  'renderer/ui/b.ts': 'node:fs',
  'electron/core/sync/a.ts': 'electron',
  'electron/core/sync/b.ts': '../../cli/terminal.ts',
  'electron/cli/a.ts': '../main/window.ts',
  'electron/preload/a.ts': '../core/paths.ts',
}

test('the linter refuses imports that run the wrong way, and only those', async ({ box }) => {
  const imports = { ...WRONG_WAY, 'electron/cli/right.ts': '../core/paths.ts' }
  for (const [file, target] of Object.entries(imports))
    writeFiles(box.folder, { [file]: `import { a } from '${target}'\nconsole.log(a)\n` })
  cpSync(path.join(ROOT, '.oxlintrc.json'), box.path('.oxlintrc.json'))

  const [program, ...args] = tool('oxlint', 'oxlint', '--format=unix')
  const { stdout } = await box.run(program, args)
  const refused = [...stdout.matchAll(/^([^:\n]+):.*no-restricted-imports/gm)].map(([, file]) =>
    file.replaceAll('\\', '/'),
  )
  expect(refused.toSorted()).toEqual(Object.keys(WRONG_WAY).toSorted())
})
