import type { FileSide } from '../../../shared/changes.ts'
import type { ScanReport } from '../../../shared/scan.ts'
import type { TapSkill } from '../../../shared/taps.ts'
import type { Task } from '../base/task.ts'
import { sideOf } from '../changes/edited-skill.ts'
import type { Home } from '../hermes/home.ts'
import { SKILL_FILE } from '../hermes/rules.ts'
import { scanFiles } from '../scan/scan.ts'
import { Fetcher } from '../sources/fetcher.ts'
import { barePlugin, fileItem, readItem, skillAt } from '../sources/items.ts'
import { imitatedOwner, readTrusted } from '../sync/gate/policy.ts'
import { ItemFiles } from '../sync/translate/item-files.ts'
import { requireTap } from './known.ts'
import { asListed, cachedListing } from './listing.ts'

/** All of a skill in a tap, at the commit that was listed, which the cache already has. */
export async function readTapSkill(
  home: Home,
  { source, path, commit }: Pick<TapSkill, 'source' | 'path' | 'commit'>,
  task: Task,
): Promise<{ files: { path: string; content: FileSide }[]; report: ScanReport }> {
  await using fetcher = new Fetcher(home, { skipCheckout: true })
  const tap = requireTap(home, source)
  const listed = asListed(tap.source, { ...cachedListing(home, tap), commit })
  const snapshot = await fetcher.open(listed, task)
  const plugin = barePlugin(snapshot)
  const itemFiles = await ItemFiles.of(
    await readItem(
      plugin,
      snapshot.fileSystem.isFolder(path) ? skillAt(path) : fileItem('skill', path),
    ),
  )
  const files = [...itemFiles.files]
    .map(([file, { data, executable }]) => ({ path: file, data, isExecutable: executable }))
    .toSorted((a, b) => Number(b.path === SKILL_FILE) - Number(a.path === SKILL_FILE))
  return {
    files: files.map(({ path: file, data }) => ({ path: file, content: sideOf(file, () => data) })),
    report: scanFiles(files, { imitates: imitatedOwner(snapshot.label, readTrusted(home)) }),
  }
}
