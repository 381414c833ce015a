import { expect } from 'vitest'
import { writeFiles } from '../testing/files.ts'
import { test } from '../testing/test.ts'
import { layerOverrides } from './layers.ts'
import { tool } from './setup/commands.ts'

const from = (target) => `import { a } from '${target}'\nconsole.log(a)\n`

const WRONG_WAY = {
  'shared/a.ts': from('../electron/core/base/paths.ts'),
  'renderer/ui/a.ts': from('../../electron/core/base/paths.ts'),
  'renderer/ui/b.ts': from('node:fs'),
  'electron/core/sync/a.ts': from('electron'),
  'electron/core/sync/b.ts': from('../../cli/terminal.ts'),
  'electron/cli/a.ts': from('../main/window.ts'),
  'electron/preload/a.ts': from('../core/base/paths.ts'),
  'electron/core/store/cycle.ts': from('../sync/plan.ts'),
  'electron/core/sync/gate/deep.ts': from('../../review/review.ts'),
  'electron/core/merge/beside.ts': from('../scan/scan.ts'),
  'electron/core/base/type.ts': "import type { A } from '../hermes/home.ts'\nexport type B = A\n",
  'electron/core/base/again.ts': "export { a } from '../hermes/home.ts'\n",
  'electron/core/compose/lazy.ts': "console.log(await import('../actions/sync.ts'))\n",
  'electron/core/sync/round.ts': from('../public.ts'),
  'electron/cli/commands/writer.ts': from('../../core/store/store.ts'),
  'electron/engine/writer.ts': from('../core/store/store.ts'),
  'electron/core/library/writer.ts': from('../store/store.ts'),
}
const RIGHT_WAY = {
  'electron/cli/right.ts': from('../core/actions/run.ts'),
  'electron/core/actions/right.ts': from('../store/store.ts'),
  'electron/core/sync/right.ts': from('../store/state.ts'),
  'electron/core/store/right.test.ts': from('../actions/run.ts'),
}

test('the linter refuses imports that run the wrong way, and only those', async ({ box }) => {
  writeFiles(box.folder, { ...WRONG_WAY, ...RIGHT_WAY })
  const overrides = layerOverrides(box.folder)
  writeFiles(box.folder, { '.oxlintrc.json': JSON.stringify({ overrides }) })

  const [program, ...args] = tool('oxlint', 'oxlint', '--format=unix')
  const { stdout } = await box.run(program, args)
  const refused = [...stdout.matchAll(/^([^:\n]+):.*no-restricted-imports/gm)].map(([, file]) =>
    file.replaceAll('\\', '/'),
  )
  expect(refused.toSorted()).toEqual(Object.keys(WRONG_WAY).toSorted())
})

test('a new folder of core has to be given its place', ({ box }) => {
  writeFiles(box.folder, { 'electron/core/novel/a.ts': '' })
  expect(() => layerOverrides(box.folder)).toThrow('core/novel')
})
