import path from 'node:path'
import { describe, expect, onTestFinished } from 'vitest'
import { skill, writeFiles } from '../../../testing/files.ts'
import type { Sandbox } from '../../../testing/sandbox.ts'
import { test } from '../../../testing/in-process.ts'
import { sync } from '../../../testing/test.ts'
import { filesOnDisk } from '../base/disk-use.ts'
import { sha256 } from '../base/hash.ts'
import { ItemFiles } from '../sync/translate/item-files.ts'
import { readCatalog } from './catalog.ts'
import { readItems } from './discover.ts'
import { cacheRoot, Fetcher } from './fetcher.ts'
import type { Source } from '../../../shared/sources.ts'

const pointer = (content: string, size = content.length): string =>
  `version https://git-lfs.github.com/spec/v1\noid sha256:${sha256(content)}\nsize ${size}\n`

/** Stands in for git-lfs: whatever is asked for, it stores this. */
function installGitLfs(box: Sandbox, content: string): void {
  const script = `#!/bin/sh
oid=$(sed -n 's/^oid sha256://p')
folder="$GIT_DIR/lfs/objects/$(echo $oid | cut -c1-2)/$(echo $oid | cut -c3-4)"
mkdir -p "$folder" && printf '${content}' > "$folder/$oid"
`
  const folder = writeFiles(box.path('bin'), { 'git-lfs': { executable: script } })
  const { PATH } = process.env
  process.env.PATH = folder + path.delimiter + PATH
  onTestFinished(() => void (process.env.PATH = PATH))
}

async function filesOf(box: Sandbox, source: Source): Promise<ItemFiles> {
  await using fetcher = new Fetcher(box.home, { skipCheckout: true })
  const [item] = await readItems((await readCatalog(fetcher, source)).plugins)
  return await ItemFiles.of(item)
}

describe.skipIf(process.platform === 'win32')('a file in Git LFS', () => {
  test('is fetched once, within the limits, and only as its hash says', async ({ box }) => {
    installGitLfs(box, 'slides')
    const { url } = box.upstream({
      'SKILL.md': skill('deck'),
      'assets/deck.pptx': pointer('slides'),
      'assets/film.mp4': pointer('film', 26 * 1024 ** 2),
      'assets/forged.bin': pointer('others'),
    })
    const { files, leftOut } = await filesOf(box, { git: url })
    expect([...files.keys()].toSorted()).toEqual(['SKILL.md', 'assets/deck.pptx'])
    expect(leftOut).toEqual([
      { what: 'assets/film.mp4', why: expect.stringMatching(/LFS.*limits/) },
      { what: 'assets/forged.bin', why: expect.stringMatching(/LFS.*does not match/) },
    ])

    installGitLfs(box, 'broken')
    const again = await filesOf(box, { git: url })
    expect(again.files.get('assets/deck.pptx')?.data.toString()).toBe('slides')
  })

  test('stays in the cache for as long as an item has it', async ({ box }) => {
    installGitLfs(box, 'slides')
    const { url } = box.entry({
      'skills/deck/SKILL.md': skill('deck'),
      'skills/deck/deck.pptx': pointer('slides'),
      'skills/other/SKILL.md': skill('other'),
    })
    const isKept = async (): Promise<boolean> => {
      await sync(box)
      await box.satchel('prune')
      return filesOnDisk(cacheRoot(box.home))
        .keys()
        .some((file) => file.endsWith(sha256('slides')))
    }
    expect(await isKept()).toBe(true)
    box.configure({ name: 'kit', git: url, exclude: ['deck'] })
    expect(await isKept()).toBe(false)
  })

  test('that cannot be had takes no installed file away, but does replace its pointer', async ({
    box,
  }) => {
    const files = { 'SKILL.md': skill('deck'), 'assets/deck.pptx': pointer('new') }
    const itemFiles = await filesOf(box, { path: writeFiles(box.path('deck'), files) })
    const installed = (content: string) => [
      { path: 'assets/deck.pptx', hash: sha256(content), mode: 0o644 },
    ]
    expect(itemFiles.leftOut[0].why).toContain('git lfs pull')
    expect(() => itemFiles.requireNoLoss(installed('old'))).toThrow('Git LFS')
    expect(() => itemFiles.requireNoLoss(installed(pointer('new')))).not.toThrow()
  })
})
